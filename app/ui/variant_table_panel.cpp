#include "ui/variant_table_panel.hpp"

#include <imgui.h>

#include "core/text.hpp"
#include "report/matrix.hpp"
#include "ui/theme.hpp"

namespace clscope {
namespace {

/// In the order of Matrix::Tone.
constexpr std::array kToneColours{colour::kAccent, colour::kWarning, IM_COL32(240, 154, 120, 255),
                                  colour::kError, colour::kMuted};

/// A cell has no room for the time as well, which is the first figure.
std::span<const std::string> rates_among(const std::vector<std::string>& figures) {
  return std::span(figures).subspan(figures.size() > 1 ? 1 : 0);
}

/// A bar as long as the variant is fast, under its figures. Returns whether it was clicked.
bool draw_cell(const Matrix::Cell& cell, float width) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float height = ImGui::GetTextLineHeight() + 0.2F * em();
  const bool pressed = ImGui::InvisibleButton("cell", {width, height});
  const ImU32 tone = kToneColours.at(static_cast<std::size_t>(cell.tone));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto bar = [&](double share, ImU32 in) {
    list.AddRectFilled(corner, {corner.x + width * static_cast<float>(share), corner.y + height}, in,
                       0.2F * em());
  };
  bar(1, colour::kField);
  if (cell.speed > 0) bar(cell.speed, (tone & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 60));
  if (ImGui::IsItemHovered()) bar(1, colour::kHover);

  const auto words = cell.figures.empty() ? std::span(&cell.word, 1) : rates_among(cell.figures);
  for (float count = 0; const std::string& word : words) {
    const float right =
        corner.x + (width - 0.3F * em()) * (++count + 0.3F) / (static_cast<float>(words.size()) + 0.3F);
    list.AddText(
        {std::floor(right - ImGui::CalcTextSize(word.c_str()).x), std::floor(corner.y + 0.1F * em())}, tone,
        word.c_str());
  }
  if (!cell.word.empty() || cell.ms > 0)
    tooltip(cell.ms > 0 ? cell.figures.front() + " ms. Click to run it" : cell.reason);
  return pressed && cell.ms > 0;
}

void draw_matrix(const Matrix& matrix, Session& session) {
  const float left = ImGui::GetCursorPosX() + 3.9F * em();
  const float step = (share_of_line(1) - 3.7F * em()) / static_cast<float>(matrix.columns.size());
  const auto to_column = [&](std::size_t column) {
    ImGui::SameLine(left + step * static_cast<float>(column));
  };
  push_font(Font::kSmall);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0.12F * em()});
  ImGui::NewLine();
  for (std::size_t column = 0; column < matrix.columns.size(); ++column) {
    to_column(column);
    text(matrix.columns[column], colour::kMuted, Font::kSmall);
  }
  for (const Matrix::Line& line : matrix.lines) {
    text(line.variant, colour::kText, Font::kSmall);
    for (std::size_t column = 0; column < matrix.columns.size(); ++column) {
      to_column(column);
      ImGui::PushID((line.variant + matrix.columns[column]).c_str());
      if (draw_cell(line.cells[column], step - 0.2F * em())) {
        if (!matrix.columns[column].empty()) {
          const Assignment assignment = parse_assignment(matrix.columns[column]);
          session.set(assignment.name, assignment.value);
        }
        session.set_variant(line.variant);
      }
      ImGui::PopID();
    }
  }
  ImGui::PopStyleVar();
  ImGui::PopFont();
  ImGui::Spacing();
  if (!matrix.units.empty()) {
    text(fmt::format("{}: {}", matrix.title, list_names(rates_among(matrix.units), std::identity())),
         colour::kMuted, Font::kSmall);
  }
  for (const std::string& note : matrix.notes) text(note, colour::kWarning, Font::kSmall);
}

}  // namespace

void draw_variant_table(const Report& report, Session& session) {
  if (!report.results.empty()) draw_matrix(variant_matrix(report.results), session);
}

}  // namespace clscope
