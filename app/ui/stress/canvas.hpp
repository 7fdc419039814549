#pragma once

#include <imgui.h>

#include <span>
#include <string>

#include "core/extent.hpp"

namespace clscope::stress_view {

/// A rectangle in the canvas's units. The screen is laid out by cutting pieces off one, so none overlap.
struct Area {
  float left = 0;
  float top = 0;
  float width = 0;
  float height = 0;

  [[nodiscard]] float right() const { return left + width; }
  [[nodiscard]] float bottom() const { return top + height; }
  [[nodiscard]] Area inset(float across, float down) const;
  /// Each returns a strip of at most `size`, and removes that and `gap` from this area.
  Area cut_top(float size, float gap = 0);
  Area cut_bottom(float size, float gap = 0);
  Area cut_left(float size, float gap = 0);
  Area cut_right(float size, float gap = 0);
  /// One of `columns` by `rows` equal cells, counted along the rows.
  [[nodiscard]] Area cell(int place, int columns, int rows, float gap) const;
};

/// In the order in which they are loaded. kVerdict has only capital letters.
enum class Type { kSmall, kBody, kBold, kFigure, kVerdict };
enum class Align { kLeft, kCentre, kRight };

/// Draws behind Dear ImGui's windows, in units that grow with the window: 1280x720 of them fill it, or fewer
/// with large text. It replaces the fonts of the current context.
class Canvas {
 public:
  /// Call it before ImGui::NewFrame.
  void fit(Extent pixels, bool large_text);
  [[nodiscard]] Area whole() const { return whole_; }

  void fill(const Area& area, ImU32 tint, float rounding = 0) const;
  void line(std::span<const ImVec2> points, ImU32 tint, float thickness) const;
  /// Tints what lies between a line and the bottom of `plot`, more strongly the higher it is.
  void shade_under(std::span<const ImVec2> points, const Area& plot, ImU32 tint) const;
  /// Fills the area with the middle of a texture, whose top row is first.
  void picture(unsigned texture, Extent size, const Area& area, float rounding) const;
  void dot(ImVec2 centre, float radius, ImU32 tint) const;
  /// One line, which never leaves `area`: it shrinks a little if it must, and is then cut short.
  void write(std::string words, const Area& area, Type type, ImU32 tint, Align align = Align::kLeft) const;
  [[nodiscard]] float width_of(const std::string& words, Type type) const;

 private:
  [[nodiscard]] ImVec2 to_pixels(ImVec2 point) const { return {point.x * scale_, point.y * scale_}; }

  float scale_ = 0;
  Area whole_;
};

}  // namespace clscope::stress_view
