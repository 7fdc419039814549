#include "ui/editor/text_view.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "ui/widgets/theme.hpp"

namespace clscope {
namespace {

/// In the order of Syntax.
constexpr std::array kSyntaxColours{
    colour::kText,    IM_COL32(156, 167, 192, 255), IM_COL32(200, 168, 255, 255), colour::kAccent,
    colour::kWarning, IM_COL32(136, 196, 255, 255)};
constexpr ImU32 kNumberingColour = IM_COL32(118, 129, 158, 255);
/// Dark enough that every one of those colours has a contrast of 4.5 over a white picture.
constexpr ImU32 kRowGround = IM_COL32(6, 8, 16, 214);
constexpr ImU32 kBadLineColour = IM_COL32(255, 70, 85, 72);
constexpr ImU32 kSelectionColour = IM_COL32(60, 150, 200, 110);
constexpr ImU32 kMatchColour = with_alpha(colour::kWarning, 70);
constexpr ImU32 kBracketColour = IM_COL32(255, 255, 255, 50);

constexpr float kRowHeight = 1.2F;  // Times the font's size.
constexpr float kWheelRows = 3;

}  // namespace

void TextView::lay_out(const std::string& text) {
  if (text == laid_out_ && columns_ == laid_out_columns_) return;
  laid_out_ = text;
  laid_out_columns_ = columns_;
  rows_ = wrap_rows(text, columns_);
  syntax_ = kind_ == Kind::kCode ? syntax_of(text) : std::vector(text.size(), Syntax::kPlain);
  beyond_ascii_.clear();
  for (std::size_t at = 0; at < text.size(); at = next_character(text, at)) {
    if (const char32_t character = character_at(text, at); character > '~') beyond_ascii_ += character;
  }
}

bool TextView::draw_field(const char* id, TextBuffer& buffer, float width, bool has_keyboard) {
  lay_out(buffer.text());
  const float row = std::round(kRowHeight * em());
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float padding = std::floor((ImGui::GetFrameHeight() - row) / 2);
  const ImVec2 size{width, row * std::min(static_cast<float>(rows_.size()), 4.0F)};
  ImGui::GetWindowDrawList()->AddRectFilled(corner, {corner.x + size.x, corner.y + size.y + 2 * padding},
                                            colour::kField, ImGui::GetStyle().FrameRounding);
  ImGui::BeginGroup();
  ImGui::SetCursorScreenPos({corner.x, corner.y + padding});
  const bool is_clicked = draw(id, buffer, size, {.size = em(), .has_keyboard = has_keyboard});
  ImGui::EndGroup();
  return is_clicked;
}

bool TextView::draw(const char* id, TextBuffer& buffer, ImVec2 size, const TextLook& look) {
  lay_out(buffer.text());
  font_.prepare(std::round(look.size), beyond_ascii_);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 cell{std::round(font_.advance()), std::round(kRowHeight * look.size)};
  const bool is_code = kind_ == Kind::kCode;
  const float bar = is_code ? ImGui::GetStyle().ScrollbarSize : 0;
  size = {std::max(size.x - bar, cell.x), std::max(size.y, cell.y)};
  const auto digits = static_cast<float>(std::max<std::size_t>(std::to_string(rows_.back().line).size(), 2));
  const float margin = std::round(cell.x * (is_code ? digits + 2.5F : 1));
  const int columns = static_cast<int>((size.x - margin) / cell.x - 0.5F);
  const int page_rows = static_cast<int>(size.y / cell.y);
  reveals_caret_ |= std::exchange(columns_, columns) != columns;
  reveals_caret_ |= std::exchange(page_rows_, page_rows) != page_rows;
  lay_out(buffer.text());

  ImGui::InvisibleButton(id, size);
  const bool is_clicked = ImGui::IsItemActivated();
  scroll(buffer);
  const Grid grid{{std::floor(corner.x) + margin, std::floor(corner.y)}, cell, static_cast<int>(top_row_)};
  follow_mouse(buffer, grid);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.PushClipRect(corner, {corner.x + size.x, corner.y + size.y}, !is_code);
  paint(buffer, grid, look);
  list.PopClipRect();
  if (is_code) draw_scroll_bar({corner.x + size.x, corner.y}, {bar, size.y});
  return is_clicked;
}

void TextView::scroll(const TextBuffer& buffer) {
  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsItemHovered() && !io.KeyCtrl) top_row_ -= kWheelRows * io.MouseWheel;
  if (std::exchange(reveals_caret_, false)) {
    const auto row = static_cast<float>(row_of(rows_, buffer.caret()));
    const int around = ImGui::IsItemActive() ? 0 : std::min(2, (page_rows_ - 1) / 2);
    top_row_ = std::clamp(top_row_, row + static_cast<float>(around + 1 - page_rows_),
                          row - static_cast<float>(around));
  }
  top_row_ = std::max(std::min(top_row_, static_cast<float>(std::ssize(rows_) - page_rows_)), 0.0F);
}

void TextView::follow_mouse(TextBuffer& buffer, const Grid& grid) {
  if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_TextInput);
  const bool is_click = ImGui::IsItemActivated();
  // The frame of the release counts too: on a slow renderer it may carry most of the movement.
  if ((!ImGui::IsItemActive() && !ImGui::IsItemDeactivated()) || !ImGui::IsMousePosValid()) return;
  const ImVec2 mouse = ImGui::GetIO().MousePos;
  const int in_view =
      std::clamp(static_cast<int>(std::floor((mouse.y - grid.origin.y) / grid.cell.y)), -1, page_rows_);
  const TextRow& row = rows_[std::clamp<std::ptrdiff_t>(grid.top + in_view, 0, std::ssize(rows_) - 1)];
  const std::size_t at = caret_at(buffer.text(), row, (mouse.x - grid.origin.x) / grid.cell.x);
  if (is_click) selects_word_ = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
  if (!selects_word_) buffer.move_to(at, !is_click || ImGui::GetIO().KeyShift);
  if (selects_word_ && is_click) buffer.select(word_at(buffer.text(), at));
  goal_column_.reset();
  reveals_caret_ = ImGui::IsItemActive();
}

void TextView::draw_scroll_bar(ImVec2 corner, ImVec2 size) {
  const auto rows = static_cast<float>(rows_.size());
  const auto page = static_cast<float>(page_rows_);
  if (rows <= page) return;
  ImGui::SameLine(0, 0);
  ImGui::InvisibleButton("scroll bar", size);
  const float length = std::min(std::max(size.y * page / rows, em()), 0.9F * size.y);
  const float top = corner.y + (size.y - length) * top_row_ / (rows - page);
  ImGui::GetWindowDrawList()->AddRectFilled({corner.x + size.x / 4, top}, {corner.x + size.x, top + length},
                                            with_alpha(kNumberingColour, ImGui::IsItemHovered() ? 255 : 150),
                                            size.x);
  if (ImGui::IsItemActive())
    top_row_ = (rows - page) * (ImGui::GetIO().MousePos.y - corner.y - length / 2) / (size.y - length);
}

void TextView::paint(const TextBuffer& buffer, const Grid& grid, const TextLook& look) const {
  const std::string& text = buffer.text();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float left = list.GetClipRectMin().x;
  const std::size_t caret_row = row_of(rows_, buffer.caret());
  const std::size_t end_row = std::min<std::size_t>(grid.top + page_rows_, rows_.size());
  const float drop = std::round((grid.cell.y - look.size) / 2);
  std::vector<imgui_compat::ScalableFont::Letter> letters;
  for (std::size_t index = grid.top; index < end_row; ++index) {
    const TextRow& row = rows_[index];
    const auto add = [&](char32_t character, int column, ImU32 tint) {
      letters.push_back({character, {grid.at(column, index).x, grid.at(column, index).y + drop}, tint});
    };
    int column = row.indent;
    for (std::size_t at = row.range.begin; at < row.range.end; at = next_character(text, at)) {
      if (text[at] != ' ' && text[at] != '\t')
        add(character_at(text, at), column, kSyntaxColours.at(static_cast<std::size_t>(syntax_[at])));
      column = column_after(text[at], column);
    }
    if (kind_ != Kind::kCode) continue;

    const bool is_bad = row.line == look.bad_line;
    const bool is_current = look.has_keyboard && row.line == rows_[caret_row].line;
    const ImVec2 start{left, grid.at(0, index).y};
    const ImVec2 end = grid.at(column + 1, index + 1);
    const ImVec2 edge{look.is_over_picture ? end.x : list.GetClipRectMax().x, end.y};
    if (look.is_over_picture) list.AddRectFilled(start, end, kRowGround);
    if (is_bad || is_current)
      list.AddRectFilled(start, edge, is_bad ? kBadLineColour : with_alpha(colour::kText, 14));
    if (is_bad) list.AddRectFilled(start, {left + grid.cell.x / 3, end.y}, colour::kError);
    const std::string number = row.starts_line ? std::to_string(row.line) : "";
    for (int place = -1 - static_cast<int>(number.size()); const char digit : number)
      add(digit, place++, is_bad ? colour::kError : is_current ? colour::kText : kNumberingColour);
  }
  paint_marks(buffer, grid, look, end_row);
  font_.draw(list, letters);
  if (!look.has_keyboard || caret_row >= end_row) return;
  const ImVec2 caret = grid.at(column_of(text, rows_[caret_row], buffer.caret()), caret_row);
  list.AddRectFilled(caret, {caret.x + std::round(look.size / 8), caret.y + grid.cell.y}, colour::kAccent);
}

void TextView::paint_marks(const TextBuffer& buffer, const Grid& grid, const TextLook& look,
                           std::size_t end_row) const {
  const std::string& text = buffer.text();
  const auto mark = [&](TextRange range, ImU32 tint) {
    for (std::size_t index = std::max<std::size_t>(row_of(rows_, range.begin), grid.top);
         !range.empty() && index < end_row && rows_[index].range.begin < range.end; ++index) {
      const TextRow& row = rows_[index];
      const int line_end = row.ends_line && range.end > row.range.end ? 1 : 0;
      ImGui::GetWindowDrawList()->AddRectFilled(
          grid.at(column_of(text, row, range.begin), index),
          grid.at(column_of(text, row, std::min(range.end, row.range.end)) + line_end, index + 1), tint);
    }
  };
  for (const TextRange match : find_all(text, look.searched)) mark(match, kMatchColour);
  mark(buffer.selection(), kSelectionColour);
  if (!look.has_keyboard || kind_ != Kind::kCode || !buffer.selection().empty()) return;
  for (const std::size_t at : {previous_character(text, buffer.caret()), buffer.caret()}) {
    const std::optional<std::size_t> other = matching_bracket(text, at);
    if (!other) continue;
    for (const std::size_t bracket : {at, *other}) mark({bracket, bracket + 1}, kBracketColour);
    return;
  }
}

}  // namespace clscope
