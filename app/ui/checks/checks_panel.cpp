#include "ui/checks/checks_panel.hpp"

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

#include "ui/checks/cells.hpp"
#include "ui/text/positions.hpp"

namespace clscope {
namespace {

void draw_checks_verdict(const CheckRun& checks, Font with) {
  const CheckWall& wall = checks.wall;
  if (wall.failed() > 0) return text(fmt::format("{} failed", wall.failed()), colour::kError, with);
  if (wall.count(Standing::kPass) == 0)
    return text(checks.is_running() ? "Starting" : "Nothing checked", colour::kMuted, with);
  const bool is_final = checks.phase() == CheckRun::Phase::kFinished;
  text(is_final ? "No failures" : "No failures so far", is_final ? colour::kAccent : colour::kText, with);
}

std::string describe_progress(const CheckRun& checks) {
  const auto seconds = static_cast<int>(checks.elapsed().count());
  const std::string time = fmt::format("{}:{:02}", seconds / 60, seconds % 60);
  const std::size_t total = checks.wall.results().size();
  if (checks.phase() == CheckRun::Phase::kFinished)
    return fmt::format("{} check{} in {}", total, total == 1 ? "" : "s", time);
  return fmt::format("{}{} of {} checks, {}", checks.is_running() ? "" : "Stopped after ",
                     checks.wall.reached(), total, time);
}

/// A bar that fills as the checks run, with a part for each standing.
void draw_shares(const CheckWall& wall) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{share_of_line(1), std::floor(0.45F * em())};
  ImGui::Dummy(size);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, ImGui::GetItemRectMax(), colour::kField);
  std::size_t done = 0;
  const auto edge = [&] {
    return corner.x + size.x * static_cast<float>(done) / static_cast<float>(wall.results().size());
  };
  for (const Standing standing :
       {Standing::kUnsupported, Standing::kPass, Standing::kFlaky, Standing::kFail, Standing::kError}) {
    if (wall.count(standing) == 0) continue;
    const float start = std::floor(edge());
    done += wall.count(standing);
    list.AddRectFilled({start, corner.y}, {std::ceil(edge()), corner.y + size.y},
                       blend(colour::kField, tint_of(standing), is_failing(standing) ? 1 : 0.65F));
  }
}

/// Each standing's sign and count, as a button that filters by it. Those that are usual stay at a count of
/// zero, so that the buttons seldom move.
void draw_legend(CheckWall& wall, bool follows) {
  for (const Standing standing : {Standing::kPass, Standing::kFail, Standing::kError, Standing::kFlaky,
                                  Standing::kUnsupported, Standing::kNotReached}) {
    const std::size_t count = wall.count(standing);
    const bool is_usual = standing != Standing::kFlaky && standing != Standing::kNotReached;
    if (!is_usual && count == 0 && !wall.is_chosen(standing)) continue;
    if (marked_button(static_cast<int>(standing), {standing}, fmt::format("{} {}", count, name_of(standing)),
                      wall.is_chosen(standing), std::exchange(follows, true)))
      wall.toggle_standing(standing);
    tooltip(standing == Standing::kFail    ? "A wrong result. Click to show only such tiles"
            : standing == Standing::kError ? "A crash, a hang or a refusal. Click to show only such tiles"
            : standing == Standing::kFlaky ? "It failed, and then passed. Click to show only such tiles"
            : standing == Standing::kUnsupported
                ? "The device does not claim it. Click to show only such tiles"
                : "Click to show only such tiles");
  }
}

void draw_run_controls(CheckRun& checks, WindowState& window) {
  const float fifth = share_of_line(5);
  const char* label = checks.is_stopping()  ? "Stopping###run"
                      : checks.is_running() ? "Stop###run"
                                            : "Run again###run";
  if (toggle(label, false, 2 * fifth + ImGui::GetStyle().ItemSpacing.x))
    checks.is_running() ? checks.stop() : checks.start();
  for (const bool quick : {true, false}) {
    ImGui::SameLine();
    if (toggle(quick ? "Quick" : "All", checks.quick == quick, fifth,
               quick ? "Starts again, with the short set of checks" : "Starts again, with every check") &&
        std::exchange(checks.quick, quick) != quick)
      checks.start();
  }
  ImGui::SameLine();
  if (toggle("Names", window.names_tiles, fifth,
             "Names every tile, even if the wall must then scroll. Key W"))
    window.names_tiles = !window.names_tiles;
}

void draw_failure(CheckWall& wall, const FailureGroup& failure) {
  const float margin = std::floor(0.4F * em());
  const ImVec2 size{std::max(share_of_line(1), 1.0F), std::floor(2 * em()) + 2 * margin};
  ImGui::PushID(static_cast<int>(failure.results.front()));
  ImGui::PushStyleColor(ImGuiCol_Button, wall.is_open(failure) ? colour::kFill : kCardColour);
  if (ImGui::Button("##failure", size)) wall.open(failure);
  ImGui::PopStyleColor();
  ImGui::PopID();
  if (!ImGui::IsItemVisible()) return;
  const Result& example = wall.results()[failure.results.front()];
  const ImVec2 corner{ImGui::GetItemRectMin().x + margin, ImGui::GetItemRectMin().y + margin};
  draw_cell(corner, {corner.x + em(), corner.y + em()}, {standing_of(example)});
  const float x = corner.x + em() + margin;
  const float room = ImGui::GetItemRectMax().x - margin - x;
  const std::size_t others = failure.results.size() - 1;
  const std::string detail = !example.crash ? example.reason
                             : others == 0  ? example.name()
                                            : fmt::format("{} and {} more", example.name(), others);
  draw_shortened(failure.title, {x, corner.y}, room, colour::kText, Font::kBody);
  draw_shortened(detail, {x, corner.y + 1.12F * em()}, room, colour::kMuted, Font::kSmall);
  if (ImGui::IsItemHovered()) tooltip(failure.title + '\n' + shortened(detail, 400));
}

}  // namespace

void draw_checks_panel(CheckRun& checks, const std::string& device, WindowState& window,
                       std::string& filter) {
  CheckWall& wall = checks.wall;
  draw_checks_verdict(checks, Font::kLarge);
  text(describe_progress(checks));
  draw_shares(wall);
  text(device, colour::kMuted, Font::kSmall);
  if (!checks.trouble().empty()) text(shortened(checks.trouble(), 600), colour::kError, Font::kSmall);
  ImGui::Spacing();
  draw_run_controls(checks, window);
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (ImGui::InputTextWithHint("##filter", "Filter by name, such as: math double", &filter))
    wall.filter_by_name(filter);
  draw_legend(wall, false);
  marked_text({Standing::kPass, 0.6}, "The bar is the share of the allowed error", colour::kMuted,
              Font::kSmall);
  if (wall.failures().empty()) return;

  heading("Failures, with equal ones together");
  ImGui::BeginChild("failures", {0, std::max(ImGui::GetContentRegionAvail().y, 9 * em())});
  for (const FailureGroup& failure : wall.failures()) draw_failure(wall, failure);
  ImGui::EndChild();
}

void draw_checks_banner(CheckRun& checks) {
  draw_checks_verdict(checks, Font::kTitle);
  ImGui::SameLine(0, em());
  const std::string progress = describe_progress(checks);
  // A field of fixed width keeps the legend still while the figures change.
  ImGui::Dummy({std::max(13 * em(), text_size(progress, Font::kBody).x), 1.5F * em()});
  draw_shortened(progress, {ImGui::GetItemRectMin().x, ImGui::GetItemRectMin().y + 0.35F * em()}, FLT_MAX,
                 colour::kMuted, Font::kBody);
  draw_legend(checks.wall, true);
  const float right = ImGui::GetCursorScreenPos().x + share_of_line(1);
  if (ImGui::GetItemRectMax().x + em() + text_size(kPanelHint, Font::kSmall).x <= right) {
    ImGui::SameLine(0, em());
    ImGui::AlignTextToFramePadding();
  }
  text(kPanelHint, colour::kMuted, Font::kSmall);
  draw_shares(checks.wall);
  if (!checks.trouble().empty()) text(shortened(checks.trouble(), 300), colour::kError, Font::kSmall);
  ImGui::Spacing();
}

}  // namespace clscope
