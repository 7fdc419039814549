#include "platform/files.hpp"

#include <glib.h>
#include <xxhash.h>

#include <fstream>
#include <map>
#include <mutex>
#include <set>
#include <system_error>

#include "platform/error.hpp"
#include "platform/file_system.hpp"

namespace clscope {
namespace {

namespace fs = std::filesystem;

/// The temporary folders of this process.
struct OwnFolders {
  std::mutex mutex;
  std::map<fs::path, std::shared_ptr<void>> locks;
  std::set<fs::path> swept_parents;
  bool are_removed = false;
};

/// It is never destroyed, as a stop may need it while the process exits.
OwnFolders& own_folders() {
  static auto* const folders = new OwnFolders;
  return *folders;
}

void remove_abandoned_folders(const fs::path& parent) {
  std::error_code unreadable;
  for (fs::directory_iterator entry(parent, unreadable); entry != fs::directory_iterator();
       entry.increment(unreadable)) {
    const fs::path name = entry->path().filename();
    if (name.native().starts_with(fs::path(kTemporaryPrefix).native()) && name == locked_name(name))
      remove_if_abandoned(entry->path());
  }
}

}  // namespace

void refuse_file(std::string_view verb, const fs::path& path, std::error_code cause) {
  throw UsageError("cannot {} '{}': {}", verb, path.string(), cause.message());
}

fs::path locked_name(const fs::path& folder) {
  const std::string stem = folder.stem().string();
  const std::string owner = stem + g_get_host_name();
  return folder.parent_path() / fmt::format("{}.{:08x}", stem, XXH3_64bits(owner.data(), owner.size()) >> 32);
}

std::string read_file(const fs::path& path, std::size_t limit) {
  std::error_code error;
  const auto size = fs::file_size(path, error);
  if (error) refuse_file("read", path, error);
  if (size > limit) throw UsageError("'{}' is larger than the limit of {} MiB", path.string(), limit >> 20);
  std::string contents(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(contents.data(), std::ssize(contents))) {
    refuse_file("read", path, last_error());
  }
  return contents;
}

void rename_folder(const fs::path& folder, const fs::path& name) {
  if (const std::error_code error = replace_file(name, folder)) refuse_file("write", name, error);
}

void require_writable(const fs::path& path) {
  if (is_device_or_pipe(path)) return;
  const fs::path destination = destination_of(path);
  if (fs::is_directory(destination))
    refuse_file("write", path, std::make_error_code(std::errc::is_a_directory));
  if (const std::error_code cause = why_unwritable(destination.parent_path()))
    refuse_file("write", path, cause);
}

void write_file(const fs::path& path, std::string_view contents) {
  const auto write_to = [&](const fs::path& target) {
    std::ofstream file(target, std::ios::binary);
    file << contents;
    file.close();
    if (!file) refuse_file("write", path, last_error());
  };
  if (is_device_or_pipe(path)) return write_to(path);

  require_writable(path);
  const PendingFile pending(path);
  write_to(pending.path());
  pending.commit();
}

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
  OwnFolders& own = own_folders();
  const std::scoped_lock guard(own.mutex);
  if (own.are_removed) throw Interrupted("interrupted");
  if (own.swept_parents.insert(parent).second) remove_abandoned_folders(parent);

  const LockedFolder made = make_locked_folder(parent);
  path_ = made.path;
  own.locks[path_] = made.lock;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  OwnFolders& own = own_folders();
  const std::scoped_lock guard(own.mutex);
  own.locks.erase(path_);
}

void remove_temporary_folders() {
  OwnFolders& own = own_folders();
  const std::scoped_lock guard(own.mutex);
  own.are_removed = true;
  std::error_code ignored;
  for (const auto& [folder, lock] : own.locks) fs::remove_all(folder, ignored);
}

PendingFile::PendingFile(const fs::path& output)
    : destination_(destination_of(output)), folder_(destination_.parent_path()) {}

void PendingFile::commit() const {
  if (const std::error_code error = replace_file(destination_, path()))
    refuse_file("write", destination_, error);
}

}  // namespace clscope
