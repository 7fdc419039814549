#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "platform/file_chooser.hpp"
#include "ui/editor/edits.hpp"
#include "ui/editor/question.hpp"
#include "ui/files/user_files.hpp"
#include "ui/files/window_state.hpp"

namespace clscope {

/// New, Open, Save and Quit, with the questions that they ask. A failure becomes the error message.
class FileMenu {
 public:
  FileMenu(Edits& edits, UserFiles& files, WindowState& window, Messages& messages,
           std::optional<Question>& question)
      : edits_(edits), files_(files), window_(window), messages_(messages), question_(question) {}

  /// Offers the kinds of sketch, and the examples.
  void offer_new();
  /// Shows the desktop's dialog, or else says why not and offers the recent files.
  void browse();
  void offer_recent(const std::string& note = "");
  /// Opens a sketch, an input, a preset or a talk.
  void open(const std::string& file);
  /// Call it once a frame, to take the answer of the desktop's dialog.
  void update();

  /// Saves the kernels and shaders, and the sketch that is being edited.
  void save();
  /// Asks where to save the sketch that is being edited, or else the kernels and shaders.
  void save_as();
  /// Asks first if there is unsaved text.
  void quit();

  /// Called before something is opened, so that the window can leave the wall of driver checks.
  std::function<void()> show_scenes;
  /// Called when a sketch has been saved under another name. `is_gone` says that the old name had no file.
  std::function<void(const std::string& old_name, bool is_gone)> note_renamed;
  /// Gives a camera to the scenes that take pictures.
  std::function<void(const std::string& camera)> use_camera;

 private:
  void edit_sketch(const std::string& name);
  /// Throws.
  void save_kernels(const std::filesystem::path& folder);
  /// In the kernel folder, or else in a new one.
  void save_kernel_drafts();
  /// These call `then` once the sketch is saved.
  void save_sketch(const std::string& name, const std::filesystem::path& file,
                   const std::function<void()>& then);
  void ask_for_file(const std::string& name, const std::string& offered, const std::string& note,
                    const std::function<void()>& then);
  void save_all_and_quit();

  Edits& edits_;
  UserFiles& files_;
  WindowState& window_;
  Messages& messages_;
  std::optional<Question>& question_;
  std::optional<FileChooser> chooser_;
};

}  // namespace clscope
