#include "ui/widgets/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>
#include <vector>

#include "ui/widgets/imgui_compat.hpp"
#include "ui/widgets/theme.hpp"

namespace clscope {
namespace {

constexpr int kMostSteps = 5;

/// Round numbers, from one at or below the axis's start to one at or above its end.
std::vector<double> ticks_over(const Chart::Axis& axis) {
  const double low = axis.is_log ? std::log10(axis.low) : axis.low;
  const double high = axis.is_log ? std::log10(axis.high) : axis.high;
  const double span = high > low ? high - low : 1;
  const double decade = std::pow(10, std::floor(std::log10(span / kMostSteps)));
  double step = axis.is_log ? std::ceil(span / kMostSteps) : 10 * decade;
  for (const double multiple : {5, 2, 1}) {
    if (!axis.is_log && multiple * decade * kMostSteps >= span) step = multiple * decade;
  }
  std::vector<double> ticks;
  for (auto count = std::lround(std::floor(low / step)); count <= std::lround(std::ceil((low + span) / step));
       ++count) {
    const double tick = static_cast<double>(count) * step;
    ticks.push_back(axis.is_log ? std::pow(10, tick) : tick);
  }
  return ticks;
}

float share_along(const Chart::Axis& axis, double value) {
  const double share = axis.is_log ? std::log(value / axis.low) / std::log(axis.high / axis.low)
                                   : (value - axis.low) / (axis.high - axis.low);
  return share > 0 ? static_cast<float>(std::min(share, 1.0)) : 0;
}

}  // namespace

std::string short_number(double number) {
  for (const auto& [unit, letter] : {std::pair{1e9, 'G'}, std::pair{1e6, 'M'}, std::pair{1e3, 'k'}}) {
    if (std::abs(number) >= 0.9995 * unit) return fmt::format("{:.3g}{}", number / unit, letter);
  }
  return fmt::format("{:.3g}", number);
}

void draw_graph(std::span<const float> values, std::size_t slots, ImVec2 size, ImU32 tint) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 end{corner.x + size.x, corner.y + size.y};
  ImGui::Dummy(size);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, end, colour::kField, ImGui::GetStyle().FrameRounding);
  if (values.empty()) return;
  const float top = 1.25F * std::max(std::ranges::max(values), FLT_MIN);
  const float step = size.x / static_cast<float>(slots);
  std::vector<ImVec2> points;
  for (const float value : values) {
    const float x = end.x - step * static_cast<float>(values.size() - points.size());
    points.emplace_back(x + step / 2, end.y - 1 - (size.y - 1) * value / top);
    list.AddRectFilled({x, points.back().y}, {x + step, end.y}, with_alpha(tint, 36));
  }
  imgui_compat::draw_polyline(list, points, tint, em() / 12);
}

Chart::Chart(Axis across, Axis up, float height) : across_(std::move(across)), up_(std::move(up)) {
  const std::vector<double> columns = ticks_over(across_);
  const std::vector<double> rows = ticks_over(up_);
  std::tie(across_.low, across_.high, up_.low, up_.high) =
      std::tuple(columns.front(), columns.back(), rows.front(), rows.back());

  float margin = 0;
  for (const double row : rows) margin = std::max(margin, text_size(short_number(row), Font::kSmall).x);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{share_of_line(1), height * em()};
  ImGui::Dummy(size);
  least_ = {std::floor(corner.x + margin + 0.3F * em()), std::floor(corner.y + 1.2F * em())};
  most_ = {std::floor(corner.x + size.x), std::floor(corner.y + size.y - 2 * em())};

  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(least_, most_, colour::kField);
  // A number that would touch the one before it is left out.
  float free_from = corner.x;
  for (const double column : columns) {
    const float x = std::floor(place({column, up_.low}).x);
    list.AddLine({x, least_.y}, {x, most_.y}, colour::kHover);
    const float width = text_size(short_number(column), Font::kSmall).x;
    const float left = std::clamp(x - width / 2, corner.x, std::max(most_.x - width, corner.x));
    if (left < free_from) continue;
    draw_text(short_number(column), {left, most_.y + 0.15F * em()}, {0, 0});
    free_from = left + width + 0.3F * em();
  }
  const float line = text_size("0", Font::kSmall).y;
  float free_above = FLT_MAX;
  for (const double row : rows) {
    const float y = std::floor(place({across_.low, row}).y);
    list.AddLine({least_.x, y}, {most_.x, y}, colour::kHover);
    const float bottom = std::min(y + line / 2, most_.y + 0.3F * line);
    if (bottom > free_above) continue;
    draw_text(short_number(row), {least_.x - 0.3F * em(), bottom}, {1, 1});
    free_above = bottom - 0.85F * line;
  }
  draw_text(up_.title, {least_.x, corner.y}, {0, 0});
  draw_text(across_.title, {most_.x, corner.y + size.y}, {1, 1});
}

ImVec2 Chart::place(glm::dvec2 point) const {
  return {std::lerp(least_.x, most_.x, share_along(across_, point.x)),
          std::lerp(most_.y, least_.y, share_along(up_, point.y))};
}

void Chart::line(std::span<const glm::dvec2> points, ImU32 tint, bool fills) const {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  std::vector<ImVec2> places;
  for (const glm::dvec2& point : points) places.push_back(place(point));
  // Smoothed edges would show as seams between the strips.
  const ImDrawListFlags flags = std::exchange(list.Flags, list.Flags & ~ImDrawListFlags_AntiAliasedFill);
  for (std::size_t next = 1; fills && next < places.size(); ++next) {
    list.AddQuadFilled(places[next - 1], places[next], {places[next].x, most_.y},
                       {places[next - 1].x, most_.y}, with_alpha(tint, 28));
  }
  list.Flags = flags;
  imgui_compat::draw_polyline(list, places, tint, em() / 10);
}

bool Chart::dot(glm::dvec2 point, ImU32 tint, float radius) const {
  const ImVec2 centre = place(point);
  ImGui::GetWindowDrawList()->AddCircleFilled(centre, radius * em(), tint);
  const ImVec2 mouse = ImGui::GetIO().MousePos;
  return std::hypot(mouse.x - centre.x, mouse.y - centre.y) < 0.4F * em();
}

void Chart::label(glm::dvec2 point, const std::string& words, ImU32 tint, ImVec2 side) const {
  const ImVec2 at = place(point);
  const ImVec2 size = text_size(words, Font::kSmall);
  const float gap = 0.3F * em();
  const auto start = [&](float centre, float towards, float length, float least, float most) {
    return std::max(least + gap,
                    std::min(centre + towards * (gap + length / 2) - length / 2, most - gap - length));
  };
  draw_text(words,
            {start(at.x, side.x, size.x, least_.x, most_.x),
             start(at.y, side.y, size.y, least_.y - gap, most_.y + gap)},
            {0, 0}, tint);
}

void Chart::mark(double at, const std::string& words) const {
  if (at < across_.low || at > across_.high) return;
  const float x = std::floor(place({at, up_.low}).x);
  ImGui::GetWindowDrawList()->AddLine({x, least_.y}, {x, most_.y}, colour::kMuted);
  label({at, up_.low}, words, colour::kMuted, {-1, -1});
}

}  // namespace clscope
