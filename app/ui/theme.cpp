#include "ui/theme.hpp"

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_opengl3.h>

#include <array>
#include <cmath>

#include "core/embedded.hpp"

namespace clscope {
namespace {

void load_fonts(float scale) {
  // Latin, Greek and Cyrillic, for file names, and some punctuation and arrows.
  static constexpr std::array<ImWchar, 9> kRanges{0x20,   0x17F,  0x370,  0x4FF, 0x2010,
                                                  0x2027, 0x2190, 0x2193, 0};
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.Clear();
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  config.OversampleH = 2;
  for (const auto& [name, size] : {std::pair{"fonts/regular", 16.0F}, std::pair{"fonts/regular", 14.0F},
                                   std::pair{"fonts/bold", 16.0F}, std::pair{"fonts/bold", 32.0F}}) {
    const std::string_view file = embedded_files().at(name);
    atlas.AddFontFromMemoryTTF(const_cast<char*>(file.data()), static_cast<int>(file.size()),
                               std::round(size * scale), &config, size < 20 ? kRanges.data() : nullptr);
  }
  ImGui_ImplOpenGL3_DestroyDeviceObjects();
  ImGui_ImplOpenGL3_CreateDeviceObjects();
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

ImFont* font(Font which) { return ImGui::GetIO().Fonts->Fonts[static_cast<int>(which)]; }

float em() { return font(Font::kBody)->FontSize * ImGui::GetIO().FontGlobalScale; }

Theme::Theme() {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Theme::~Theme() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui::DestroyContext();
}

void Theme::update(GLFWwindow* window) {
  float scale = 1;
  glfwGetWindowContentScale(window, &scale, nullptr);
  if (scale != scale_) {
    scale_ = scale;
    // X11 counts a window in pixels, and Wayland in larger units. Glyphs are always made for the pixels.
    int pixels = 1;
    int units = 1;
    glfwGetFramebufferSize(window, &pixels, nullptr);
    glfwGetWindowSize(window, &units, nullptr);
    const float units_per_pixel = static_cast<float>(units) / static_cast<float>(pixels);
    load_fonts(scale);
    ImGui::GetIO().FontGlobalScale = units_per_pixel;
    ImGui::GetStyle() = make_style(scale * units_per_pixel);
  }
  ImGui_ImplOpenGL3_NewFrame();
}

void text(std::string_view words, ImU32 in, Font with) {
  ImGui::PushFont(font(with));
  ImGui::PushStyleColor(ImGuiCol_Text, in);
  ImGui::PushTextWrapPos(0);
  ImGui::TextUnformatted(words.data(), words.data() + words.size());
  ImGui::PopTextWrapPos();
  ImGui::PopStyleColor();
  ImGui::PopFont();
}

void tooltip(std::string_view words) {
  if (!ImGui::IsItemHovered() || ImGui::IsAnyItemActive()) return;
  ImGui::SetNextWindowSize({20 * em(), 0});
  ImGui::BeginTooltip();
  text(words);
  ImGui::EndTooltip();
}

void heading(std::string_view words) {
  ImGui::Dummy({0, 0.1F * em()});
  text(words, colour::kAccent, Font::kBold);
}

bool toggle(const char* label, bool is_on, float width) {
  if (is_on) {
    ImGui::PushStyleColor(ImGuiCol_Button, colour::kSelected);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, colour::kSelected);
  }
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
  const bool pressed = ImGui::Button(label, {width, 0});
  ImGui::PopStyleVar();
  ImGui::PopStyleColor(is_on ? 2 : 0);
  return pressed;
}

void end_combo() {
  if (ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape))) ImGui::CloseCurrentPopup();
  ImGui::EndCombo();
}

float share_of_line(int count) {
  const float gaps = ImGui::GetStyle().ItemSpacing.x * static_cast<float>(count - 1);
  return (ImGui::GetContentRegionAvail().x - gaps) / static_cast<float>(count);
}

}  // namespace clscope
