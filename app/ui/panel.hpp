#pragma once

#include "ui/inspect_panel.hpp"
#include "ui/session.hpp"

namespace clscope {

/// In Dear ImGui's units. The stage has the rest of the window.
float panel_width();

/// Starts the panel's window; ImGui::End ends it.
void begin_panel();

void draw_panel(Session& session, InspectPanel& code);

}  // namespace clscope
