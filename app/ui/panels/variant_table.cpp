#include "ui/panels/variant_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "ui/widgets/parameter_widget.hpp"
#include "ui/widgets/theme.hpp"

namespace clscope {
namespace {

/// In the order of Matrix::Tone.
constexpr std::array kToneColours{colour::kAccent, colour::kWarning, IM_COL32(240, 154, 120, 255),
                                  colour::kError, colour::kMuted};

struct FigureColumn {
  std::size_t figure;  ///< Its place among the matrix's units.
  std::string head;
  float right = 0;  ///< Where it ends, from the start of the row.
};

/// The kernel time, the rate that comes from it, and as many of the other figures as fit after the names.
std::vector<FigureColumn> figure_columns(const Matrix& matrix, float names_width) {
  std::vector<FigureColumn> columns;
  for (const std::string& unit : matrix.units)
    columns.push_back({columns.size(), columns.empty()          ? "Kernel ms"
                                       : unit.starts_with("ms") ? unit
                                                                : as_words(unit)});
  // Other times, such as with transfers, must not come between the kernel time and its rates.
  std::stable_partition(columns.begin(), columns.end(), [&](const FigureColumn& column) {
    return column.figure == 0 || matrix.units[column.figure].find("ms") == std::string::npos;
  });
  const float end = share_of_line(1) - 0.4F * em();
  float right = names_width;
  for (FigureColumn& column : columns)
    column.right = right += std::max(text_size(column.head, Font::kSmall).x, 2.6F * em()) + 0.6F * em();
  while (columns.size() > 1 && columns.back().right > end) columns.pop_back();
  for (float count = 0; FigureColumn & column : columns)
    column.right += (end - columns.back().right) * ++count / static_cast<float>(columns.size());
  return columns;
}

std::string describe_figures(const Matrix::Cell& cell, const Matrix& matrix) {
  std::vector<std::string> lines;
  for (auto unit = matrix.units.begin(); const std::string& figure : cell.figures) {
    if (!figure.empty()) lines.push_back(fmt::format("{} {}", figure, *unit));
    ++unit;
  }
  return join(lines, "\n") + "\nClick to run it";
}

/// Returns whether it was clicked.
bool draw_variant_row(const std::string& name, const Matrix::Cell& cell, const Matrix& matrix,
                      const std::vector<FigureColumn>& columns) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{std::max(share_of_line(1), 1.0F), 1.15F * em()};
  const bool pressed = ImGui::InvisibleButton(name.c_str(), size);
  const ImU32 tone = kToneColours.at(static_cast<std::size_t>(cell.tone));
  draw_bar(corner, size, 1, colour::kField);
  if (cell.speed > 0) draw_bar(corner, size, cell.speed, with_alpha(tone, 60));
  if (ImGui::IsItemHovered()) {
    draw_bar(corner, size, 1, colour::kHover);
    tooltip(cell.ms > 0 ? describe_figures(cell, matrix) : cell.reason);
  }
  const float middle = corner.y + size.y / 2;
  draw_text(name, {corner.x + 0.4F * em(), middle}, {0, 0.5F}, colour::kText);
  if (cell.figures.empty()) {
    draw_text(as_words(cell.word), {corner.x + size.x - 0.4F * em(), middle}, {1, 0.5F}, tone);
    return false;
  }
  for (const FigureColumn& column : columns)
    draw_text(cell.figures[column.figure], {corner.x + column.right, middle}, {1, 0.5F}, tone);
  return pressed;
}

/// What stands above the names: the swept parameter's value, if there is one.
std::string head_of_names(const std::string& setting, const Scene& scene) {
  if (setting.empty() || scene.table_parameter == nullptr) return "Variant";
  return fmt::format("{}: {}", label_of(*scene.table_parameter),
                     label_of(*scene.table_parameter, parse_assignment(setting).value));
}

}  // namespace

void draw_variant_table(const Matrix& matrix, Session& session) {
  const Scene& scene = *session.job().scene;
  float names_width = 0;
  const auto make_room = [&](const std::string& name) {
    names_width = std::max(names_width, text_size(name, Font::kSmall).x + 0.4F * em());
  };
  for (const Matrix::Line& line : matrix.lines) make_room(variant_label(scene, line.variant));
  for (const std::string& setting : matrix.columns) make_room(head_of_names(setting, scene));
  const std::vector<FigureColumn> columns = figure_columns(matrix, names_width);

  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0.12F * em()});
  for (std::size_t place = 0; const std::string& setting : matrix.columns) {
    ImGui::PushID(setting.c_str());
    ImGui::Dummy({1, (place == 0 ? 1 : 1.3F) * em()});
    const ImVec2 heads{ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y};
    draw_text(head_of_names(setting, scene), {heads.x + 0.4F * em(), heads.y}, {0, 1});
    for (const FigureColumn& column : columns)
      draw_text(column.head, {heads.x + column.right, heads.y}, {1, 1});
    for (const Matrix::Line& line : matrix.lines) {
      if (!draw_variant_row(variant_label(scene, line.variant), line.cells[place], matrix, columns)) continue;
      if (!setting.empty()) {
        const Assignment assignment = parse_assignment(setting);
        session.set(assignment.name, assignment.value);
      }
      session.set_variant(&scene, line.variant);
    }
    ImGui::PopID();
    ++place;
  }
  ImGui::PopStyleVar();
  ImGui::Spacing();
  text("A longer bar is faster. Measured: " + matrix.title, colour::kMuted, Font::kSmall);
  for (const std::string& note : matrix.notes) text(note, colour::kWarning, Font::kSmall);
}

}  // namespace clscope
