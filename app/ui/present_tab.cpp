#include "ui/present_tab.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include "core/text.hpp"
#include "ui/folders.hpp"
#include "ui/parameter_widget.hpp"
#include "ui/theme.hpp"

namespace clscope {
namespace {

void draw_rival(Session& session) {
  const Scene* scene = session.job().scene;
  const std::string rival = session.race.rival_in(scene);
  row_label("race against", "Runs a second variant beside this one, and compares their kernel times. Key X");
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (!ImGui::BeginCombo("##rival", rival.empty() ? "none" : rival.c_str(), ImGuiComboFlags_HeightLarge))
    return;
  if (ImGui::Selectable("none", rival.empty())) session.set_rival("");
  for (const Variant& variant : scene->variants) {
    const std::string name(variant.name);
    if (ImGui::Selectable(name.c_str(), name == rival)) session.set_rival(name);
    tooltip(variant.help);
  }
  end_combo();
}

void draw_screen_switches(Session& session) {
  heading("Screen");
  const float half = share_of_line(2);
  const auto button = [&](const char* label, bool& setting, const char* help) {
    if (toggle(label, setting, half)) setting = !setting;
    tooltip(help);
  };
  button("Full screen", session.window.full_screen, "Key F or F11");
  ImGui::SameLine();
  button("Large text", session.window.large_text, "For the back of the room. Key L");
  button("Hide the panel", session.window.hides_panel, "Key H brings it back");
  ImGui::SameLine();
  button("Keys", session.shows_keys, "Key ?");
}

void draw_tour_controls(Session& session) {
  heading("Tour");
  const float third = share_of_line(3);
  if (toggle("Back", false, third)) session.move_tour(-1);
  tooltip("Page Up");
  ImGui::SameLine();
  if (toggle(session.tour ? "End" : "Start", session.tour.has_value(), third)) session.toggle_tour();
  tooltip("Walks through every variant of every scene. Key T");
  ImGui::SameLine();
  if (toggle("Next", false, third)) session.move_tour(1);
  tooltip("Page Down");
}

}  // namespace

void PresentTab::draw_presets(Session& session) {
  heading("Presets");
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (ImGui::BeginCombo("##presets", "Load, or drop one on the window", ImGuiComboFlags_HeightLarge)) {
    const std::vector<std::string> names = list_presets();
    if (names.empty()) text("None is saved yet", colour::kMuted);
    for (const std::string& name : names) {
      if (ImGui::Selectable(name.c_str())) session.open(presets_folder() / ((preset_name_ = name) + ".json"));
    }
    end_combo();
  }
  const float button = 4.2F * em();
  ImGui::SetNextItemWidth(-2 * (button + ImGui::GetStyle().ItemSpacing.x));
  ImGui::InputTextWithHint("##name", "a name, or a path", &preset_name_);
  const std::string name(trim(preset_name_));
  const std::filesystem::path file = preset_path(name);
  std::error_code absent;
  const bool exists = !name.empty() && std::filesystem::exists(file, absent);
  ImGui::SameLine();
  ImGui::BeginDisabled(name.empty());
  if (toggle(exists ? "Replace###save" : "Save###save", false, button)) session.save_preset(file);
  tooltip(file.string());
  ImGui::EndDisabled();
  ImGui::SameLine();
  ImGui::BeginDisabled(!exists);
  if (toggle("Load", false, button)) session.load_preset(file);
  ImGui::EndDisabled();
}

void PresentTab::draw(Session& session) {
  draw_rival(session);
  draw_screen_switches(session);
  draw_tour_controls(session);
  draw_presets(session);
  heading("Command line");
  if (toggle("Copy as command", false, share_of_line(1))) session.copy_command();
  tooltip("The command that opens the window as it is now. Ctrl+C");
}

}  // namespace clscope
