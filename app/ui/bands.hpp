#pragma once

#include <imgui.h>

#include "ui/session.hpp"

namespace clscope {

// Strips of the stage that are clear of the picture. Each returns its height.

/// The two variants, their times and the ratio, from `corner` down.
float draw_race_band(const Session& session, ImVec2 corner, float width);
/// The stop's caption and gain, from `corner` up.
float draw_tour_band(const Tour& tour, ImVec2 corner, float width);

}  // namespace clscope
