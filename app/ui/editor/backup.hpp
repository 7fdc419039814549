#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "platform/files.hpp"

namespace clscope {

/// A text in a backup.
struct KeptText {
  std::string name;
  std::string text;
  /// The digest of the saved text that this one began as. It is empty if that file has changed since.
  std::string origin;
  bool is_sketch = false;
  std::filesystem::path file;  ///< Where a sketch is saved, if anywhere.
};

/// This run's folder of unsaved texts, in the user's state folder, and those that earlier runs left. Its
/// kernels and shaders are laid out as --kernel-dir takes them.
class Backup {
 public:
  /// An earlier run's folder that is this run's `kernel_folder` is left alone.
  explicit Backup(std::filesystem::path kernel_folder) : kernel_folder_(std::move(kernel_folder)) {
    find_earlier();
  }

  /// Makes the folder hold these and nothing else. With none, the folder goes. Throws.
  void write(const std::vector<KeptText>& texts);
  /// Waits until what was written would outlast a reset of the machine. Throws.
  void flush();
  /// From now on, other runs may offer what the folder holds.
  void release() { lock_.reset(); }
  /// Empty until something has been written.
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] std::filesystem::path path_of_sketch(const std::string& name) const;

  /// The unsaved texts of the last run that left any and has ended.
  [[nodiscard]] const std::vector<KeptText>& earlier() const { return earlier_; }
  /// Deletes those, and goes on to the run before. Throws.
  void discard_earlier();

 private:
  void find_earlier();

  std::filesystem::path kernel_folder_;
  std::filesystem::path folder_;
  std::optional<FolderLock> lock_;
  std::map<std::filesystem::path, std::string> written_;
  bool is_flushed_ = true;
  std::filesystem::path earlier_folder_;
  std::vector<KeptText> earlier_;
};

}  // namespace clscope
