#include "ui/stress/canvas.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "ui/widgets/imgui_compat.hpp"
#include "ui/widgets/theme.hpp"

namespace clscope::stress_view {
namespace {

constexpr std::array<float, 5> kTypeSizes{16, 19, 20, 38, 150};
/// Below this, text would be too small to read, so a small window has fewer units instead.
constexpr float kLeastScale = 0.8F;
constexpr float kLargeTextScale = 1.35F;
constexpr float kMostShrinking = 0.75F;

void load_faces(float scale) {
  static constexpr std::array<ImWchar, 5> kLatin{0x20, 0x17F, 0x2010, 0x2027, 0};
  static constexpr std::array<ImWchar, 5> kFigures{0x20, 0x7E, 0xB0, 0xB0, 0};
  static constexpr std::array<ImWchar, 5> kCapitals{' ', ' ', 'A', 'U', 0};
  const std::array<imgui_compat::Face, kTypeSizes.size()> faces{
      {{font_file("fonts/regular"), kTypeSizes[0], kLatin.data()},
       {font_file("fonts/regular"), kTypeSizes[1], kLatin.data()},
       {font_file("fonts/bold"), kTypeSizes[2], kLatin.data()},
       {font_file("fonts/bold"), kTypeSizes[3], kFigures.data()},
       {font_file("fonts/bold"), kTypeSizes[4], kCapitals.data()}}};
  imgui_compat::set_fonts(faces, scale, 1);
}

ImFont* face_of(Type type) { return ImGui::GetIO().Fonts->Fonts[static_cast<int>(type)]; }

float width_in_pixels(const std::string& words, Type type, float size) {
  return face_of(type)->CalcTextSizeA(size, FLT_MAX, 0, words.c_str()).x;
}

void drop_last_letter(std::string& words) {
  while (words.size() > 1 && (words.back() & 0xC0) == 0x80) words.pop_back();
  words.pop_back();
}

ImDrawList& backdrop() { return *ImGui::GetBackgroundDrawList(); }

}  // namespace

Area Area::inset(float across, float down) const {
  return {left + across, top + down, std::max(width - 2 * across, 0.0F), std::max(height - 2 * down, 0.0F)};
}

Area Area::cut_top(float size, float gap) {
  const Area strip{left, top, width, std::min(size, height)};
  const float taken = std::min(size + gap, height);
  top += taken;
  height -= taken;
  return strip;
}

Area Area::cut_bottom(float size, float gap) {
  const Area strip{left, bottom() - std::min(size, height), width, std::min(size, height)};
  height -= std::min(size + gap, height);
  return strip;
}

Area Area::cut_left(float size, float gap) {
  const Area strip{left, top, std::min(size, width), height};
  const float taken = std::min(size + gap, width);
  left += taken;
  width -= taken;
  return strip;
}

Area Area::cut_right(float size, float gap) {
  const Area strip{right() - std::min(size, width), top, std::min(size, width), height};
  width -= std::min(size + gap, width);
  return strip;
}

Area Area::cell(int place, int columns, int rows, float gap) const {
  const ImVec2 step{(width + gap) / static_cast<float>(columns), (height + gap) / static_cast<float>(rows)};
  const int row = place / columns;
  return {left + step.x * static_cast<float>(place % columns), top + step.y * static_cast<float>(row),
          std::max(step.x - gap, 0.0F), std::max(step.y - gap, 0.0F)};
}

void Canvas::fit(Extent pixels, bool large_text) {
  const ImVec2 size{static_cast<float>(pixels.x), static_cast<float>(pixels.y)};
  // The scale moves in steps, so that dragging the window's edge seldom makes new fonts.
  const float fitting = std::max(std::floor(10 * std::min(size.x / 1280, size.y / 720)) / 10, kLeastScale);
  const float scale = fitting * (large_text ? kLargeTextScale : 1);
  if (std::exchange(scale_, scale) != scale) load_faces(scale);
  whole_ = {0, 0, size.x / scale, size.y / scale};
  ImGui::GetIO().DisplaySize = size;
  ImGui::GetIO().DisplayFramebufferScale = {1, 1};
  ImGui_ImplOpenGL3_NewFrame();
}

void Canvas::fill(const Area& area, ImU32 tint, float rounding) const {
  const ImVec2 corner{std::round(area.left * scale_), std::round(area.top * scale_)};
  const ImVec2 end{std::max(std::round(area.right() * scale_), corner.x + 1),
                   std::max(std::round(area.bottom() * scale_), corner.y + 1)};
  backdrop().AddRectFilled(corner, end, tint, rounding * scale_);
}

void Canvas::line(std::span<const ImVec2> points, ImU32 tint, float thickness) const {
  std::vector<ImVec2> pixels;
  for (const ImVec2& point : points) pixels.push_back(to_pixels(point));
  imgui_compat::draw_polyline(backdrop(), pixels, tint, thickness * scale_);
}

void Canvas::shade_under(std::span<const ImVec2> points, const Area& plot, ImU32 tint) const {
  ImDrawList& list = backdrop();
  const auto add = [&](float x, float y) {
    const auto alpha = static_cast<ImU32>(6 + 84 * (plot.bottom() - y) / plot.height);
    list.PrimVtx(to_pixels({x, y}), ImGui::GetFontTexUvWhitePixel(), with_alpha(tint, alpha));
  };
  for (std::size_t next = 1; next < points.size(); ++next) {
    const ImVec2 from = points[next - 1];
    const ImVec2 to = points[next];
    list.PrimReserve(6, 6);
    for (const ImVec2 corner :
         {from, to, {to.x, plot.bottom()}, from, {to.x, plot.bottom()}, {from.x, plot.bottom()}})
      add(corner.x, corner.y);
  }
}

void Canvas::picture(unsigned texture, Extent size, const Area& area, float rounding) const {
  const float excess = static_cast<float>(size.x) * area.height / (static_cast<float>(size.y) * area.width);
  const ImVec2 margin{std::max(1 - 1 / excess, 0.0F) / 2, std::max(1 - excess, 0.0F) / 2};
  // Dear ImGui's name for a texture is a pointer in some versions, and a number in others.
  backdrop().AddImageRounded(std::bit_cast<ImTextureID>(std::uintptr_t{texture}),
                             to_pixels({area.left, area.top}), to_pixels({area.right(), area.bottom()}),
                             margin, {1 - margin.x, 1 - margin.y}, IM_COL32_WHITE, rounding * scale_);
}

void Canvas::dot(ImVec2 centre, float radius, ImU32 tint) const {
  backdrop().AddCircleFilled(to_pixels(centre), radius * scale_, tint);
}

void Canvas::write(std::string words, const Area& area, Type type, ImU32 tint, Align align) const {
  std::ranges::replace(words, '\n', ' ');
  const float room = area.width * scale_ + 0.5F;
  float size = std::min(imgui_compat::height_of(face_of(type)), area.height * scale_);
  if (size < 1 || words.empty()) return;
  size *= std::clamp(0.999F * room / width_in_pixels(words, type, size),
                     type == Type::kVerdict ? 0.1F : kMostShrinking, 1.0F);
  if (width_in_pixels(words, type, size) > room) {
    while (!words.empty() && width_in_pixels(words + "...", type, size) > room) drop_last_letter(words);
    if (!words.empty()) words += "...";
  }
  const float spare = room - width_in_pixels(words, type, size);
  const ImVec2 corner{area.left * scale_ + spare * static_cast<float>(align) / 2,
                      (area.top + area.height / 2) * scale_ - size / 2};
  backdrop().AddText(face_of(type), size, {std::floor(corner.x), std::round(corner.y)}, tint, words.c_str());
}

float Canvas::width_of(const std::string& words, Type type) const {
  return width_in_pixels(words, type, imgui_compat::height_of(face_of(type))) / scale_ + 1;
}

}  // namespace clscope::stress_view
