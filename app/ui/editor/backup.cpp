#include "ui/editor/backup.hpp"

#include <fmt/format.h>

#include <functional>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "core/digest.hpp"
#include "core/sources.hpp"
#include "engine/failure.hpp"
#include "platform/environment.hpp"
#include "platform/flush.hpp"

namespace clscope {
namespace {

namespace fs = std::filesystem;

/// The origins of the kernels and shaders.
constexpr std::string_view kOrigins = "origins.json";
/// It has a folder for each sketch, with the text and with kSketchOrigin.
constexpr std::string_view kSketches = "sketches";
/// A sketch's origin, a line end, and its file. A path need not be UTF-8, so this is not JSON.
constexpr std::string_view kSketchOrigin = "origin";
constexpr std::size_t kLargestKept = 64 << 20;

fs::path backups_folder() { return state_folder() / "edits"; }

std::vector<KeptText> read_backup(const fs::path& folder) {
  std::vector<KeptText> texts;
  if (exists(folder / kSketches)) {
    for (const fs::path& file : fs::recursive_directory_iterator(folder / kSketches)) {
      if (file.extension() != ".cl") continue;
      const fs::path record = file.parent_path() / kSketchOrigin;
      const std::string origin = exists(record) ? read_file(record, kLargestKept) : "";
      const std::size_t line_end = origin.find('\n');
      texts.push_back({file.filename().string(), read_file(file, kLargestKept), origin.substr(0, line_end),
                       true, origin.substr(line_end + 1)});
    }
  }
  const auto origins = exists(folder / kOrigins)
                           ? nlohmann::json::parse(read_file(folder / kOrigins, kLargestKept), nullptr, false)
                           : nlohmann::json();
  for (const fs::path& file : list_sources(folder)) {
    const std::string name = file.lexically_relative(folder).generic_string();
    texts.push_back(
        {name, read_file(file, kLargestKept), origins.is_object() ? origins.value(name, "") : ""});
  }
  // These are copies of saved files, which may be newer by now.
  std::erase_if(texts, [](const KeptText& kept) { return kept.origin == digest_of(kept.text); });
  return texts;
}

}  // namespace

fs::path Backup::path_of_sketch(const std::string& name) const {
  return folder_ / kSketches / digest_of(name) / fs::path(name).filename().replace_extension(".cl");
}

void Backup::write(const std::vector<KeptText>& texts) {
  if (texts.empty()) {
    if (!folder_.empty()) fs::remove_all(std::exchange(folder_, {}));
    written_.clear();
    is_flushed_ = true;
    return release();
  }
  if (folder_.empty()) {
    fs::path fresh = backups_folder() / fmt::format("{}-{}", unused_name("unsaved"), process_id());
    while (!fs::create_directories(fresh)) fresh += "+";
    lock_.emplace(folder_ = fresh, FolderLock::kWait);
  }

  std::map<fs::path, std::string> files;
  auto origins = nlohmann::json::object();
  for (const KeptText& kept : texts) {
    const fs::path path = kept.is_sketch ? path_of_sketch(kept.name) : folder_ / kept.name;
    files[path] = kept.text;
    if (kept.is_sketch) {
      files[path.parent_path() / kSketchOrigin] = kept.origin + '\n' + kept.file.string();
    } else {
      origins[kept.name] = kept.origin;
    }
  }
  files[folder_ / kOrigins] = origins.dump(2, ' ', false, nlohmann::json::error_handler_t::replace);
  for (const auto& [path, text] : files) {
    if (written_.contains(path) && written_.at(path) == text && exists(path)) continue;
    fs::create_directories(path.parent_path());
    write_file(path, text);
    written_[path] = text;
    is_flushed_ = false;
  }
  std::erase_if(written_,
                [&](const auto& file) { return !files.contains(file.first) && fs::remove(file.first); });
}

void Backup::flush() {
  if (!std::exchange(is_flushed_, true)) flush_folder(folder_);
}

void Backup::discard_earlier() {
  fs::remove_all(earlier_folder_);
  find_earlier();
}

void Backup::find_earlier() {
  earlier_.clear();
  std::error_code absent;
  std::set<fs::path, std::greater<>> newest_first;
  for (const auto& entry : fs::directory_iterator(backups_folder(), absent)) {
    if (entry.is_directory(absent) && entry.path() != folder_ &&
        !fs::equivalent(entry.path(), kernel_folder_, absent))
      newest_first.insert(entry.path());
  }
  for (const fs::path& folder : newest_first) {
    if (FolderLock(folder, FolderLock::kDoNotWait).is_held_by_another()) continue;
    try {
      earlier_ = read_backup(earlier_folder_ = folder);
      if (!earlier_.empty()) return;
      // A run was killed while it showed a new sketch in which nothing had been typed.
      if (exists(folder / kSketches)) fs::remove_all(folder);
    } catch (...) {
      fmt::print(stderr, "clscope: unsaved edits cannot be offered: {}\n", current_failure().message);
    }
  }
}

}  // namespace clscope
