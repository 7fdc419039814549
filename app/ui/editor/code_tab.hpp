#pragma once

#include <imgui.h>

#include <future>
#include <string>
#include <vector>

#include "engine/inspection.hpp"
#include "ui/editor/edits.hpp"
#include "ui/playback/player.hpp"

namespace clscope {

/// The panel's Code tab, with the running variant's kernels, and the choice of what the editor shows.
class CodeTab {
 public:
  CodeTab(const Drivers& drivers, const Player& player, Edits& edits)
      : drivers_(drivers), player_(player), edits_(edits) {}

  /// Turns to the main file of the scene that is being edited, when that or its variant has changed.
  void follow_subject();
  /// It is empty until a built-in scene has run.
  [[nodiscard]] const std::string& file() const { return file_; }
  void choose(const std::string& file) { file_ = file; }
  [[nodiscard]] bool shows_compiled() const { return shows_compiled_ && !listings_.empty(); }
  void show_source() { shows_compiled_ = false; }

  void draw_tab();
  void draw_file_list(float width);
  void draw_compiled(ImVec2 size) const;

 private:
  void take_listings();

  const Drivers& drivers_;
  const Player& player_;
  Edits& edits_;
  std::string subject_;
  std::vector<std::string> built_from_;
  std::vector<std::string> own_files_;  ///< Of the subject. The first is the main one.
  std::string file_;
  std::vector<Listing> listings_;
  std::size_t chosen_ = 0;
  bool shows_compiled_ = false;
  bool wants_listings_ = false;
  std::future<std::vector<Listing>> listing_;
};

}  // namespace clscope
