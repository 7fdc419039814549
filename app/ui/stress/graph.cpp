#include "ui/stress/graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "report/stress_formats.hpp"
#include "ui/widgets/theme.hpp"

namespace clscope::stress_view {
namespace {

constexpr float kLabelHeight = 18;

/// The least round number, and at least 1, that is not below `least`.
float round_step(float least) {
  const float decade = std::pow(10.0F, std::floor(std::log10(std::max(least, 1.0F))));
  for (const float multiple : {1.0F, 2.0F, decade > 1 ? 2.5F : 5.0F, 5.0F}) {
    if (multiple * decade >= least) return multiple * decade;
  }
  return 10 * decade;
}

float round_time_step(float least) {
  for (const float step :
       {1.0F, 2.0F, 5.0F, 10.0F, 15.0F, 30.0F, 60.0F, 120.0F, 300.0F, 600.0F, 900.0F, 1800.0F}) {
    if (step >= least) return step;
  }
  return 3600 * round_step(least / 3600);
}

/// Where values lie on the canvas.
struct Plot {
  Area area;
  float length_s;
  float highest;

  [[nodiscard]] float x(float seconds) const {
    return area.left + area.width * std::min(seconds / length_s, 1.0F);
  }
  [[nodiscard]] float y(float value) const {
    return area.bottom() - area.height * std::max(value / highest, 0.0F);
  }
};

/// Draws the grid and its labels, and returns what is left for the lines.
Plot draw_axes(const Canvas& canvas, Area area, float length_s, float highest) {
  const Area times = area.cut_bottom(kLabelHeight, kLabelHeight / 2);
  area.cut_top(kLabelHeight / 2);
  const float step = round_step(highest / std::clamp(std::floor(area.height / 24), 1.0F, 6.0F));
  const int steps = static_cast<int>(std::ceil(std::max(highest, 1.0F) / step));
  const float top = step * static_cast<float>(steps);
  const Area values =
      area.cut_left(std::max(canvas.width_of(fmt::format("{:.0f}", top), Type::kSmall), 38.0F), 8);
  const Plot plot{area, length_s, top};
  for (int tick = 0; tick <= steps; ++tick) {
    const float value = step * static_cast<float>(tick);
    canvas.fill({area.left, plot.y(value), area.width, 1},
                tick == 0 ? with_alpha(colour::kMuted, 120) : colour::kHover);
    canvas.write(fmt::format("{:.0f}", value),
                 {values.left, plot.y(value) - kLabelHeight / 2, values.width, kLabelHeight}, Type::kSmall,
                 colour::kMuted, Align::kRight);
  }
  // The last label moves in from the edge, which takes half a label's room.
  const float room = 1.5F * canvas.width_of(short_clock(length_s), Type::kSmall) + 14;
  const float interval =
      std::min(round_time_step(length_s * room / std::max(area.width, 1.0F)), std::floor(length_s));
  for (int tick = 0; interval * static_cast<float>(tick) <= length_s; ++tick) {
    const float seconds = interval * static_cast<float>(tick);
    const std::string label = short_clock(seconds);
    const float width = canvas.width_of(label, Type::kSmall);
    canvas.fill({plot.x(seconds), area.bottom(), 1, 5}, with_alpha(colour::kMuted, 120));
    canvas.write(
        label, {std::min(plot.x(seconds) - width / 2, area.right() - width), times.top, width, times.height},
        Type::kSmall, colour::kMuted);
  }
  return plot;
}

}  // namespace

std::string short_clock(double seconds) {
  const std::string clock = format_clock(seconds);
  return clock.substr(clock.starts_with("0:0") ? 3 : clock.starts_with("0:") ? 2 : 0);
}

void draw_graph(const Canvas& canvas, Area area, const Graph& graph, float length_s,
                const std::vector<float>& error_times) {
  canvas.fill(area, kCard, kCardRounding);
  area = area.inset(16, 10);
  const Type type = area.height > 150 && area.width > 270 ? Type::kFigure : Type::kBold;
  Area header = area.cut_top(type == Type::kFigure ? 40 : 24, 2);
  const Area reading =
      header.cut_right(std::min(canvas.width_of(graph.reading, type), 0.6F * header.width), 8);
  canvas.write(graph.reading, reading, type, graph.tint, Align::kRight);
  canvas.write(graph.title, header, Type::kBody, colour::kMuted);
  if (area.height < 3 * kLabelHeight) return;

  float highest = graph.limit.value_or(0);
  for (const Graph::Line& line : graph.lines) {
    for (const ImVec2& point : line.points) highest = std::max(highest, point.y);
  }
  const Plot plot = draw_axes(canvas, area, length_s, highest);
  constexpr float kDash = 10;
  for (int dash = 0; graph.limit && kDash * static_cast<float>(dash + 1) < plot.area.width; ++dash) {
    canvas.fill({plot.area.left + kDash * static_cast<float>(dash), plot.y(*graph.limit), kDash / 2, 1},
                with_alpha(colour::kText, 150));
  }
  for (const float seconds : error_times)
    canvas.fill({plot.x(seconds) - 1, plot.area.bottom() - 12, 2, 12}, colour::kError);
  for (const Graph::Line& line : graph.lines) {
    std::vector<ImVec2> places;
    for (const ImVec2& point : line.points) places.emplace_back(plot.x(point.x), plot.y(point.y));
    if (places.empty()) continue;
    if (graph.lines.size() == 1) canvas.shade_under(places, plot.area, line.tint);
    canvas.line(places, line.tint, 2.2F);
    canvas.dot(places.back(), 4, line.tint);
  }
}

}  // namespace clscope::stress_view
