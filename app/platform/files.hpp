#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace clscope {

/// The whole file. Throws UsageError if it cannot be read or is longer than `limit` bytes.
std::string read_file(const std::filesystem::path& path, std::size_t limit);

/// Writes under a temporary name and then renames, so that a failure leaves any old file as it was.
/// Devices and pipes, such as /dev/stdout, are written in place. Throws UsageError.
void write_file(const std::filesystem::path& path, std::string_view contents);

/// Gives a folder a name that is free. Throws UsageError.
void rename_folder(const std::filesystem::path& folder, const std::filesystem::path& name);

/// A symbolic link, or on Windows a junction too. MinGW's std::filesystem sees neither.
bool is_link(const std::filesystem::path& path);

/// Where a write to `path` ends up, after any symbolic links, even dangling ones. Throws UsageError.
std::filesystem::path destination_of(const std::filesystem::path& path);

/// Throws the UsageError that write_file would, so that long work can be refused before it starts.
void require_writable(const std::filesystem::path& path);

/// Tells one version of a file from any other.
struct FileStamp {
  std::string line;  ///< A word, a space, and the path.
  /// When its status last changed, which neither `cp -p` nor a package manager can set back.
  std::chrono::nanoseconds changed{};
};
FileStamp stamp_file(const std::string& path);

/// Owns a file descriptor, or none if its number is negative.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  /// Opens a file for reading.
  explicit Descriptor(const std::filesystem::path& file);
  ~Descriptor();
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  [[nodiscard]] int number() const { return number_; }
  /// A plain name for the open file, for a library that would read options or a format into its real name.
  /// Windows has no such name, so there it is the full path.
  [[nodiscard]] std::string alias() const;
  /// Leaves the closing to another owner.
  void release() { number_ = -1; }

 private:
  int number_;
};

/// Keeps other instances of clscope out of a folder, where its file system has locks.
class FolderLock {
 public:
  enum Patience { kWait, kDoNotWait };
  FolderLock(const std::filesystem::path& folder, Patience patience);
  [[nodiscard]] bool is_held_by_another() const { return is_held_by_another_; }

 private:
  std::shared_ptr<void> lock_;
  bool is_held_by_another_ = false;
};

/// How the name of every TemporaryFolder starts.
constexpr std::string_view kTemporaryPrefix = ".clscope-";

/// A new, empty folder that is removed with its contents when this object goes. The first that a process
/// makes in a parent also removes any that killed runs left there.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(const std::filesystem::path& parent = std::filesystem::temp_directory_path());
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// Removes every TemporaryFolder now, and allows no more. It is for a process that ends without unwinding.
void remove_temporary_folders();

/// A temporary name for an output, beside it. Any older file stays as it is until commit().
class PendingFile {
 public:
  explicit PendingFile(const std::filesystem::path& output);

  [[nodiscard]] std::filesystem::path path() const { return folder_.path() / "part"; }
  /// Gives the file the output's name, and the owner and permissions of any file that it replaces.
  void commit() const;

 private:
  std::filesystem::path destination_;
  TemporaryFolder folder_;
};

}  // namespace clscope
