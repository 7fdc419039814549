#pragma once

#include "ui/session.hpp"

namespace clscope {

/// The roofline, the table of variants, and the chart of bandwidth against size where a scene has one.
void draw_speed_tab(Session& session);

/// A scene's fingerprint, its newest readings, and the plot of the one that has one.
void draw_readings(const Readings& readings);

}  // namespace clscope
