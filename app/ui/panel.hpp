#pragma once

#include "ui/inspect_panel.hpp"
#include "ui/present_tab.hpp"
#include "ui/session.hpp"

namespace clscope {

/// In Dear ImGui's units.
float panel_width();

/// Starts the panel's window; ImGui::End ends it.
void begin_panel();

/// The controls at the left of the window, and the sheet of code beside them.
class Panel {
 public:
  /// Returns where the stage starts.
  float draw(Session& session);

 private:
  void draw_controls(Session& session);

  InspectPanel code_;
  PresentTab present_;
};

}  // namespace clscope
