#include <imgui.h>
#include <imgui_stdlib.h>

#include "core/text.hpp"
#include "platform/environment.hpp"
#include "ui/panels/tabs.hpp"
#include "ui/widgets/parameter_widget.hpp"
#include "ui/widgets/theme.hpp"

namespace clscope {
namespace {

void draw_rival(Session& session, const Runner& runner) {
  const Scene* scene = session.job().scene;
  if (scene->variants.size() < 2) return;
  const std::string chosen = runner.is_racing() ? runner.race.variant() : session.rival_in(scene);
  constexpr const char* kHelp =
      "Runs a second variant beside this one, each at the pace of its own kernels. Key X";
  if (const auto picked =
          variant_row("Race against", kHelp, *scene, "none", chosen.empty() ? "none" : chosen))
    session.set_rival(*picked == "none" ? "" : *picked);
}

void draw_fault_switch(const Session& session, Runner& runner) {
  const bool is_in = session.fault != Fault::kNone;
  if (toggle(is_in ? "Remove the fault###fault" : "Inject a fault###fault", is_in, share_of_line(1),
             "Damages every frame, so that you can watch Verify catch it. Key J"))
    runner.toggle_fault();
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

void draw_tour_kinds(const Tour& tour, Presenter& presenter) {
  // In the order of TourKind.
  constexpr std::array<std::string_view, 3> kLabels{"Story", "Every variant", "Your talk"};
  const std::array<std::string, 3> helps{"The built-in talk", "Walks through every variant of every scene",
                                         presenter.talk_file.string()};
  const auto picked = toggle_rows(std::span(kLabels).first(presenter.talk_file.empty() ? 2 : 3),
                                  static_cast<std::size_t>(presenter.kind),
                                  [&](std::size_t place) { return helps.at(place); });
  if (!picked || static_cast<TourKind>(*picked) == presenter.kind) return;
  const bool was_on = tour.is_on();
  if (was_on) presenter.toggle();
  presenter.kind = static_cast<TourKind>(*picked);
  if (was_on) presenter.toggle();
}

void draw_list_of_stops(Tour& tour) {
  const auto name = [&](std::size_t place) {
    return fmt::format("{}. {}", place + 1, tour.stops()[place].title);
  };
  if (!begin_combo("##stops", name(tour.place()))) return;
  for (std::size_t place = 0; place < tour.stops().size(); ++place) {
    if (ImGui::Selectable(name(place).c_str(), place == tour.place())) tour.go_to(place);
  }
  end_combo();
}

void draw_tour_controls(Tour& tour, Presenter& presenter, const UserFiles& files) {
  heading("Tour");
  draw_tour_kinds(tour, presenter);
  const float third = share_of_line(3);
  if (toggle("Back", false, third, "Page Up")) presenter.move(-1);
  ImGui::SameLine();
  if (toggle(tour.is_on() ? "End" : "Start", tour.is_on(), third, "Key T")) presenter.toggle();
  ImGui::SameLine();
  if (toggle("Next", false, third, "Page Down")) presenter.move(1);
  if (tour.is_on()) draw_list_of_stops(tour);

  const float button = 6 * em();
  ImGui::SetNextItemWidth(-(button + ImGui::GetStyle().ItemSpacing.x));
  const bool is_entered = ImGui::InputTextWithHint("##caption", "a caption", &presenter.caption,
                                                   ImGuiInputTextFlags_EnterReturnsTrue);
  ImGui::SameLine();
  const std::string file =
      presenter.talk_file.empty() ? "a new talk in the current folder" : presenter.talk_file.string();
  if (toggle("Add to talk", false, button, fmt::format("Adds what is on screen to {}. Key A", file)) ||
      is_entered)
    presenter.add_stop(files.preset());
}

void draw_presets(UserFiles& files, std::string& preset_name) {
  heading("Presets");
  if (begin_combo("##presets", "Load, or drop one on the window")) {
    const std::vector<std::string> names = list_presets();
    if (names.empty()) text("None is saved yet", colour::kMuted);
    for (const std::string& name : names) {
      if (ImGui::Selectable(name.c_str()))
        files.open((config_folder() / "presets" / ((preset_name = name) + ".json")).string());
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

bool draw_present_tab(Session& session, Runner& runner, Tour& tour, Presenter& presenter, WindowState& window,
                      UserFiles& files, std::string& preset_name) {
  draw_rival(session, runner);
  draw_fault_switch(session, runner);
  draw_screen_switches(window);
  draw_tour_controls(tour, presenter, files);
  draw_presets(files, preset_name);
  heading("Command line");
  return toggle("Copy as command", false, share_of_line(1),
                "The command that opens the window as it is now. Ctrl+C");
}

}  // namespace clscope
