// Text over a picture. The captions of one frame never cover each other.
#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "ui/widgets/theme.hpp"

namespace clscope {
namespace {

struct Room {
  ImVec2 corner;
  ImVec2 size;

  [[nodiscard]] bool overlaps(const Room& other) const {
    return corner.x < other.corner.x + other.size.x && other.corner.x < corner.x + size.x &&
           corner.y < other.corner.y + other.size.y && other.corner.y < corner.y + size.y;
  }
};

std::vector<Room>& rooms_of_this_frame() {
  static std::vector<Room> rooms;
  static int frame = 0;
  if (std::exchange(frame, ImGui::GetFrameCount()) != ImGui::GetFrameCount()) rooms.clear();
  return rooms;
}

bool draw_pill(const std::string& words, ImVec2 at, ImVec2 anchor, ImU32 tint, Font with, bool may_move) {
  // A sign or a single letter gets a round pill.
  const ImVec2 padding{(with == Font::kSmall || words.size() == 1 ? 0.45F : 0.7F) * em(), 0.3F * em()};
  const float width = std::max(ImGui::GetWindowWidth() - 2.5F * em(), 4 * em());
  const std::string lines = wrapped(words, width, with);
  push_font(with);
  const ImVec2 needed = ImGui::CalcTextSize(lines.c_str(), nullptr, false, width);
  const ImVec2 size{std::floor(needed.x + 2 * padding.x), std::floor(needed.y + 2 * padding.y)};
  ImVec2 corner = kept_inside({at.x - anchor.x * size.x, at.y - anchor.y * size.y}, size);
  bool has_room = claim_room(corner, size);
  for (; !has_room && may_move; has_room = claim_room(corner, size))
    corner.y += std::ceil(em() / 4) * (anchor.y > 0.5F ? -1.0F : 1.0F);
  if (has_room) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    // Nothing shows through an error.
    const ImU32 ground = tint == colour::kError ? with_alpha(colour::kOverlay, 255) : colour::kOverlay;
    list.AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, ground, 0.8F * em());
    list.AddText(nullptr, 0, {corner.x + padding.x, corner.y + padding.y}, tint, lines.c_str(), nullptr,
                 width);
  }
  ImGui::PopFont();
  return has_room;
}

}  // namespace

bool claim_room(ImVec2 corner, ImVec2 size) {
  std::vector<Room>& rooms = rooms_of_this_frame();
  const Room wanted{corner, size};
  if (std::ranges::any_of(rooms, [&](const Room& taken) { return taken.overlaps(wanted); })) return false;
  rooms.push_back(wanted);
  return true;
}

ImVec2 kept_inside(ImVec2 corner, ImVec2 size) {
  const ImVec2 least = point_at(0, 0);
  const ImVec2 most = point_at(1, 1);
  return {std::floor(std::max(least.x, std::min(corner.x, most.x - size.x))),
          std::floor(std::max(least.y, std::min(corner.y, most.y - size.y)))};
}

void caption(const std::string& words, ImVec2 at, ImVec2 anchor, ImU32 tint, Font with) {
  draw_pill(words, at, anchor, tint, with, true);
}

void caption_if_room(const std::string& words, ImVec2 at, ImVec2 anchor, ImU32 tint, Font with) {
  if (!draw_pill(words, at, anchor, tint, with, false) && with != Font::kSmall)
    draw_pill(words, at, anchor, tint, Font::kSmall, false);
}

}  // namespace clscope
