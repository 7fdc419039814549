#include "ui/widgets/key_list.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "ui/widgets/imgui_compat.hpp"
#include "ui/widgets/theme.hpp"

namespace clscope {
namespace {

/// The lines in columns, with lengths at full size.
struct KeyColumns {
  struct Place {
    ImVec2 label;
    float help_x = 0;
  };

  KeyColumns(std::span<const KeyLine> lines, std::size_t rows) {
    const float margin = 1.2F * em();
    size.x = margin;
    for (std::size_t count = 0; !lines.empty(); lines = lines.subspan(count)) {
      count = std::min(rows, lines.size());
      // A title stays with its first key.
      if (count > 1 && lines[count - 1].help.empty()) --count;
      float labels = 0;
      float helps = 0;
      for (const KeyLine& line : lines.first(count)) {
        labels = std::max(labels, text_size(line.label, Font::kBold).x + 0.8F * em());
        helps = std::max(helps, text_size(line.help, Font::kBody).x);
      }
      float y = margin;
      for (const KeyLine& line : lines.first(count)) {
        if (line.help.empty() && y > margin) y += 0.5F * em();
        places.push_back({{size.x, y}, size.x + labels});
        y += 1.3F * em();
      }
      size = {size.x + labels + helps + margin, std::max(size.y, y + margin)};
    }
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    scale = std::min({1.0F, 0.97F * display.x / size.x, 0.97F * display.y / size.y});
  }

  std::vector<Place> places;
  ImVec2 size;
  float scale = 1;  ///< At which they fit the window.
};

}  // namespace

void draw_key_list(std::span<const KeyLine> lines) {
  const auto in_columns = [&](std::size_t count) { return KeyColumns(lines, lines.size() / count + 1); };
  const KeyColumns columns =
      std::max({in_columns(2), in_columns(3), in_columns(1)},
               [](const KeyColumns& one, const KeyColumns& other) { return one.scale < other.scale; });
  const float scale = columns.scale;
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({display.x / 2, display.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({scale * columns.size.x, scale * columns.size.y});
  ImGui::SetNextWindowFocus();
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0.7F * em());
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
  ImGui::Begin("keys", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
  const auto write = [&](std::string_view words, ImVec2 at, Font with, ImU32 tint) {
    const ImVec2 corner = ImGui::GetWindowPos();
    if (words.empty()) return;
    ImGui::GetWindowDrawList()->AddText(
        font(with), scale * imgui_compat::height_of(font(with)),
        {std::floor(corner.x + scale * at.x), std::floor(corner.y + scale * at.y)}, tint, words.data(),
        words.data() + words.size());
  };
  for (auto place = columns.places.begin(); const KeyLine& line : lines) {
    write(line.label, place->label, Font::kBold, line.help.empty() ? colour::kAccent : colour::kText);
    write(line.help, {place->help_x, place->label.y}, Font::kBody, colour::kText);
    ++place;
  }
  ImGui::End();
  ImGui::PopStyleVar(2);
}

}  // namespace clscope
