#include "ui/editor/drafts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/digest.hpp"
#include "core/text.hpp"
#include "core/typed_command.hpp"
#include "engine/failure.hpp"
#include "platform/environment.hpp"
#include "platform/files.hpp"
#include "ui/text/file_form.hpp"

namespace clscope {
namespace {

namespace fs = std::filesystem;

/// The folder is polled, because notifications miss new folders, saves through a rename and network drives.
constexpr Seconds kPollInterval{0.15};

std::string_view text_in(const SourceFiles& files, const std::string& name) {
  if (files.contains(name)) return files.at(name);
  return embedded_files().contains(name) ? embedded_files().at(name) : "";
}

SourceFiles with_plain_texts(SourceFiles files) {
  for (auto& [name, text] : files) text = with_plain_line_ends(text);
  return files;
}

/// Changes whenever a source in the folder does.
std::string stamp_of(const fs::path& folder) {
  std::string stamp = "files";
  for (const fs::path& file : list_sources(folder)) stamp += '\n' + stamp_file(file.string()).line;
  return stamp;
}

std::string bytes_of_file(const fs::path& file) {
  std::error_code absent;
  return fs::is_regular_file(file, absent) ? read_file(file, 64 << 20) : "";
}

/// Writes `text` in the form of the file that it replaces. Unless that file holds `expected`, it is copied
/// first, and the words that are returned say where.
std::string save_text(const fs::path& file, std::string_view text, std::string_view expected) {
  const std::string old = bytes_of_file(file);
  const std::string bytes = in_form_of(old, text);
  std::string words;
  if (!old.empty() && old != bytes && old != in_form_of(old, expected)) {
    // The tilde marks a backup, which a kernel folder may have.
    const fs::path copy = unused_name(file.string(), "~");
    write_file(copy, old);
    words = fmt::format(". What it held is in {}", copy.filename().string());
  }
  write_file(file, bytes);
  return words;
}

}  // namespace

Drafts::Drafts(SourceFiles in_folder, fs::path folder)
    : folder_(std::move(folder)), in_folder_(with_plain_texts(std::move(in_folder))), backup_(folder_) {}

void Drafts::close() {
  std::erase_if(sketches_, [&](const auto& sketch) { return !drafts_.contains(sketch.first); });
  is_backed_up_ = false;
  const bool is_kept = back_up(false);
  backup_.release();
  if (drafts_.empty()) return;
  if (is_kept) {
    fmt::print(stderr, "Unsaved edits are kept in {}. At the next start, the editor offers them\n",
               typed_word(backup_.folder().string()));
    return;
  }
  fmt::print(stderr, "clscope: {}\n", backup_error_);
  for (const auto& [name, text] : drafts_) fmt::print(stderr, "--- {}\n{}\n", name, text);
}

std::string_view Drafts::saved_text_of(const std::string& name) const {
  return is_sketch(name) ? sketches_.at(name).saved : text_in(in_folder_, name);
}

std::string_view Drafts::text_of(const std::string& name) const {
  return drafts_.contains(name) ? drafts_.at(name) : saved_text_of(name);
}

void Drafts::type(const std::string& name, std::string text) {
  if (text == saved_text_of(name)) {
    drafts_.erase(name);
    changed_on_disk_.erase(name);
  } else {
    drafts_[name] = std::move(text);
  }
  is_backed_up_ = false;
}

SourceFiles Drafts::kernels() const {
  SourceFiles files = in_folder_;
  for (const auto& [name, text] : drafts_) {
    if (!is_sketch(name)) files[name] = text;
  }
  return files;
}

bool Drafts::has_kernel_draft() const {
  return std::ranges::any_of(drafts_, [&](const auto& draft) { return !is_sketch(draft.first); });
}

std::vector<std::string> Drafts::poll() {
  std::vector<std::string> changed;
  if (!folder_.empty() && since_poll_.elapsed() > kPollInterval) watch_folder(changed);
  for (auto& [name, sketch] : sketches_) {
    std::optional<std::string> text = sketch.watch ? sketch.watch->poll() : std::nullopt;
    if (!text) continue;
    sketch.saved = *std::move(text);
    note_saved(name, changed);
  }
  return changed;
}

void Drafts::note_saved(const std::string& name, std::vector<std::string>& changed) {
  is_backed_up_ = false;
  if (!drafts_.contains(name)) return changed.push_back(name);
  changed_on_disk_.insert(name);
  // It is no draft any more if the file now has the same text.
  type(name, drafts_.at(name));
}

void Drafts::watch_folder(std::vector<std::string>& changed) {
  since_poll_ = {};
  try {
    // An editor saves in several steps, so a change is read only once it has lasted for two polls.
    const std::string stamp = stamp_of(folder_);
    if (std::exchange(seen_stamp_, stamp) != stamp || std::exchange(read_stamp_, stamp) == stamp) return;
    const SourceFiles before = std::exchange(in_folder_, with_plain_texts(read_sources(folder_)));
    folder_error_.clear();
    SourceFiles either = before;
    either.insert(in_folder_.begin(), in_folder_.end());
    for (const auto& [name, text] : either) {
      if (text_in(before, name) != text_in(in_folder_, name)) note_saved(name, changed);
    }
  } catch (const fs::filesystem_error& error) {
    // A file that vanishes while it is listed is being saved.
    if (error.code() != std::errc::no_such_file_or_directory) folder_error_ = current_failure().message;
    read_stamp_.clear();
  } catch (...) {
    folder_error_ = current_failure().message;
  }
}

std::string Drafts::warning() const {
  if (!backup_error_.empty()) return backup_error_;
  if (!folder_error_.empty() || changed_on_disk_.empty()) return folder_error_;
  return fmt::format(
      "{} has changed on disk too. Revert takes that text. Save keeps a copy of it beside yours",
      list_names(changed_on_disk_, std::identity()));
}

void Drafts::set_sketch(const std::string& name, std::string_view text, const fs::path& file) {
  SketchFile sketch{std::string(text), file};
  if (!file.empty()) sketch.watch.emplace(file, sketch.saved);
  sketches_.insert_or_assign(name, std::move(sketch));
  is_backed_up_ = false;
}

void Drafts::add_sketch(const std::string& name, std::string_view text, const fs::path& file) {
  if (!is_sketch(name)) set_sketch(name, text, file);
}

std::string Drafts::add_new_sketch(const std::string& stem, std::string_view text) {
  std::string name = stem + ".cl";
  std::error_code absent;
  for (int number = 2; is_sketch(name) || fs::exists(name, absent); ++number)
    name = fmt::format("{}-{}.cl", stem, number);
  set_sketch(name, text, {});
  sketches_.at(name).is_new = true;
  return name;
}

std::string Drafts::open_sketch(const fs::path& file) {
  std::string name = name_of(file);
  add_sketch(name, read_sketch(file), file);
  return name;
}

std::string Drafts::name_of(const fs::path& file) const {
  std::error_code absent;
  for (const auto& [name, sketch] : sketches_) {
    if (fs::equivalent(sketch.file, file, absent)) return name;
  }
  // A sketch with no file may have the very name.
  const std::string name = file.string();
  return is_sketch(name) && file_of(name) != file ? fs::absolute(file).string() : name;
}

std::string Drafts::save_kernels(const fs::path& folder) {
  const SourceFiles all = kernels();
  std::string copies;
  for (const auto& [name, text] : all) {
    if (folder == folder_ && !drafts_.contains(name)) continue;
    fs::create_directories((folder / name).parent_path());
    copies += save_text(folder / name, text, changed_on_disk_.contains(name) ? "" : saved_text_of(name));
  }
  folder_ = folder;
  in_folder_ = all;
  for (const auto& [name, text] : all) type(name, text);
  return fmt::format("Saved the edits in {}{}", folder.string(), copies);
}

std::string Drafts::save_sketch(const std::string& name, const fs::path& file) {
  const std::string text(text_of(name));
  const std::string saved_as = name == file && sketches_.at(name).is_new ? name : name_of(file);
  const bool is_own_file = saved_as == name && !file_of(name).empty();
  if (saved_as != name && drafts_.contains(saved_as))
    throw UsageError("{} has unsaved edits of its own. Save or revert those first", saved_as);
  std::string copy;
  if (is_own_file) {
    copy = save_text(file, text, changed_on_disk_.contains(name) ? "" : saved_text_of(name));
  } else {
    write_file(file, in_form_of(bytes_of_file(file_of(name)), text));
  }
  set_sketch(saved_as, text, file);
  type(name, std::string(saved_text_of(name)));
  return fmt::format("Saved {}{}", file.string(), copy);
}

KeptText Drafts::kept(const std::string& name) const {
  const bool has_file = is_sketch(name) && !file_of(name).empty();
  return {name, std::string(text_of(name)),
          changed_on_disk_.contains(name) ? "" : digest_of(saved_text_of(name)), is_sketch(name),
          has_file ? fs::absolute(file_of(name)) : ""};
}

bool Drafts::back_up(bool flushes) {
  try {
    if (!std::exchange(is_backed_up_, true) || (flushes && !backup_error_.empty())) {
      std::vector<KeptText> texts;
      // The kernel folder's own files go with the drafts, so that the backup can be given as --kernel-dir.
      for (const auto& [name, text] : has_kernel_draft() ? kernels() : SourceFiles()) {
        if (drafts_.contains(name) || text != text_in({}, name)) texts.push_back(kept(name));
      }
      for (const auto& [name, sketch] : sketches_) {
        if (drafts_.contains(name) || sketch.is_new) texts.push_back(kept(name));
      }
      backup_.write(texts);
      backup_error_.clear();
    }
    if (flushes) backup_.flush();
  } catch (...) {
    backup_error_ =
        "Unsaved edits have no copy on disk, so only Ctrl+Enter runs them: " + current_failure().message;
  }
  return backup_error_.empty();
}

std::string Drafts::kernel_dir() const {
  if (has_kernel_draft() && !backup_.folder().empty()) return backup_.folder().string();
  return in_folder_.empty() ? "" : folder_.string();
}

fs::path Drafts::readable_file(const std::string& sketch) const {
  return drafts_.contains(sketch) || sketches_.at(sketch).is_new ? backup_.path_of_sketch(sketch)
                                                                 : file_of(sketch);
}

std::vector<std::string> Drafts::restorable() const {
  std::vector<std::string> names;
  for (const KeptText& earlier : backup_.earlier()) {
    if (drafts_.empty()) names.push_back(earlier.name);
  }
  return names;
}

std::vector<std::string> Drafts::restore() {
  std::vector<std::string> names;
  for (const KeptText& earlier : backup_.earlier()) {
    std::string name = earlier.name;
    bool has_file = in_folder_.contains(name);
    if (earlier.is_sketch) {
      std::error_code absent;
      has_file = fs::is_regular_file(earlier.file, absent);
      name = has_file ? open_sketch(earlier.file) : add_new_sketch(fs::path(name).stem().string(), "");
    }
    type(name, with_plain_line_ends(earlier.text));
    if (drafts_.contains(name) && has_file && earlier.origin != digest_of(saved_text_of(name)))
      changed_on_disk_.insert(name);
    names.push_back(name);
  }
  if (back_up(true)) backup_.discard_earlier();
  return names;
}

}  // namespace clscope
