#pragma once

#include <imgui.h>

#include "ui/playback/runner.hpp"
#include "ui/state/tour.hpp"

namespace clscope {

/// Draws the strips that are due along the top and the bottom of a rectangle: an injected fault's, the race's
/// and the tour's. It shrinks the rectangle to what is left for the pictures.
void draw_banners(const Runner& runner, const Session& session, const Tour& tour, ImVec2& corner,
                  ImVec2& size);

/// Covers the whole window, if the speaker has blanked it.
void draw_blank_screen(const Tour& tour);

}  // namespace clscope
