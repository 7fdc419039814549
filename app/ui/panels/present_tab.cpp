#include <imgui.h>
#include <imgui_stdlib.h>

#include "core/text.hpp"
#include "platform/environment.hpp"
#include "ui/panels/tabs.hpp"
#include "ui/widgets/parameter_widget.hpp"
#include "ui/widgets/theme.hpp"

namespace clscope {
namespace {

void draw_rival(Session& session) {
  const Scene* scene = session.job().scene;
  const std::string rival = session.rival_in(scene).empty() ? "none" : session.rival_in(scene);
  constexpr const char* kHelp =
      "Runs a second variant beside this one, and compares their kernel times. Key X";
  if (const auto picked = variant_row("Race against", kHelp, *scene, "none", rival))
    session.set_rival(*picked == "none" ? "" : *picked);
}

void draw_screen_switches(WindowState& window) {
  heading("Screen");
  const float half = share_of_line(2);
  const auto button = [&](const char* label, bool& setting, const char* help) {
    if (toggle(label, setting, half, help)) setting = !setting;
  };
  button("Full screen", window.full_screen, "Key F or F11");
  ImGui::SameLine();
  button("Large text", window.large_text, "For the back of the room. Key L");
  button("Hide the panel", window.hides_panel, "Key H brings it back");
  ImGui::SameLine();
  button("Keys", window.shows_keys, "Key ?");
}

void draw_tour_controls(Tour& tour) {
  heading("Tour");
  const float third = share_of_line(3);
  if (toggle("Back", false, third, "Page Up")) tour.move(-1);
  ImGui::SameLine();
  if (toggle(tour.is_on() ? "End" : "Start", tour.is_on(), third,
             "Walks through every variant of every scene. Key T"))
    tour.toggle();
  ImGui::SameLine();
  if (toggle("Next", false, third, "Page Down")) tour.move(1);
}

void draw_presets(UserFiles& files, std::string& preset_name) {
  heading("Presets");
  if (begin_combo("##presets", "Load, or drop one on the window")) {
    const std::vector<std::string> names = list_presets();
    if (names.empty()) text("None is saved yet", colour::kMuted);
    for (const std::string& name : names) {
      if (ImGui::Selectable(name.c_str()))
        files.open(config_folder() / "presets" / ((preset_name = name) + ".json"));
    }
    end_combo();
  }
  const float button = 4.2F * em();
  ImGui::SetNextItemWidth(-2 * (button + ImGui::GetStyle().ItemSpacing.x));
  ImGui::InputTextWithHint("##name", "a name, or a path", &preset_name);
  const std::string name(trim(preset_name));
  const std::filesystem::path file = preset_path(name);
  std::error_code absent;
  const bool exists = !name.empty() && std::filesystem::exists(file, absent);
  ImGui::SameLine();
  ImGui::BeginDisabled(name.empty());
  if (toggle(exists ? "Replace###save" : "Save###save", false, button, file.string())) files.save(file);
  ImGui::EndDisabled();
  ImGui::SameLine();
  ImGui::BeginDisabled(!exists);
  if (toggle("Load", false, button)) files.load(file);
  ImGui::EndDisabled();
}

}  // namespace

bool draw_present_tab(Session& session, Tour& tour, WindowState& window, UserFiles& files,
                      std::string& preset_name) {
  draw_rival(session);
  draw_screen_switches(window);
  draw_tour_controls(tour);
  draw_presets(files, preset_name);
  heading("Command line");
  return toggle("Copy as command", false, share_of_line(1),
                "The command that opens the window as it is now. Ctrl+C");
}

}  // namespace clscope
