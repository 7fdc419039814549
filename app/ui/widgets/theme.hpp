#pragma once

#include <imgui.h>

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

struct GLFWwindow;

namespace clscope {

namespace colour {
constexpr ImU32 kText = IM_COL32(226, 231, 242, 255);
constexpr ImU32 kMuted = IM_COL32(143, 153, 178, 255);
constexpr ImU32 kPanel = IM_COL32(15, 18, 29, 255);
constexpr ImU32 kBackdrop = IM_COL32(10, 12, 21, 255);
constexpr ImU32 kField = IM_COL32(30, 36, 54, 255);
constexpr ImU32 kAccent = IM_COL32(72, 214, 200, 255);
constexpr ImU32 kSelected = IM_COL32(24, 104, 110, 255);
constexpr ImU32 kFill = IM_COL32(28, 72, 88, 255);
constexpr ImU32 kHover = IM_COL32(255, 255, 255, 18);
constexpr ImU32 kWarning = IM_COL32(245, 190, 105, 255);
constexpr ImU32 kError = IM_COL32(255, 130, 135, 255);
constexpr ImU32 kOverlay = IM_COL32(10, 12, 20, 215);
}  // namespace colour

constexpr ImU32 with_alpha(ImU32 tint, ImU32 alpha) {
  return (tint & ~IM_COL32_A_MASK) | alpha << IM_COL32_A_SHIFT;
}

/// Stays on screen while the panel is hidden.
constexpr const char* kPanelHint = "H shows the panel";

/// The bytes of a font such as "fonts/bold". Empty if the system that built the program did not have it.
std::string_view font_file(const char* name);

/// In the order in which they are loaded.
enum class Font { kBody, kSmall, kBold, kLarge, kLead, kTitle, kCode };
ImFont* font(Font which);
/// ImGui::PopFont ends it.
void push_font(Font which);

/// Lengths in the interface are in units of this, the body text's height, so that they scale with it.
float em();

/// Owns Dear ImGui's context, its OpenGL back end, its fonts and its style.
class Theme {
 public:
  Theme();
  ~Theme();
  Theme(const Theme&) = delete;
  Theme& operator=(const Theme&) = delete;

  /// Follows the window's content scale. Call it before each frame.
  void update(GLFWwindow* window, bool large_text);

 private:
  float scale_ = 0;
  bool has_all_glyphs_ = false;
};

/// A window that the user cannot move or resize; ImGui::End ends it.
void begin_fixed_window(const char* name, ImVec2 corner, ImVec2 size, ImU32 tint);
/// A point of the current window, from {0, 0} at its top left to {1, 1}.
ImVec2 point_at(double x, double y);
/// Text on a dark pill, wrapped to the window and kept inside it. `anchor` says which point of the pill lies
/// at `at`: {0, 0} is its top left corner. It moves up or down, so as not to cover an earlier caption.
void caption(const std::string& words, ImVec2 at, ImVec2 anchor, ImU32 tint = colour::kText,
             Font with = Font::kBody);
/// The same, but it is left out if its place is taken.
void caption_if_room(const std::string& words, ImVec2 at, ImVec2 anchor, ImU32 tint = colour::kText,
                     Font with = Font::kBody);
/// Keeps later captions of this frame off a rectangle. Returns false, and does not, if one is there already.
bool claim_room(ImVec2 corner, ImVec2 size);
/// The nearest corner to `corner` at which a rectangle lies inside the current window.
ImVec2 kept_inside(ImVec2 corner, ImVec2 size);
/// One line, placed as a caption is.
void draw_text(std::string_view words, ImVec2 at, ImVec2 anchor, ImU32 tint = colour::kMuted,
               Font with = Font::kSmall);
ImVec2 text_size(std::string_view words, Font with);
/// Fills a share of a rounded bar. With a negative width, it extends left from `corner`.
void draw_bar(ImVec2 corner, ImVec2 size, double share, ImU32 tint);
/// A duration with its unit.
std::string format_time(double ms);

/// Breaks lines at spaces, so that they fit `room`. Dear ImGui would also break them at the point of a
/// number.
std::string wrapped(std::string_view words, float room, Font with);
/// Wrapped text, never read as a format string.
void text(std::string_view words, ImU32 tint = colour::kText, Font with = Font::kBody);
/// The same without wrapping.
void unwrapped_text(std::string_view words, ImU32 tint, Font with);
/// A muted name and, at `x` on the same line, its value. Both are small.
void named_value(std::string_view name, float x, std::string_view value);
void tooltip(std::string_view words);
void heading(std::string_view words);
/// A button that shows whether it is on, with `help` as its tooltip. Returns whether it was pressed.
bool toggle(const char* label, bool is_on, float width, std::string_view help = {});
/// Such buttons, of which the one at `chosen` is on. Each line takes those that fit, and shares out what is
/// left. Returns the place of the one pressed. `describe` gives a tooltip.
std::optional<std::size_t> toggle_rows(std::span<const std::string_view> labels, std::size_t chosen,
                                       const std::function<std::string(std::size_t)>& describe = {});
/// Starts a drop-down list, and returns whether it is open. If so, end_combo() ends it, and lets Esc close
/// it.
bool begin_combo(const char* id, const std::string& preview, float width = -FLT_MIN);
void end_combo();
/// Puts a line on the clipboard. It is printed too, because X11 loses the clipboard when the window closes.
void copy_and_print(const std::string& line);
/// The width of each of `count` items that share the rest of the line.
float share_of_line(int count);

}  // namespace clscope
