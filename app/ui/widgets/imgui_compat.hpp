#pragma once

// All that differs between Dear ImGui 1.86 and 1.92, and between GLFW 3.3 and 3.5, is behind this header.

#include <imgui.h>

#include <span>
#include <string_view>

#if __has_include(<backends/imgui_impl_glfw.h>)
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#else
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#endif

namespace clscope::imgui_compat {

/// Whether Dear ImGui keeps keys in a queue. If not, it misses one pressed and released within a frame.
constexpr bool kQueuesKeys = IMGUI_VERSION_NUM >= 18700;
/// Whether input waits in that queue for another frame.
bool has_queued_input();
/// Makes the input that is queued from now on wait for a later frame.
void end_frame_of_input();
bool is_escape_pressed();

struct Face {
  std::string_view file;  ///< Its bytes, which must outlive the context.
  float size;
  const ImWchar* ranges;
  std::string_view spare;  ///< Another file, for the glyphs that the first lacks.
};

/// Between frames. The faces are the same each time; their glyphs are made `scale` times as large, in pixels.
void set_fonts(std::span<const Face> faces, float scale, float units_per_pixel);
/// Between frames: whether the last one drew a character that is outside the faces' ranges, or in no file.
bool has_drawn_missing_glyph();
void push_font(ImFont* font);
/// In Dear ImGui's units.
float height_of(const ImFont* font);

void draw_polyline(ImDrawList& list, std::span<const ImVec2> points, ImU32 tint, float thickness);

}  // namespace clscope::imgui_compat
