#include "ui/checks/wall_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "ui/checks/cells.hpp"
#include "ui/checks/checks_panel.hpp"
#include "ui/checks/open_tile.hpp"
#include "ui/text/positions.hpp"

namespace clscope {
namespace {

constexpr Seconds kGlowTime{0.9};

bool is_under_mouse(ImVec2 least, ImVec2 most) {
  return ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(least, most);
}

void draw_group_heading(const CheckWall& wall, const TileGroup& group, ImVec2 at, float room) {
  std::size_t checks = 0;
  std::size_t failed = 0;
  for (const Tile& tile : group.tiles) {
    checks += tile.cells.size();
    for (const Tile::Cell& cell : tile.cells) failed += is_failing(wall.standing(cell.result)) ? 1 : 0;
  }
  const float used = draw_shortened(group.name, at, room, colour::kText, Font::kBold) + 0.5F * em();
  const std::string aside = failed > 0 ? fmt::format("{} failed", failed)
                                       : fmt::format("{} check{}", checks, checks == 1 ? "" : "s");
  for (const std::string& words : {aside, failed > 0 ? fmt::format("{} ×", failed) : ""}) {
    if (used + text_size(words, Font::kSmall).x > room) continue;
    return draw_text(words, {at.x + used, at.y + em()}, {0, 1}, failed > 0 ? colour::kError : colour::kMuted);
  }
}

/// Names the tile, and says how its checks stand. Of many, it lists the failures and the one under the mouse.
void describe_tile(const CheckWall& wall, const TileGroup& group, const Tile& tile,
                   std::optional<std::size_t> hovered) {
  constexpr std::size_t kMostLines = 12;
  ImGui::BeginTooltip();
  unwrapped_text(group.name + " / " + tile.name, colour::kText, Font::kBold);
  std::size_t lines = 0;
  for (const Tile::Cell& cell : tile.cells) {
    const Standing standing = wall.standing(cell.result);
    const bool is_listed = tile.cells.size() <= kMostLines || (is_failing(standing) && lines < kMostLines);
    if (!is_listed && cell.result != hovered) continue;
    ++lines;
    const Result& result = wall.results()[cell.result];
    const std::string error =
        result.outcome && result.outcome->wrong > 0
            ? fmt::format("{} of {} results wrong", result.outcome->wrong, result.outcome->checked)
            : describe_worst_error(result);
    marked_text({standing, share_of_limit(result)},
                fmt::format("{}{}{}{}{}", cell.type, cell.type.empty() ? "" : ": ", name_of(standing),
                            error.empty() ? "" : ", ", error),
                cell.result == hovered ? colour::kText : colour::kMuted, Font::kSmall);
  }
  if (lines < tile.cells.size())
    unwrapped_text(fmt::format("and {} more", tile.cells.size() - lines), colour::kMuted, Font::kSmall);
  ImGui::EndTooltip();
}

}  // namespace

void WallView::draw(float left, bool has_panel, bool needs_names) {
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  const ImVec2 size{display.x - left, display.y};
  now_ = Clock::now();
  begin_fixed_window("wall", {left, 0}, size, colour::kBackdrop);
  if (!has_panel) draw_checks_banner(checks_);
  const bool was_open = checks_.wall.opened.has_value();
  // The scroll bar lies in the margin, so that the tiles' room does not depend on whether there is one.
  ImGui::BeginChild("tiles", {std::max(share_of_line(1), 1.0F) + ImGui::GetStyle().ScrollbarSize, 0});
  draw_tiles(needs_names);
  draw_captions(has_panel);
  if (was_open) {
    ImGui::GetWindowDrawList()->AddRectFilled({left, 0}, display, with_alpha(colour::kBackdrop, 200));
    if (ImGui::IsWindowHovered() && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) checks_.wall.close();
  }
  ImGui::EndChild();
  ImGui::End();
  // In a narrow window, the open tile covers the panel too.
  const float start = size.x < 30 * em() ? 0 : left;
  if (checks_.wall.opened)
    draw_open_tile(checks_.wall, messages_, {start, 0}, {display.x - start, display.y});
}

void WallView::draw_tiles(bool needs_names) {
  const std::vector<TileGroup>& groups = checks_.wall.groups();
  WallRoom room{.width = static_cast<int>(ImGui::GetWindowWidth() - ImGui::GetStyle().ScrollbarSize),
                .height = static_cast<int>(ImGui::GetWindowHeight()),
                .em = static_cast<int>(em()),
                .needs_names = needs_names};
  for (const TileGroup& group : groups) room.tiles.push_back(static_cast<int>(group.tiles.size()));
  if (std::exchange(room_, room) != room) layout_ = lay_out_wall(room);

  const ImVec2 origin = ImGui::GetCursorScreenPos();
  const auto point = [&](int x, int y) {
    // A tile's outline lies one pixel outside it.
    return ImVec2(origin.x + static_cast<float>(x + 1), origin.y + static_cast<float>(y));
  };
  const int gap = std::clamp(layout_.tile_height / 7, 2, std::max(room.em / 3, 2));
  for (auto block = layout_.blocks.begin(); const TileGroup& group : groups) {
    draw_group_heading(checks_.wall, group, point(block->x, block->y),
                       static_cast<float>(block->across * layout_.tile_width));
    for (int place = 0; const Tile& tile : group.tiles) {
      const int x = block->x + place % block->across * layout_.tile_width;
      const int y = block->y + layout_.heading_height + place / block->across * layout_.tile_height;
      draw_tile(group, tile, point(x, y), point(x + layout_.tile_width - gap, y + layout_.tile_height - gap));
      ++place;
    }
    ++block;
  }
  ImGui::Dummy({1, static_cast<float>(layout_.height)});
}

void WallView::draw_tile(const TileGroup& group, const Tile& tile, ImVec2 least, ImVec2 most) {
  if (!ImGui::IsRectVisible(least, most)) return;
  CheckWall& wall = checks_.wall;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const Standing worst = wall.worst_in(tile);
  const float rounding = layout_.has_names ? ImGui::GetStyle().FrameRounding : std::floor(em() / 7);
  std::optional<std::size_t> hovered;
  if (layout_.has_names) {
    const float margin = std::floor((most.y - least.y) / 10);
    const bool is_dim = worst == Standing::kNotReached || worst == Standing::kUnsupported;
    list.AddRectFilled(least, most,
                       is_failing(worst) ? blend(kCardColour, tint_of(worst), 0.18F) : kCardColour, rounding);
    draw_shortened(tile.name, {least.x + margin + 1, least.y + margin - 1}, most.x - least.x - 2 * margin - 1,
                   is_dim ? colour::kMuted : colour::kText, Font::kSmall);
    hovered = draw_cells(tile, {least.x + margin, std::floor(least.y + 1.5F * margin + 0.85F * em())},
                         {most.x - margin, most.y - margin});
  } else {
    hovered = draw_cells(tile, least, most);
  }
  const auto outline = [&](ImU32 tint) {
    list.AddRect({least.x - 1, least.y - 1}, {most.x + 1, most.y + 1}, tint, rounding);
  };
  if (is_failing(worst) && (layout_.has_names || tile.cells.size() > 1)) outline(tint_of(worst));
  if (wall.opened || !is_under_mouse({least.x - 1, least.y - 1}, {most.x + 1, most.y + 1})) return;
  outline(colour::kText);
  describe_tile(wall, group, tile, hovered);
  // A small cell is hard to hit, so a failing tile opens at a failure unless the click is on one.
  if (hovered && is_failing(worst) && !layout_.has_names && !is_failing(wall.standing(*hovered)))
    hovered.reset();
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) wall.open(group, tile, hovered);
}

std::optional<std::size_t> WallView::draw_cells(const Tile& tile, ImVec2 least, ImVec2 most) {
  const CheckWall& wall = checks_.wall;
  const ImVec2 size{most.x - least.x, most.y - least.y};
  const std::vector<int> rows = rows_of_cells(static_cast<int>(tile.cells.size()), size.x, size.y);
  const float gap = size.y >= 4 * static_cast<float>(rows.size()) ? 1 : 0;
  const auto edge = [&](float start, float length, int part, auto parts) {
    return start + std::round((length + gap) * static_cast<float>(part) / static_cast<float>(parts));
  };
  std::optional<std::size_t> hovered;
  auto cell = tile.cells.begin();
  for (int row = 0; row < std::ssize(rows); ++row) {
    for (int column = 0; column < rows[row]; ++column, ++cell) {
      const ImVec2 start{edge(least.x, size.x, column, rows[row]), edge(least.y, size.y, row, rows.size())};
      const ImVec2 end{edge(least.x, size.x, column + 1, rows[row]),
                       edge(least.y, size.y, row + 1, rows.size())};
      draw_cell(start, {end.x - gap, end.y - gap},
                {wall.standing(cell->result), share_of_limit(wall.results()[cell->result]),
                 layout_.has_names && tile.cells.size() <= 3 ? std::string_view(cell->type) : "",
                 glow_of(cell->result)});
      if (ImGui::IsMouseHoveringRect(start, end)) hovered = cell->result;
    }
  }
  return hovered;
}

float WallView::glow_of(std::size_t check) const {
  if (checks_.wall.standing(check) == Standing::kUnsupported) return 0;
  const double left = 1 - (now_ - checks_.wall.changed_at(check)) / kGlowTime;
  return left <= 0 ? 0 : static_cast<float>(animates_ ? 0.8 * left * left : 0.4);
}

void WallView::draw_captions(bool has_panel) {
  const CheckWall& wall = checks_.wall;
  if (wall.groups().empty()) {
    caption(!wall.results().empty() ? "Nothing matches the filter"
            : checks_.is_running()  ? "Starting the checks"
                                    : "No check has run",
            point_at(0.5, 0.5), {0.5F, 0.5F}, colour::kMuted, Font::kLead);
  }
  if (std::exchange(notice_, messages_.notice) != messages_.notice) since_notice_ = {};
  if (has_panel) return;
  if (!messages_.error.empty()) {
    caption(shortened(messages_.error, 300), point_at(0.5, 1), {0.5F, 1}, colour::kError);
  } else if (!notice_.empty() && since_notice_.elapsed() < kNoticeLife) {
    caption(notice_, point_at(0.5, 1), {0.5F, 1}, colour::kAccent);
  }
}

}  // namespace clscope
