#pragma once

#include "ui/files/user_files.hpp"
#include "ui/files/window_state.hpp"
#include "ui/playback/measurements.hpp"
#include "ui/playback/runner.hpp"
#include "ui/presenting/presenter.hpp"
#include "ui/state/tour.hpp"

namespace clscope {

/// The input, the settings, the baseline, the view and the drivers.
void draw_scene_tab(Session& session, Runner& runner, UserFiles& files, const Messages& messages);
/// The roofline, the table of variants, and the chart of bandwidth against size where a scene has one.
void draw_speed_tab(Session& session, Measurements& measurements, const Runner& runner);
/// The race, the screen, the tour, the presets and the command line. Returns whether to copy that.
bool draw_present_tab(Session& session, Runner& runner, Tour& tour, Presenter& presenter, WindowState& window,
                      UserFiles& files, std::string& preset_name);

}  // namespace clscope
