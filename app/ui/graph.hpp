#pragma once

#include <imgui.h>

#include <span>

namespace clscope {

/// A line from zero up to a little above its highest value. The values take the last of `slots` equal steps.
void draw_graph(std::span<const float> values, std::size_t slots, ImVec2 size, ImU32 in);

}  // namespace clscope
