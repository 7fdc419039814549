#include "ui/checks/open_tile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.hpp"
#include "ui/checks/cells.hpp"
#include "ui/text/positions.hpp"

namespace clscope {
namespace {

void draw_section_title(std::string_view title) {
  ImGui::Dummy({0, 0.15F * em()});
  text(title, colour::kMuted, Font::kSmall);
}

/// Wrapped text in the code font, on a dark ground. Draws nothing if there is no text.
void draw_code_block(std::string_view title, std::string_view code) {
  code = trim(code);
  if (code.empty()) return;
  draw_section_title(title);
  const float margin = std::floor(0.6F * em());
  const float width = share_of_line(1);
  const float room = std::max(width - 2 * margin, em());
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const char* end = code.data() + code.size();
  push_font(Font::kCode);
  ImGui::Dummy({width, ImGui::CalcTextSize(code.data(), end, false, room).y + 2 * margin});
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, ImGui::GetItemRectMax(), colour::kBackdrop, ImGui::GetStyle().FrameRounding);
  list.AddText(nullptr, 0, {corner.x + margin, corner.y + margin}, colour::kText, code.data(), end, room);
  ImGui::PopFont();
}

void draw_wrong_values(const std::vector<WrongValue>& examples) {
  using Line = std::array<std::string_view, 3>;
  std::vector<Line> lines{{"Inputs", "Expected", "Actual"}};
  for (const WrongValue& value : examples) lines.push_back({value.inputs, value.expected, value.actual});
  // The columns share the width in proportion to their longest text.
  std::array<float, 3> widths{};
  for (const Line& line : lines) {
    for (std::size_t column = 0; column < widths.size(); ++column)
      widths[column] = std::max(widths[column], text_size(line[column], Font::kCode).x + 2 * em());
  }
  const float scale = share_of_line(1) / (widths[0] + widths[1] + widths[2]);
  ImGui::Dummy({0, 0.15F * em()});
  for (const Line& line : lines) {
    const bool is_header = &line == lines.data();
    float x = ImGui::GetCursorPosX();
    for (std::size_t column = 0; column < widths.size(); ++column) {
      if (column > 0) ImGui::SameLine(std::floor(x));
      x += scale * widths[column];
      ImGui::PushTextWrapPos(x - 0.5F * em());
      unwrapped_text(line[column],
                     is_header     ? colour::kMuted
                     : column == 2 ? colour::kError
                                   : colour::kText,
                     is_header ? Font::kSmall : Font::kCode);
      ImGui::PopTextWrapPos();
    }
    if (is_header) ImGui::Separator();
  }
}

std::string facts_about(const Result& result) {
  std::vector<std::string> facts{describe_worst_error(result)};
  if (const auto& outcome = result.outcome)
    facts.insert(facts.begin(),
                 fmt::format("{} result{} checked", outcome->checked, outcome->checked == 1 ? "" : "s"));
  if (result.repeats)
    facts.push_back(fmt::format("failed in {} of {} runs", result.repeats->failed, result.repeats->runs));
  std::erase(facts, "");
  return join(facts, "  ·  ");
}

/// It does not repeat what `title` says.
void draw_check(const Result& result, const std::string& title) {
  constexpr std::size_t kLongestReason = 4000;
  const Standing standing = standing_of(result);
  marked_text({standing, share_of_limit(result)}, name_of(standing), tint_of(standing), Font::kBold);
  if (result.name() != title) {
    ImGui::SameLine();
    text(result.name());
  }
  if (const std::string facts = facts_about(result); !facts.empty())
    text(facts, colour::kMuted, Font::kSmall);
  if (result.crash && describe(*result.crash) != title)
    text(describe(*result.crash), tint_of(Standing::kError), Font::kBold);
  if (result.was_reached() && !result.reason.empty()) text(shortened(result.reason, kLongestReason));
  if (!result.warning.empty()) text(result.warning, colour::kWarning);
  if (result.crash) draw_code_block("The driver's last output", result.crash->output);
  if (const auto& outcome = result.outcome) {
    if (!outcome->examples.empty()) draw_wrong_values(outcome->examples);
    if (!outcome->unit.empty() && !outcome->plot.empty()) draw_error_plot(*outcome);
    draw_code_block("Source", outcome->source);
  }
  draw_code_block("Replay", result.replay);
}

/// A button for each check. More than a few lines of them scroll, at first to the one that is shown.
void draw_cell_buttons(const CheckWall& wall, CheckWall::Opened& opened, bool is_new) {
  const ImGuiID height = ImGui::GetID("height of the buttons");
  ImGuiStorage& storage = *ImGui::GetStateStorage();
  ImGui::BeginChild("checks", {0, std::clamp(storage.GetFloat(height), em(), 6.5F * em())});
  for (std::size_t place = 0; place < opened.cells.size(); ++place) {
    const auto& [type, check] = opened.cells[place];
    if (marked_button(static_cast<int>(place), {wall.standing(check), share_of_limit(wall.results()[check])},
                      type.empty() ? "no type" : type, place == opened.shown, place > 0))
      opened.shown = place;
    if (is_new && place == opened.shown && !ImGui::IsItemHovered()) ImGui::SetScrollHereY();
  }
  storage.SetFloat(height, ImGui::GetCursorPosY());
  ImGui::EndChild();
}

/// The title, and the buttons at its right or, in a narrow window, below it. Returns whether to close.
bool draw_tile_header(const std::string& title, const std::string& replay, Messages& messages) {
  const float copy_width = 10.5F * em();
  const float close_width = 4 * em();
  const float room = share_of_line(1) - copy_width - close_width - ImGui::GetStyle().ItemSpacing.x;
  const float buttons = ImGui::GetCursorPosX() + room;
  const bool is_wide = room > 16 * em();
  ImGui::PushTextWrapPos(is_wide ? buttons - em() : 0);
  unwrapped_text(title, colour::kText, Font::kTitle);
  ImGui::PopTextWrapPos();
  if (is_wide) ImGui::SameLine(buttons);
  ImGui::BeginDisabled(replay.empty());
  if (toggle("Copy replay command", false, copy_width, "Runs this check alone, in a terminal")) {
    copy_and_print(replay);
    messages.notice = "Copied: " + replay;
  }
  ImGui::EndDisabled();
  if (room >= 0) ImGui::SameLine();
  return toggle("Close", false, close_width, "Esc");
}

}  // namespace

void draw_open_tile(CheckWall& wall, Messages& messages, ImVec2 corner, ImVec2 size) {
  CheckWall::Opened& opened = *wall.opened;
  const float margin = std::floor(std::min(size.x, size.y) / 36);
  const float width = std::floor(std::min(size.x - 2 * margin, 62 * em()));
  const float top = std::floor(std::max(margin, size.y / 2 - 26 * em()));
  ImGui::SetNextWindowPos({std::floor(corner.x + (size.x - width) / 2), corner.y + top});
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, size.y - top - margin});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, kCardColour);
  ImGui::PushStyleColor(ImGuiCol_ScrollbarBg, 0);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {std::floor(1.2F * em()), em()});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0.7F * em());
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
  ImGui::Begin("open tile", nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize);
  ImGui::PopStyleVar(3);
  const std::size_t check = opened.cells[opened.shown].result;
  const ImGuiID last_shown = ImGui::GetID("check");
  const bool is_new = ImGui::GetStateStorage()->GetInt(last_shown, -1) != static_cast<int>(check);
  if (is_new) ImGui::SetScrollY(0);
  ImGui::GetStateStorage()->SetInt(last_shown, static_cast<int>(check));

  const bool closes = draw_tile_header(opened.title, wall.results()[check].replay, messages);
  ImGui::Spacing();
  if (opened.cells.size() > 1) draw_cell_buttons(wall, opened, is_new);
  draw_check(wall.results()[check], opened.title);
  ImGui::End();
  ImGui::PopStyleColor(2);
  if (closes) wall.close();
}

}  // namespace clscope
