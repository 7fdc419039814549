#include "ui/widgets/theme.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <vector>

#include "core/sources.hpp"
#include "report/formats.hpp"
#include "ui/widgets/imgui_compat.hpp"

namespace clscope {
namespace {

constexpr float kLargeText = 1.5F;
/// In a window narrower than this, the panel would leave the scene no room, so large text is less large.
constexpr float kNarrowWindow = 1000;
constexpr float kLargeTextIfNarrow = 1.25F;

/// Western and central European letters, common punctuation, arrows, and the mark of a missing glyph.
constexpr std::array<ImWchar, 9> kCommonGlyphs{0x20,   0x17F,  0x2010, 0x2027, 0x2190,
                                               0x2193, 0xFFFD, 0xFFFD, 0};
/// All of Latin, Greek and Cyrillic, and signs from punctuation to mathematics and shapes.
constexpr std::array<ImWchar, 13> kAllGlyphs{0x20,   0x52F,  0x1D00, 0x23FF, 0x2500, 0x27FF, 0x2A00,
                                             0x2AFF, 0xFB00, 0xFB06, 0xFFFD, 0xFFFD, 0};

void load_fonts(const ImWchar* ranges, float scale, float units_per_pixel) {
  const std::string_view regular = font_file("fonts/regular");
  const std::string_view bold = font_file("fonts/bold");
  const std::string_view code = font_file("fonts/code");
  const std::array<imgui_compat::Face, 7> faces{{{regular, 16, ranges, code},
                                                 {regular, 14, ranges, code},
                                                 {bold, 16, ranges, code},
                                                 {bold, 32, ranges, code},
                                                 {regular, 20, ranges, code},
                                                 {bold, 24, ranges, code},
                                                 {code, 14, ranges, regular}}};
  imgui_compat::set_fonts(faces, scale, units_per_pixel);
}

ImGuiStyle make_style(float scale) {
  ImGuiStyle style;
  style.WindowPadding = {14, 12};
  style.FramePadding = {8, 3};
  style.ItemSpacing = {6, 5};
  style.FrameRounding = style.GrabRounding = style.PopupRounding = style.ScrollbarRounding = 5;
  style.WindowBorderSize = 0;
  style.ScrollbarSize = 9;
  style.GrabMinSize = 9;
  style.ScaleAllSizes(scale);

  const auto paint = [&](std::initializer_list<ImGuiCol> parts, ImU32 with) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(with);
  };
  paint({ImGuiCol_Text}, colour::kText);
  paint({ImGuiCol_TextDisabled}, colour::kMuted);
  paint({ImGuiCol_WindowBg, ImGuiCol_ScrollbarBg}, colour::kPanel);
  paint({ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_PopupBg}, colour::kField);
  paint({ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered,
         ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_ScrollbarGrab},
        IM_COL32(46, 55, 81, 255));
  paint({ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_TextSelectedBg},
        colour::kSelected);
  paint({ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive}, 0);
  paint({ImGuiCol_CheckMark, ImGuiCol_PlotLines, ImGuiCol_PlotHistogram}, colour::kAccent);
  return style;
}

}  // namespace

std::string_view font_file(const char* name) {
  const auto found = embedded_files().find(name);
  return found == embedded_files().end() ? std::string_view() : found->second;
}

ImFont* font(Font which) { return ImGui::GetIO().Fonts->Fonts[static_cast<int>(which)]; }

void push_font(Font which) { imgui_compat::push_font(font(which)); }

float em() { return imgui_compat::height_of(font(Font::kBody)); }

Theme::Theme() {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Theme::~Theme() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui::DestroyContext();
}

void Theme::update(GLFWwindow* window, bool large_text) {
  float scale = 1;
  glfwGetWindowContentScale(window, &scale, nullptr);
  const ImGuiIO& io = ImGui::GetIO();
  const bool is_narrow =
      io.DisplaySize.x > 0 && io.DisplaySize.x * io.DisplayFramebufferScale.x < kNarrowWindow * scale;
  if (large_text) scale *= is_narrow ? kLargeTextIfNarrow : kLargeText;
  // Making every glyph takes long, so that waits until some text needs one of them.
  const bool needs_glyphs = !has_all_glyphs_ && imgui_compat::has_drawn_missing_glyph();
  if (scale != scale_ || needs_glyphs) {
    scale_ = scale;
    has_all_glyphs_ |= needs_glyphs;
    // X11 counts a window in pixels, and Wayland in larger units. Glyphs are always made for the pixels.
    int pixels = 1;
    int units = 1;
    glfwGetFramebufferSize(window, &pixels, nullptr);
    glfwGetWindowSize(window, &units, nullptr);
    const float units_per_pixel = static_cast<float>(units) / static_cast<float>(pixels);
    ImGui::GetStyle() = make_style(scale * units_per_pixel);
    load_fonts(has_all_glyphs_ ? kAllGlyphs.data() : kCommonGlyphs.data(), scale, units_per_pixel);
  }
  ImGui_ImplOpenGL3_NewFrame();
}

void begin_fixed_window(const char* name, ImVec2 corner, ImVec2 size, ImU32 tint) {
  ImGui::SetNextWindowPos(corner);
  ImGui::SetNextWindowSize(size);
  ImGui::PushStyleColor(ImGuiCol_WindowBg, tint);
  ImGui::Begin(name, nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PopStyleColor();
}

ImVec2 point_at(double x, double y) {
  const ImVec2 corner = ImGui::GetWindowPos();
  const ImVec2 size = ImGui::GetWindowSize();
  return {corner.x + static_cast<float>(x) * size.x, corner.y + static_cast<float>(y) * size.y};
}

ImVec2 text_size(std::string_view words, Font with) {
  push_font(with);
  const ImVec2 size = ImGui::CalcTextSize(words.data(), words.data() + words.size());
  ImGui::PopFont();
  return size;
}

void draw_text(std::string_view words, ImVec2 at, ImVec2 anchor, ImU32 tint, Font with) {
  const ImVec2 size = text_size(words, with);
  const ImVec2 corner{std::floor(at.x - anchor.x * size.x), std::floor(at.y - anchor.y * size.y)};
  ImGui::GetWindowDrawList()->AddText(font(with), imgui_compat::height_of(font(with)), corner, tint,
                                      words.data(), words.data() + words.size());
}

void draw_bar(ImVec2 corner, ImVec2 size, double share, ImU32 tint) {
  const float end = corner.x + size.x * static_cast<float>(share);
  ImGui::GetWindowDrawList()->AddRectFilled({std::min(corner.x, end), corner.y},
                                            {std::max(corner.x, end), corner.y + size.y}, tint, 0.2F * em());
}

std::string format_time(double ms) {
  return ms >= 1000 ? format_ms(ms / 1000) + " s"
         : ms < 1   ? fmt::format("{:.3f} ms", ms)
                    : format_ms(ms) + " ms";
}

void unwrapped_text(std::string_view words, ImU32 tint, Font with) {
  push_font(with);
  ImGui::PushStyleColor(ImGuiCol_Text, tint);
  ImGui::TextUnformatted(words.data(), words.data() + words.size());
  ImGui::PopStyleColor();
  ImGui::PopFont();
}

std::string wrapped(std::string_view words, float room, Font with) {
  std::string lines(words);
  if (text_size(words, with).x <= room) return lines;
  for (std::size_t start = 0, space = 0, end = 0; end < lines.size(); space = end) {
    end = std::min(lines.find_first_of(" \n", space + 1), lines.size());
    if (space > start && text_size(std::string_view(lines).substr(start, end - start), with).x > room)
      lines[space] = '\n';
    if (lines[space] == '\n') start = space + 1;
  }
  return lines;
}

void text(std::string_view words, ImU32 tint, Font with) {
  // A word that is longer than the line is still broken.
  ImGui::PushTextWrapPos(0);
  unwrapped_text(wrapped(words, share_of_line(1), with), tint, with);
  ImGui::PopTextWrapPos();
}

void named_value(std::string_view name, float x, std::string_view value) {
  text(name, colour::kMuted, Font::kSmall);
  ImGui::SameLine(x);
  text(value, colour::kText, Font::kSmall);
}

void tooltip(std::string_view words) {
  if (words.empty() || !ImGui::IsItemHovered() || ImGui::IsAnyItemActive()) return;
  const float wanted = text_size(words, Font::kBody).x + 2 * ImGui::GetStyle().WindowPadding.x + 2;
  ImGui::SetNextWindowSize({std::min({wanted, 20 * em(), 0.6F * ImGui::GetIO().DisplaySize.x}), 0});
  ImGui::BeginTooltip();
  text(words);
  ImGui::EndTooltip();
}

void heading(std::string_view words) {
  ImGui::Dummy({0, 0.1F * em()});
  text(words, colour::kAccent, Font::kBold);
}

bool toggle(const char* label, bool is_on, float width, std::string_view help) {
  if (is_on) {
    ImGui::PushStyleColor(ImGuiCol_Button, colour::kSelected);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, colour::kSelected);
  }
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
  const bool pressed = ImGui::Button(label, {width, 0});
  ImGui::PopStyleVar();
  ImGui::PopStyleColor(is_on ? 2 : 0);
  tooltip(help);
  return pressed;
}

std::optional<std::size_t> toggle_rows(std::span<const std::string_view> labels, std::size_t chosen,
                                       const std::function<std::string(std::size_t)>& describe) {
  std::vector<float> widths;
  for (const std::string_view label : labels)
    widths.push_back(ImGui::CalcTextSize(label.data(), label.data() + label.size()).x + 0.5F * em());
  const float gap = ImGui::GetStyle().ItemSpacing.x;
  std::optional<std::size_t> pressed;
  ImGui::BeginGroup();
  for (std::size_t first = 0, end = 0; first < labels.size(); first = end) {
    float left = share_of_line(1) + gap;
    do {
      left -= widths[end++] + gap;
    } while (end < labels.size() && widths[end] + gap <= left);
    for (std::size_t place = first; place < end; ++place) {
      if (place > first) ImGui::SameLine();
      // Two sketches can have one title.
      ImGui::PushID(static_cast<int>(place));
      if (toggle(std::string(labels[place]).c_str(), place == chosen,
                 widths[place] + left / static_cast<float>(end - first)))
        pressed = place;
      ImGui::PopID();
      if (describe && ImGui::IsItemHovered()) tooltip(describe(place));
    }
  }
  ImGui::EndGroup();
  return pressed;
}

bool begin_combo(const char* id, const std::string& preview, float width) {
  ImGui::SetNextItemWidth(width);
  return ImGui::BeginCombo(id, preview.c_str(), ImGuiComboFlags_HeightLarge);
}

void end_combo() {
  if (imgui_compat::is_escape_pressed()) ImGui::CloseCurrentPopup();
  ImGui::EndCombo();
}

void copy_and_print(const std::string& line) {
  ImGui::SetClipboardText(line.c_str());
  fmt::print("{}\n", line);
  std::fflush(stdout);
}

float share_of_line(int count) {
  const float gaps = ImGui::GetStyle().ItemSpacing.x * static_cast<float>(count - 1);
  return (ImGui::GetContentRegionAvail().x - gaps) / static_cast<float>(count);
}

}  // namespace clscope
