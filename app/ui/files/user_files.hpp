#pragma once

#include "ui/files/preset.hpp"
#include "ui/playback/live_input.hpp"

namespace clscope {

/// Opens the user's inputs and presets in the session, and saves presets. A failure becomes the error
/// message.
class UserFiles {
 public:
  UserFiles(Session& session, LiveInput& live, Messages& messages)
      : session_(session), live_(live), messages_(messages) {}

  /// Gives a file or camera to the first scene that can use it, and selects that. With no name, the selected
  /// scene goes back to its built-in input. A preset is loaded.
  void open(const std::string& typed);
  void load(const std::filesystem::path& preset_file);
  void save(const std::filesystem::path& preset_file);
  /// What is selected now.
  [[nodiscard]] Preset preset() const;

  /// Takes the files that load() finds to be talks.
  std::function<void(const std::filesystem::path&)> open_talk;

 private:
  Session& session_;
  LiveInput& live_;
  Messages& messages_;
};

}  // namespace clscope
