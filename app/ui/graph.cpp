#include "ui/graph.hpp"

#include <algorithm>
#include <vector>

#include "ui/theme.hpp"
#include "ui/toolkit.hpp"

namespace clscope {

void draw_graph(std::span<const float> values, std::size_t slots, ImVec2 size, ImU32 in) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 end{corner.x + size.x, corner.y + size.y};
  ImGui::Dummy(size);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, end, colour::kField, ImGui::GetStyle().FrameRounding);
  if (values.empty()) return;
  const float top = 1.25F * std::max(std::ranges::max(values), FLT_MIN);
  const float step = size.x / static_cast<float>(slots);
  const ImU32 faint = (in & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 36);
  std::vector<ImVec2> points;
  for (const float value : values) {
    const float x = end.x - step * static_cast<float>(values.size() - points.size());
    points.emplace_back(x + step / 2, end.y - 1 - (size.y - 1) * value / top);
    list.AddRectFilled({x, points.back().y}, {x + step, end.y}, faint);
  }
  toolkit::draw_polyline(list, points, in, em() / 12);
}

}  // namespace clscope
