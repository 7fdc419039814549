#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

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
  struct Dialog;
  std::shared_ptr<Dialog> dialog_;
};

}  // namespace clscope
