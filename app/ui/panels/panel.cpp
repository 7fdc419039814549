#include "ui/panels/panel.hpp"

#include <imgui.h>

#include <algorithm>
#include <cmath>

#include "report/formats.hpp"
#include "ui/checks/checks_panel.hpp"
#include "ui/panels/tabs.hpp"
#include "ui/text/positions.hpp"
#include "ui/widgets/chart.hpp"
#include "ui/widgets/parameter_widget.hpp"
#include "ui/widgets/theme.hpp"

namespace clscope {
namespace {

/// With more sketches than this, they share one list instead of having a button each.
constexpr std::ptrdiff_t kMostSketchButtons = 3;

// A place is one of the session's jobs, or the one after them for the driver checks.

std::string_view title_of_place(const Application& app, std::size_t place) {
  const auto& jobs = app.session.jobs();
  return place < jobs.size() ? jobs[place].scene->title : "Features";
}

std::string describe_place(const Application& app, std::size_t place) {
  const auto& jobs = app.session.jobs();
  std::string help(place < jobs.size() ? jobs[place].scene->summary : kFeaturesSummary);
  for (std::size_t key = 0; key < 9; ++key) {
    if (app.place_of_key(key) == place) help += fmt::format(". Key {}", key + 1);
  }
  return help;
}

void draw_sketch_list(Application& app, const std::vector<std::size_t>& places) {
  const std::size_t selected = app.selected();
  const bool is_on = std::ranges::count(places, selected) > 0;
  ImGui::PushStyleColor(ImGuiCol_FrameBg, is_on ? colour::kSelected : colour::kField);
  const bool is_open = begin_combo("##sketches", is_on ? std::string(title_of_place(app, selected))
                                                       : fmt::format("{} sketches", places.size()));
  ImGui::PopStyleColor();
  if (!is_open) return;
  for (const std::size_t place : places) {
    ImGui::PushID(static_cast<int>(place));
    if (ImGui::Selectable(std::string(title_of_place(app, place)).c_str(), place == selected))
      app.select(place);
    tooltip(describe_place(app, place));
    ImGui::PopID();
  }
  end_combo();
}

void draw_scene_buttons(Application& app) {
  const auto& jobs = app.session.jobs();
  const bool lists_sketches = std::ranges::count_if(jobs, [](const Job& job) {
                                return static_cast<bool>(job.scene->sketch);
                              }) > kMostSketchButtons;
  std::vector<std::size_t> buttons;
  std::vector<std::size_t> listed;
  for (std::size_t place = 0; place <= jobs.size(); ++place)
    (lists_sketches && place < jobs.size() && jobs[place].scene->sketch ? listed : buttons).push_back(place);
  std::vector<std::string_view> titles(buttons.size());
  std::ranges::transform(buttons, titles.begin(),
                         [&](std::size_t place) { return title_of_place(app, place); });

  push_font(Font::kBold);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {ImGui::GetStyle().FramePadding.x, 0.3F * em()});
  if (const auto pressed =
          toggle_rows(titles, std::ranges::find(buttons, app.selected()) - buttons.begin(),
                      [&](std::size_t button) { return describe_place(app, buttons[button]); }))
    app.select(buttons[*pressed]);
  if (lists_sketches) draw_sketch_list(app, listed);
  ImGui::PopStyleVar();
  ImGui::PopFont();
}

/// One column of the table of times: a head, and a figure under it.
void draw_figure(std::string_view head, const std::string& figure, Font with, float x,
                 std::string_view help) {
  // In a narrow window the figures wrap instead of overprinting.
  if (ImGui::GetWindowWidth() > 17 * em()) ImGui::SameLine(std::max(x, 0.01F));
  ImGui::BeginGroup();
  unwrapped_text(head, colour::kMuted, Font::kSmall);
  // Small figures stand on the same line as large ones.
  const float drop = std::floor(em() - text_size(figure, with).y);
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y + drop);
  unwrapped_text(figure, colour::kText, with);
  ImGui::EndGroup();
  tooltip(help);
}

void draw_kernel_rate(const Cost& cost, double kernel_ms, float x) {
  if (kernel_ms <= 0 || (cost.bytes <= 0 && cost.operations <= 0)) return;
  const auto billions = [&](double count) { return format_ms(count / kernel_ms * 1e-6); };
  const bool is_arithmetic = cost.operations > 4 * cost.bytes;
  draw_figure(is_arithmetic ? "GFLOP/s" : "GB/s", billions(is_arithmetic ? cost.operations : cost.bytes),
              Font::kBold, x,
              fmt::format("The {} over their time{}",
                          is_arithmetic ? "arithmetic that the kernels must do"
                                        : "bytes that the kernels must read and write",
                          cost.interactions > 0
                              ? fmt::format(": {} billion interactions a second", billions(cost.interactions))
                              : ""));
}

void draw_frame_times(const FrameStats& stats, const Cost& cost, bool paused) {
  const FrameTimes& steady = stats.steady();
  const float left = ImGui::GetCursorPosX();
  const float width = ImGui::GetContentRegionAvail().x;
  ImGui::BeginGroup();
  unwrapped_text(stats.describe_rate(paused), colour::kText, Font::kLarge);
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y);
  unwrapped_text(format_time(steady.frame) + " a frame", colour::kMuted, Font::kSmall);
  ImGui::EndGroup();
  const float graph = std::max(width / 2, ImGui::GetItemRectSize().x + 0.4F * em());
  ImGui::SameLine(left + graph);
  draw_graph(stats.history(), FrameStats::kHistory, {std::max(width - graph, 1.0F), 2.9F * em()},
             colour::kAccent);
  tooltip(fmt::format("The time of each of the last {} frames", FrameStats::kHistory));

  ImGui::Dummy({0, 0});
  const auto draw_time = [&](const char* head, double ms, float share, const char* help) {
    draw_figure(head, format_time(ms), share == 0 ? Font::kBold : Font::kSmall, left + share * width, help);
  };
  draw_time("Kernel", steady.kernel, 0, "Device time of the frame's launches, from OpenCL events");
  draw_kernel_rate(cost, steady.kernel, left + 0.225F * width);
  draw_time("Interop", steady.interop, 0.42F, "Wall time to acquire and release, or to copy");
  draw_time("Draw", steady.draw, 0.62F, "Device time to draw the scene, from an OpenGL timer query");
  draw_time("Present", steady.present, 0.82F,
            "Wall time to draw the panel and swap, with any wait for vsync");
}

void draw_tab_bar(Tab& chosen) {
  ImGui::Spacing();
  const float width = share_of_line(kTabTitles.size());
  for (const Tab tab : {Tab::kScene, Tab::kSpeed, Tab::kCode, Tab::kPresent}) {
    const std::string title(kTabTitles.at(static_cast<std::size_t>(tab)));
    const bool is_on = chosen == tab;
    if (tab != Tab::kScene) ImGui::SameLine();
    ImGui::PushStyleColor(ImGuiCol_Button, 0);
    ImGui::PushStyleColor(ImGuiCol_Text, is_on ? colour::kText : colour::kMuted);
    push_font(Font::kBold);
    if (toggle(title.c_str(), false, width)) chosen = tab;
    ImGui::PopFont();
    ImGui::PopStyleColor(2);
    const ImVec2 end = ImGui::GetItemRectMax();
    ImGui::GetWindowDrawList()->AddRectFilled({end.x - width, end.y - em() / 8}, end,
                                              is_on ? colour::kAccent : colour::kField);
  }
  ImGui::Spacing();
}

void draw_transport(Session& session, Runner& runner, WindowState& window) {
  // Each label's width is rounded up, by less than a pixel.
  const auto button =
      [padding = (share_of_line(1) - ImGui::CalcTextSize("PauseStepVsyncVerifyScreenshot").x) / 5 - 1 -
                 0.8F * ImGui::GetStyle().ItemSpacing.x](const char* label, bool is_on, const char* help) {
        const bool pressed = toggle(label, is_on, ImGui::CalcTextSize(label).x + padding, help);
        ImGui::SameLine();
        return pressed;
      };
  if (button("Pause", runner.player.playback.paused(), "Space")) session.toggle_pause();
  if (button("Step", false, "One frame on. Key N")) runner.step();
  if (button("Vsync", window.vsync, "Wait for the display. Key V")) window.vsync = !window.vsync;
  if (button("Verify", session.verifies,
             "Check frames against the CPU, and show the errors on the scene. Key C"))
    session.verifies = !session.verifies;
  if (button("Screenshot", false, "Saves the window as a PNG in the current folder. Key S"))
    window.wants_screenshot = true;
  ImGui::NewLine();
}

void draw_checks(const Verifier& verifier) {
  if (verifier.checks().empty()) return;
  if (!verifier.failure().empty()) text(verifier.failure(), colour::kError, Font::kSmall);
  if (verifier.is_unchecked())
    return text("Only the hand-over and the drawing are checked. --against DEVICE checks the numbers too.",
                colour::kMuted, Font::kSmall);
  if (!verifier.against().empty()) text("Held against " + verifier.against(), colour::kMuted, Font::kSmall);
  text(fmt::format("Frames checked: {}. Blue to green is within tolerance; orange to red is wrong.",
                   verifier.frames_checked()),
       colour::kMuted, Font::kSmall);
}

void draw_messages(Messages& messages) {
  constexpr std::size_t kLongest = 600;
  if (!messages.error.empty()) {
    text(shortened(messages.error, kLongest), colour::kError, Font::kSmall);
    tooltip("Click to dismiss");
    if (ImGui::IsItemClicked()) messages.error.clear();
  }
  if (!messages.notice.empty()) text(messages.notice, colour::kAccent, Font::kSmall);
}

void draw_variant(Session& session) {
  const Job& job = session.job();
  constexpr const char* kHelp =
      "Which kernels compute the scene; auto is the fastest that this device can run";
  const std::string running = job.scene == session.shown_job().scene ? session.running_variant() : "";
  if (const auto picked = variant_row("Variant", kHelp, *job.scene, "auto", job.variant, running))
    session.set_variant(job.scene, *picked);
}

}  // namespace

float panel_width() { return std::floor(std::min(21.5F * em(), ImGui::GetIO().DisplaySize.x * 0.6F)); }

void begin_panel() {
  begin_fixed_window("panel", {0, 0}, {panel_width(), ImGui::GetIO().DisplaySize.y}, colour::kPanel);
}

float Panel::draw() {
  if (app_.window.hides_panel) return 0;
  draw_controls();
  return panel_width();
}

void Panel::draw_controls() {
  begin_panel();
  // Messages go at the foot, so that no control moves when one comes.
  const ImGuiID foot_height = ImGui::GetID("foot");
  ImGui::BeginChild("controls", {0, -ImGui::GetStateStorage()->GetFloat(foot_height)});
  draw_scene_buttons(app_);
  if (app_.shows_checks()) {
    const DeviceInfo& device = app_.runner.drivers.device().info();
    draw_checks_panel(app_.checks, fmt::format("{}, driver {}", device.name, device.driver), app_.window,
                      check_filter_);
  } else {
    draw_scene_controls();
  }
  ImGui::EndChild();

  const float foot = ImGui::GetCursorPosY();
  draw_messages(app_.messages);
  if (!app_.shows_checks()) draw_scene_warnings();
  ImGui::GetStateStorage()->SetFloat(foot_height,
                                     std::min(ImGui::GetCursorPosY() - foot, ImGui::GetWindowHeight() / 2));
  ImGui::End();
}

void Panel::draw_scene_controls() {
  Session& session = app_.session;
  Runner& runner = app_.runner;
  Tab& tab = app_.window.tab;
  const Pipeline* current = app_.player.current();
  draw_frame_times(runner.stats, current != nullptr ? current->cost() : Cost(),
                   app_.player.playback.paused());
  draw_transport(session, runner, app_.window);
  draw_tab_bar(tab);
  if (!session.is_comparing()) draw_variant(session);
  if (tab == Tab::kScene) draw_scene_tab(session, runner, app_.files, app_.messages);
  if (tab == Tab::kSpeed) draw_speed_tab(session, app_.measurements, runner);
  if (tab == Tab::kCode) code_.draw_tab();
  if (tab == Tab::kPresent &&
      draw_present_tab(session, runner, app_.tour, app_.presenter, app_.window, app_.files, preset_name_))
    app_.copy_command();
}

void Panel::draw_scene_warnings() const {
  const Runner& runner = app_.runner;
  const auto warn = [](std::string_view warning) {
    if (!warning.empty()) text(warning, colour::kWarning, Font::kSmall);
  };
  if (const Pipeline* current = app_.player.current()) warn(current->prepared().warning);
  warn(app_.edits.drafts.warning());
  if (app_.checks.is_running()) warn("The driver checks are still running, which slows this scene");
  if (runner.is_racing() && !runner.race.verifier.failure().empty())
    text(runner.race.verifier.failure(), colour::kError, Font::kSmall);
  draw_checks(runner.verifier);
}

}  // namespace clscope
