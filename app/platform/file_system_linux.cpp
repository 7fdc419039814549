#include "platform/file_system.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/limits.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "platform/file_identity.hpp"
#include "platform/files.hpp"

namespace clscope {
namespace {

namespace fs = std::filesystem;

/// A descriptor that holds the folder's lock, or -1.
int lock_folder(const fs::path& folder) {
  const int lock = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (lock < 0 || flock(lock, LOCK_EX | LOCK_NB) == 0) return lock;
  close(lock);
  return -1;
}

/// Gives `file` the owner, group, mode and access list of `old`, as far as this user and this file system
/// allow.
void copy_access(const fs::path& old, const fs::path& file) {
  struct stat status = {};
  if (stat(old.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return;
  // Only root may give a file away, but anyone may give it to a group of their own.
  if (chown(file.c_str(), static_cast<uid_t>(-1), status.st_gid) != 0) status.st_mode &= ~S_ISGID;
  if (chown(file.c_str(), status.st_uid, static_cast<gid_t>(-1)) != 0) status.st_mode &= ~S_ISUID;
  constexpr const char* kAccessList = "system.posix_acl_access";
  std::string list(XATTR_SIZE_MAX, '\0');
  if (const ssize_t size = getxattr(old.c_str(), kAccessList, list.data(), list.size()); size > 0) {
    setxattr(file.c_str(), kAccessList, list.data(), size, 0);
  } else {
    removexattr(file.c_str(), kAccessList);
  }
  chmod(file.c_str(), status.st_mode & ALLPERMS);
}

}  // namespace

bool is_device_or_pipe(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

bool is_link(const fs::path& path) {
  std::error_code ignored;
  return fs::is_symlink(path, ignored);
}

std::error_code why_unwritable(const fs::path& folder) {
  return access((folder / ".").c_str(), W_OK) == 0 ? std::error_code() : last_error();
}

std::error_code replace_file(const fs::path& old, const fs::path& file) {
  copy_access(old, file);
  std::error_code error;
  fs::rename(file, old, error);
  return error;
}

LockedFolder make_locked_folder(const fs::path& parent) {
  std::string name = parent / (std::string(kTemporaryPrefix) + "XXXXXX");
  if (mkdtemp(name.data()) == nullptr) refuse_file("write in", parent, last_error());
  const auto lock = std::make_shared<Descriptor>(lock_folder(name));
  const fs::path locked = locked_name(name);
  // Where it cannot be locked, it keeps a name that no other run removes.
  return {lock->number() >= 0 && std::rename(name.c_str(), locked.c_str()) == 0 ? locked : fs::path(name),
          lock};
}

void remove_if_abandoned(const fs::path& folder) {
  const Descriptor lock(lock_folder(folder));
  std::error_code ignored;
  // Root must not walk a tree that another user can change meanwhile.
  if (struct stat status = {}; fstat(lock.number(), &status) == 0 && status.st_uid == geteuid())
    fs::remove_all(folder, ignored);
}

fs::path destination_of(const fs::path& path) {
  // A pipe behind /dev/stdout has no name of its own.
  if (std::error_code absent; fs::is_fifo(path, absent) || fs::is_socket(path, absent))
    return fs::absolute(path);
  std::error_code error;
  fs::path destination = fs::weakly_canonical(fs::absolute(path, error), error);
  // That stops at a link whose target does not exist yet.
  constexpr int kMostLinks = 40;
  std::error_code absent;
  for (int links = 0; !error && fs::is_symlink(destination, absent); ++links) {
    if (links == kMostLinks)
      refuse_file("write", path, std::make_error_code(std::errc::too_many_symbolic_link_levels));
    destination = fs::weakly_canonical(destination.parent_path() / fs::read_symlink(destination), error);
  }
  if (error) refuse_file("write", path, error);
  return destination;
}

FileStamp stamp_file(const std::string& path) {
  struct stat file {};
  if (stat(path.c_str(), &file) != 0) return {"absent " + path};
  const auto changed =
      std::chrono::seconds(file.st_ctim.tv_sec) + std::chrono::nanoseconds(file.st_ctim.tv_nsec);
  return {fmt::format("{:x}:{:x}:{:x} {}", file.st_ino, file.st_size, changed.count(), path), changed};
}

std::optional<FileIdentity> identity_of(const std::filesystem::path& path) {
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return FileIdentity(status.st_dev, status.st_ino);
}

std::optional<FileIdentity> identity_of_file_behind(std::FILE* stream) {
  struct stat status = {};
  if (fstat(fileno(stream), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return FileIdentity(status.st_dev, status.st_ino);
}

Descriptor::Descriptor(const fs::path& file) : number_(open(file.c_str(), O_RDONLY | O_CLOEXEC)) {}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

std::string Descriptor::alias() const { return fmt::format("/dev/fd/{}", number_); }

FolderLock::FolderLock(const fs::path& folder, Patience patience) {
  const auto opened = std::make_shared<Descriptor>(folder);
  is_held_by_another_ =
      flock(opened->number(), LOCK_EX | (patience == kWait ? 0 : LOCK_NB)) != 0 && errno == EWOULDBLOCK;
  lock_ = opened;
}

}  // namespace clscope
