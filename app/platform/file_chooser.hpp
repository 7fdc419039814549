#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "platform/files.hpp"

namespace clscope {

/// The desktop's own dialog for choosing a file to open. No method waits for the user.
class FileChooser {
 public:
  /// Shows the dialog, at `folder`. Throws Unsupported if the desktop has none, and says what to install.
  FileChooser(const std::string& title, const std::filesystem::path& folder);
  /// Closes the dialog.
  ~FileChooser();
  FileChooser(const FileChooser&) = delete;
  FileChooser& operator=(const FileChooser&) = delete;

  /// Nothing while the dialog is open. Then, once, the file, which is empty if the user cancelled. Throws
  /// Unsupported if the dialog failed.
  std::optional<std::string> poll();

 private:
  Descriptor answer_;
  std::string program_;
  int pid_ = 0;
};

}  // namespace clscope
