#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ui/stress/canvas.hpp"

namespace clscope::stress_view {

/// Of every panel on the screen.
constexpr ImU32 kCard = IM_COL32(19, 23, 37, 255);
constexpr float kCardRounding = 10;

/// One figure over the time of a run.
struct Graph {
  struct Line {
    ImU32 tint;
    std::vector<ImVec2> points;  ///< Seconds and values.
  };

  std::string title;
  std::string reading;  ///< The newest value, with its unit.
  ImU32 tint;
  std::vector<Line> lines;
  std::optional<float> limit;  ///< Drawn as a dashed line.
};

/// The axes run from zero to `length_s`, and from zero to a round number. `error_times` are marked in red.
void draw_graph(const Canvas& canvas, Area area, const Graph& graph, float length_s,
                const std::vector<float>& error_times);

/// "0:42", "12:05" or "1:02:03".
std::string short_clock(double seconds);

}  // namespace clscope::stress_view
