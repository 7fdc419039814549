#include "ui/widgets/imgui_compat.hpp"

#include <GLFW/glfw3.h>

#if IMGUI_VERSION_NUM >= 18700
#include <imgui_internal.h>
#endif

#include <cmath>
#include <vector>

// Dear ImGui makes all its cursors at start-up, and GLFW 3.3 crashes on that under a Wayland compositor that
// has no pointer. The linker sends the call here, and the window keeps the plain arrow there.
extern "C" GLFWcursor* __real_glfwCreateStandardCursor(int shape);
extern "C" GLFWcursor* __wrap_glfwCreateStandardCursor(int shape) {
  const std::string_view build = glfwGetVersionString();
  return build.starts_with("3.3") && build.find("Wayland") != std::string_view::npos
             ? nullptr
             : __real_glfwCreateStandardCursor(shape);
}

namespace clscope::imgui_compat {
namespace {

void add_fonts(std::span<const Face> faces, float scale) {
  for (const Face& face : faces) {
    if (face.file.empty()) {
      ImFontConfig built_in;
      // Its letters are wider than those that the panel is laid out for.
      built_in.SizePixels = std::round(face.size * scale * 13 / 16);
      ImGui::GetIO().Fonts->AddFontDefault(&built_in);
      continue;
    }
    const float size = std::round(face.size * scale);
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    // Only small glyphs gain from it, and large ones would fill the texture.
    config.OversampleH = size < 40 ? 2 : 1;
    for (const std::string_view file : {face.file, face.spare}) {
      if (file.empty()) continue;
      ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(file.data()),
                                                 static_cast<int>(file.size()), size, &config, face.ranges);
      config.MergeMode = true;
    }
  }
}

}  // namespace

#if IMGUI_VERSION_NUM >= 18700
bool has_queued_input() { return !ImGui::GetCurrentContext()->InputEventsQueue.empty(); }
void end_frame_of_input() {
  // A frame takes no more from the queue once a key changes a second time.
  for (const bool is_down : {true, false}) ImGui::GetIO().AddKeyEvent(ImGuiKey_Pause, is_down);
}
bool is_escape_pressed() { return ImGui::IsKeyPressed(ImGuiKey_Escape); }
#else
bool has_queued_input() { return false; }
void end_frame_of_input() {}
bool is_escape_pressed() { return ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape)); }
#endif

#if IMGUI_VERSION_NUM >= 19200
// Glyphs are made on demand, at any size.
void set_fonts(std::span<const Face> faces, float scale, float units_per_pixel) {
  if (ImGui::GetIO().Fonts->Fonts.empty()) add_fonts(faces, 1);
  ImGui::GetStyle().FontSizeBase = ImGui::GetIO().Fonts->Fonts[0]->LegacySize;
  ImGui::GetStyle().FontScaleMain = scale * units_per_pixel;
}
bool has_drawn_missing_glyph() { return false; }
void push_font(ImFont* font) { ImGui::PushFont(font, font->LegacySize); }
float height_of(const ImFont* font) { return font->LegacySize * ImGui::GetStyle().FontScaleMain; }
#else
void set_fonts(std::span<const Face> faces, float scale, float units_per_pixel) {
  ImGui::GetIO().Fonts->Clear();
  ImGui::GetIO().Fonts->Flags |= ImFontAtlasFlags_NoPowerOfTwoHeight;
  add_fonts(faces, scale);
  ImGui::GetIO().FontGlobalScale = units_per_pixel;
  // The first call makes the back end's objects. Making them all again would leave its buffers empty.
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplOpenGL3_DestroyFontsTexture();
  ImGui_ImplOpenGL3_CreateFontsTexture();
}
bool has_drawn_missing_glyph() {
  const ImDrawData* data = ImGui::GetDrawData();
  if (data == nullptr) return false;
  // Dear ImGui does not say so, but it draws a font's fallback glyph, whose corner in the texture tells.
  std::vector<ImVec2> corners;
  for (const ImFont* font : ImGui::GetIO().Fonts->Fonts) {
    if (font->FallbackChar != '?') corners.emplace_back(font->FallbackGlyph->U0, font->FallbackGlyph->V0);
  }
  for (int list = 0; list < data->CmdListsCount; ++list) {
    for (const ImDrawVert& vertex : data->CmdLists[list]->VtxBuffer) {
      for (const ImVec2& corner : corners) {
        if (vertex.uv.x == corner.x && vertex.uv.y == corner.y) return true;
      }
    }
  }
  return false;
}
void push_font(ImFont* font) { ImGui::PushFont(font); }
float height_of(const ImFont* font) { return font->FontSize * ImGui::GetIO().FontGlobalScale; }
#endif

void draw_polyline(ImDrawList& list, std::span<const ImVec2> points, ImU32 tint, float thickness) {
#if IMGUI_VERSION_NUM >= 19280
  list.AddPolyline(points.data(), static_cast<int>(points.size()), tint, thickness);
#else
  list.AddPolyline(points.data(), static_cast<int>(points.size()), tint, 0, thickness);
#endif
}

}  // namespace clscope::imgui_compat
