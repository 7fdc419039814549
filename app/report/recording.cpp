#include "report/recording.hpp"

#include <glib.h>

#include <algorithm>
#include <set>

#include "core/digest.hpp"
#include "media/picture_file.hpp"
#include "report/formats.hpp"
#include "report/known_failures.hpp"

namespace clscope {
namespace {

namespace fs = std::filesystem;

constexpr const char* kReportFile = "report.json";
constexpr const char* kFailuresFile = "failures.csv";
constexpr const char* kReproducers = "reproducers";
constexpr std::size_t kLargestReport = 128 << 20;
constexpr std::size_t kLargestFile = std::size_t{1100} << 20;

struct Subfolder {
  const char* folder;
  const char* extension;

  [[nodiscard]] std::string name_for(std::string_view digest) const {
    return fmt::format("{}/{}{}", folder, digest, extension);
  }
};
constexpr Subfolder kPictures{"pictures", ".png"};
constexpr Subfolder kNumbers{"numbers", ".f32"};
constexpr std::array kSubfolders{kPictures, kNumbers};

/// Whether a recording could have a file of this name. A name that passes cannot lead out of the folder.
bool is_recorded_name(const std::string& file) {
  const std::string digest = fs::path(file).stem().string();
  return digest.size() == 16 && digest.find_first_not_of("0123456789abcdef") == std::string::npos &&
         (file == kPictures.name_for(digest) || file == kNumbers.name_for(digest));
}

bool is_whole(const fs::path& file) { return file.stem() == digest_of(read_file(file, kLargestFile)); }

std::set<std::string> files_of(const Report& report) {
  std::set<std::string> files;
  for (const Result& result : report.results) {
    for (const StageCheck& check : result.stages) files.insert({check.file, check.error_map});
  }
  files.erase("");
  return files;
}

Report load_report(const fs::path& file) {
  return parse_json(read_file(file, kLargestReport), file.string());
}

std::string record(const fs::path& folder, const Subfolder& subfolder, std::string_view bytes) {
  std::string file = subfolder.name_for(digest_of(bytes));
  fs::create_directory(folder / subfolder.folder);
  write_file(folder / file, bytes);
  return file;
}

bool is_leftover(const fs::path& path) { return path.filename().string().starts_with(kTemporaryPrefix); }

/// How the name of a reproducer with these contents ends, before any extension.
std::string reproducer_suffix(std::string_view contents) { return '-' + digest_of(contents).substr(0, 8); }

std::string reproducer_suffix(const NamedFiles& files) {
  std::string list;
  for (const auto& [name, contents] : files) list += fmt::format("{}/{}/", name, digest_of(contents));
  return reproducer_suffix(list);
}

/// "reproducers/integer-mad_sat-long". It is safe in any file system and shell, and has no extension.
std::string reproducer_stem(const Result& result) {
  constexpr std::size_t kLongestName = 100;
  std::string name = result.name().substr(0, kLongestName);
  for (char& letter : name) letter = g_ascii_isalnum(letter) ? letter : letter == '/' ? '-' : '_';
  return fmt::format("{}/{}", kReproducers, name);
}

/// Whether this file or folder is exactly as record_reproducer() left it.
bool is_whole_reproducer(const fs::directory_entry& entry) {
  const auto is_plain = [](const fs::directory_entry& file) {
    return !is_link(file) && file.is_regular_file() && file.file_size() <= kLargestFile;
  };
  const std::string stem = entry.path().stem().string();
  if (is_plain(entry)) return stem.ends_with(reproducer_suffix(read_file(entry, kLargestFile)));
  if (is_link(entry) || !entry.is_directory()) return false;
  NamedFiles files;
  for (const fs::directory_entry& file : fs::directory_iterator(entry)) {
    if (!is_plain(file)) return false;
    files[file.path().filename().string()] = read_file(file, kLargestFile);
  }
  return stem.ends_with(reproducer_suffix(files));
}

/// Removes the reproducers that the report does not name, unless someone has changed them.
void remove_stale_reproducers(const fs::path& folder, const Report& report) {
  std::set<fs::path> kept;
  for (const Result& result : report.results) kept.insert(folder / result.reproducer);
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder / kReproducers, ignored)) {
    try {
      if (is_leftover(entry) || (!kept.contains(entry) && is_whole_reproducer(entry))) fs::remove_all(entry);
    } catch (const std::exception&) {
      continue;  // What cannot be read is left alone.
    }
  }
  // This only succeeds on an empty folder.
  fs::remove(folder / kReproducers, ignored);
}

}  // namespace

Recording::Recording(const fs::path& path)
    : name_(path.string()),
      report_file_(fs::is_directory(path) ? path / kReportFile : path),
      folder_(report_file_.parent_path()) {
  if (fs::is_directory(path) && !fs::exists(report_file_)) {
    throw UsageError("'{}' is not a recording: it has no {}", name_, kReportFile);
  }
  report_ = load_report(report_file_);
  for (const std::string& file : files_of(report_)) {
    const char* fault = !is_recorded_name(file)       ? "is no name for a recorded file"
                        : !fs::exists(folder_ / file) ? "is missing"
                        : !is_whole(folder_ / file)   ? "has changed since it was recorded"
                                                      : nullptr;
    if (fault != nullptr) throw UsageError("the recording '{}' is damaged: {} {}", name_, file, fault);
  }
}

std::string Recording::read(const std::string& file) const { return read_file(folder_ / file, kLargestFile); }

Array Recording::picture(const std::string& file) const { return load_png(folder_ / file); }

std::string record_picture(const fs::path& folder, const Array& picture) {
  return record(folder, kPictures, encode_png(picture));
}

std::string record_numbers(const fs::path& folder, std::string_view bytes) {
  return record(folder, kNumbers, bytes);
}

void record_reproducer(const fs::path& folder, Result& result, std::string_view extension,
                       std::string_view text) {
  const std::string file = fmt::format("{}{}{}", reproducer_stem(result), reproducer_suffix(text), extension);
  fs::create_directory(folder / kReproducers);
  write_file(folder / file, text);
  result.reproducer = file;
}

void record_reproducer(const fs::path& folder, Result& result, const NamedFiles& files) {
  const std::string name = reproducer_stem(result) + reproducer_suffix(files);
  fs::create_directory(folder / kReproducers);
  if (!fs::exists(folder / name)) {
    const TemporaryFolder temporary(folder / kReproducers);
    const fs::path draft = temporary.path() / "draft";
    fs::create_directory(draft);
    for (const auto& [file, contents] : files) write_file(draft / file, contents);
    rename_folder(draft, folder / name);
  }
  result.reproducer = name;
}

RecordingFolder::RecordingFolder(fs::path folder, const std::vector<std::string>& also_write)
    : folder_(std::move(folder)), is_new_(!fs::exists(folder_)) {
  if (!is_new_ && !fs::is_directory(folder_))
    throw UsageError("cannot record into '{}': it is not a folder", folder_.string());
  fs::create_directories(folder_);
  if (lock_.emplace(folder_, FolderLock::kDoNotWait).is_held_by_another()) {
    throw UsageError("another clscope is recording into '{}'", folder_.string());
  }
  const auto refuse = [&](const std::string& why) {
    throw UsageError("'{}' is left as it is, because {}. Name a new or empty folder", folder_.string(), why);
  };
  if (fs::exists(folder_ / kReportFile)) {
    try {
      report_ = load_report(folder_ / kReportFile);
    } catch (const UsageError& error) {
      refuse(error.what());
    }
    if (report_.command != "validate") refuse("its report.json is not from validate");
  }
  const std::set<std::string> listed = files_of(report_);
  for (auto entry = fs::recursive_directory_iterator(folder_); entry != fs::end(entry); ++entry) {
    const std::string name = entry->path().lexically_relative(folder_).generic_string();
    const auto is_it = [&](const std::string& output) {
      std::error_code absent;
      return entry->is_regular_file() && fs::equivalent(*entry, output, absent);
    };
    if (is_leftover(name) || std::ranges::any_of(also_write, is_it)) {
      entry.disable_recursion_pending();
      continue;
    }
    if (fs::path(name).parent_path() == kReproducers) {
      if (!is_whole_reproducer(*entry)) refuse(fmt::format("'{}' is not as clscope wrote it", name));
      entry.disable_recursion_pending();
      continue;
    }
    if (name == kFailuresFile && has_report() && entry->is_regular_file() && !is_link(*entry)) {
      if (read_file(*entry, kLargestReport) != format_failures(report_))
        refuse(fmt::format("'{}' is not as clscope wrote it", name));
      continue;
    }
    const bool is_ours =
        entry->is_directory()
            ? name == kPictures.folder || name == kNumbers.folder || name == kReproducers
            : name == kReportFile || (is_recorded_name(name) && (listed.contains(name) || is_whole(*entry)));
    if (!is_ours || is_link(*entry))
      refuse(fmt::format("it holds '{}', which is no part of a recording", name));
  }
  require_writable(folder_ / kReportFile);
}

RecordingFolder::~RecordingFolder() {
  std::error_code ignored;
  const std::set<std::string> kept = files_of(report_);
  for (const Subfolder& subfolder : kSubfolders) {
    for (const fs::path& file : fs::directory_iterator(folder_ / subfolder.folder, ignored)) {
      const std::string name = file.lexically_relative(folder_).generic_string();
      if (is_leftover(file) || (is_recorded_name(name) && !kept.contains(name)))
        fs::remove_all(file, ignored);
    }
    // This and the next removal only succeed on an empty folder.
    fs::remove(folder_ / subfolder.folder, ignored);
  }
  remove_stale_reproducers(folder_, report_);
  if (is_new_) fs::remove(folder_, ignored);
}

void RecordingFolder::commit(const Report& report) {
  // The list is written first and renamed last, so that a full disk leaves the earlier pair as it was.
  const PendingFile failures(folder_ / kFailuresFile);
  write_file(failures.path(), format_failures(report));
  write_file(folder_ / kReportFile, format_json(report));
  report_ = report;
  failures.commit();
}

}  // namespace clscope
