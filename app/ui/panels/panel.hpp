#pragma once

#include "ui/application.hpp"
#include "ui/editor/code_tab.hpp"

namespace clscope {

/// In Dear ImGui's units.
float panel_width();

/// Starts the panel's window; ImGui::End ends it.
void begin_panel();

/// The controls at the left of the window.
class Panel {
 public:
  Panel(Application& app, CodeTab& code) : app_(app), code_(code) {}

  /// Returns where it ends.
  float draw();

 private:
  void draw_controls();
  void draw_scene_controls();
  void draw_scene_warnings() const;

  Application& app_;
  CodeTab& code_;
  std::string preset_name_;
  std::string check_filter_;
};

}  // namespace clscope
