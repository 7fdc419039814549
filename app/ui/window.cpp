#include "ui/window.hpp"

#include <GLFW/glfw3.h>

#include "core/digest.hpp"
#include "core/statistics.hpp"
#include "media/picture_file.hpp"
#include "platform/environment.hpp"
#include "platform/stop.hpp"
#include "ui/attempt.hpp"
#include "ui/checks/wall_view.hpp"
#include "ui/editor/dialog.hpp"
#include "ui/editor/editor.hpp"
#include "ui/events.hpp"
#include "ui/panels/panel.hpp"
#include "ui/presenting/banners.hpp"
#include "ui/viewport/viewport.hpp"
#include "ui/widgets/imgui_compat.hpp"
#include "ui/widgets/theme.hpp"

namespace clscope {
namespace {

/// How long an idle window sleeps before it checks whether a stop was requested.
constexpr double kIdleSeconds = 0.2;
/// The time between frames while something on the wall of driver checks moves.
constexpr double kAnimationSeconds = 1.0 / 60;

const Stopwatch kSinceLoading;
/// What loading the libraries took, before any clock of ours ran.
const double kLoadingMs = thread_cpu_ms();

void save_screenshot(std::string_view scene, Extent size, Messages& messages) {
  attempt(messages, [&] {
    const std::string name = unused_name("clscope-" + std::filesystem::path(scene).stem().string(), ".png");
    save_png(name, read_pixels(0, size));
    messages.notice = "Saved " + name;
  });
}

/// Changes whenever what Dear ImGui would draw does.
std::string digest_of_interface() {
  const ImDrawData& data = *ImGui::GetDrawData();
  std::string digests;
  for (int place = 0; place < data.CmdListsCount; ++place) {
    const ImVector<ImDrawVert>& vertices = data.CmdLists[place]->VtxBuffer;
    digests += digest_of(std::as_bytes(std::span(vertices.begin(), vertices.end())));
  }
  return digests;
}

std::string title_of(const Application& app, const Pipeline& current) {
  const Runner& runner = app.runner;
  const Pipeline* rival = runner.is_racing() ? runner.race.pipeline() : nullptr;
  const Tour& tour = app.tour;
  const std::string stop =
      tour.is_scripted() && tour.has_arrived() ? fmt::format("stop {}, ", tour.place() + 1) : "";
  std::string title =
      fmt::format("clscope: {}{} ({}{}, {})", stop, current.job().scene->name, current.job().variant,
                  rival != nullptr ? " against " + rival->job().variant : "", current.route().name);
  if (app.edits.build_error()) {
    title += ", edit refused";
  } else if (app.edits.has_changed() || app.edits.is_edited(*current.job().scene)) {
    title += ", edited";
  }
  if (app.player.playback.paused()) title += app.measurements.is_measuring() ? ", measuring" : ", paused";
  const Verifier& second = rival != nullptr ? runner.race.verifier : runner.verifier;
  if (!runner.verifier.checks().empty() && !second.checks().empty())
    title += runner.verifier.failure().empty() && second.failure().empty()
                 ? (runner.verifier.is_unchecked() ? ", unchecked" : ", right")
                 : ", wrong";
  if (const Baseline::Pair* pair = runner.compared_pair())
    title += pair->difference.wrong > 0 ? ", unlike the recording" : ", like the recording";
  return title;
}

class Window {
 public:
  Window(GLFWwindow* window, Application& app)
      : window_(window),
        app_(app),
        events_(window),
        placement_(window, app.window),
        viewport_(app.session, app.runner, app.tour, app.messages, app.edits),
        wall_(app.checks, app.messages, !app.runner.drivers.context().info().is_software),
        editor_(app),
        dialog_(app.question, app.messages),
        panel_(app, editor_.code_tab()) {}
  // Drafts are backed up before any thread is joined, since one stuck in an edited kernel ends the process.
  ~Window() { app_.edits.drafts.close(); }
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  void run(std::optional<int> most_frames) {
    const Stopwatch total;
    const auto has_enough = [&] {
      if (most_frames && app_.shows_checks() && !app_.checks.is_running()) return true;
      // Beside a recording, the scene stands still after one frame.
      const int needed = app_.runner.compared_pair() != nullptr ? 1 : most_frames.value_or(0);
      return most_frames && frames_ >= needed && !(app_.session.verifies && app_.status.lacks_check());
    };
    while (!stop_requested() && !has_enough()) {
      wait_for_input();
      const Stopwatch unresponsive;
      take_input();
      if (events_.poll_window()) placement_.record(app_.window);
      // Some drivers forget the swap interval when the window changes monitor.
      if (placement_.follow(app_.window)) applied_vsync_.reset();
      if (!events_.is_minimised() && !stop_requested()) draw_frame();
      longest_wait_ms_ = std::max(longest_wait_ms_, unresponsive.ms());
    }
    // A minimised window has not taken in the newest results.
    app_.checks.update();
    app_.checks.print_summary();
    fmt::print("{} frame{} in {:.1f} s\n", frames_, frames_ == 1 ? "" : "s", total.elapsed().count());
    if (frames_ > 0) {
      fmt::print("The first came {:.2f} s after the start, and the last {:.2f} s\n", first_frame_ms_ / 1000,
                 last_frame_ms_ / 1000);
    }
    fmt::print("The panel took {:.3f} ms of CPU a frame, and input waited {:.0f} ms at most\n",
               panel_ms_.summary().median, longest_wait_ms_);
    std::fflush(stdout);
    glfwHideWindow(window_);
  }

 private:
  void wait_for_input() {
    // Dear ImGui needs a second frame to show what the first one's input did.
    const bool is_scene_busy = !app_.shows_checks() && (app_.runner.is_busy() || viewport_.is_refining());
    const bool is_idle = !is_scene_busy && !events_.has_backlog() && !std::exchange(just_woke_, false);
    if (!events_.is_minimised() && !is_idle) return glfwPollEvents();
    const Stopwatch sleep;
    const double longest = std::exchange(has_wall_changed_, false) ? kAnimationSeconds : kIdleSeconds;
    glfwWaitEventsTimeout(longest);
    just_woke_ = sleep.elapsed().count() < longest;
    since_frame_ = {};
  }

  void take_input() {
    while (const std::optional<Keystroke> stroke = events_.next_keystroke()) route(*stroke);
    if (const std::string file = events_.take_dropped_file(); !file.empty()) {
      app_.question.reset();
      app_.menu.open(file);
    }
    app_.menu.update();
    if (glfwWindowShouldClose(window_) == GLFW_FALSE) return;
    glfwSetWindowShouldClose(window_, GLFW_FALSE);
    app_.menu.quit();
    if (dialog_.is_open() && events_.is_minimised()) glfwRestoreWindow(window_);
  }

  /// Gives a key to the first of these that wants it: a question, a field or list of the panel, the editor,
  /// and the table of keys.
  void route(const Keystroke& stroke) {
    if (stop_requested()) return;
    if (dialog_.is_open()) {
      dialog_.press(stroke);
      if (!dialog_.is_open()) events_.use_up(stroke);
      return;
    }
    const bool is_taken = ImGui::GetIO().WantTextInput || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    if (is_taken && !stroke.works_everywhere()) return events_.give_to_imgui(stroke);
    if (!editor_.press(stroke) && press_key(app_, stroke)) events_.use_up(stroke);
  }

  void draw_frame() {
    const bool had_scene = !app_.shows_checks();
    const bool has_new_frame = app_.update(viewport_.size());
    if (applied_vsync_ != app_.window.vsync)
      glfwSwapInterval(applied_vsync_.emplace(app_.window.vsync) ? 1 : 0);
    update_title();

    const double before = thread_cpu_ms();
    lay_out();
    panel_ms_.add(thread_cpu_ms() - before);

    // A window that waits, paused or for a slow kernel, draws nothing until something in it changes.
    const bool shows_wall = app_.shows_checks();
    const Pipeline* shown = has_new_frame && had_scene ? app_.player.current() : nullptr;
    const double kernel_ms = shown != nullptr ? shown->kernel_ms() : 0;
    const double interop_ms = shown != nullptr ? shown->interop_ms() : 0;
    const bool computes_ahead = shown != nullptr && !shows_wall && app_.runner.may_compute_ahead();
    if (computes_ahead) app_.player.begin_next_frame();
    const bool has_changed = (!shows_wall && viewport_.paint()) || has_new_frame ||
                             app_.window.wants_screenshot || events_.take_damage();
    const std::string interface = has_changed ? "" : digest_of_interface();
    if (std::exchange(presented_, interface) == interface && !has_changed) {
      if (shows_wall || !app_.runner.is_computing()) glfwWaitEventsTimeout(0.001);
      return;
    }
    const Stopwatch presenting;
    has_wall_changed_ = shows_wall;
    shows_wall ? Viewport::present_nothing() : viewport_.present();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    if (std::exchange(app_.window.wants_screenshot, false))
      save_screenshot(shows_wall ? kFeaturesScene : app_.session.job().scene->name, events_.size(),
                      app_.messages);
    glfwSwapBuffers(window_);
    const double present_ms = presenting.ms();
    if (computes_ahead) app_.player.finish_next_frame();

    if (!has_new_frame) return;
    last_frame_ms_ = kLoadingMs + kSinceLoading.ms();
    if (frames_++ == 0) first_frame_ms_ = last_frame_ms_;
    if (shown == nullptr) return;
    app_.runner.stats.add(
        {std::exchange(since_frame_, {}).ms(), kernel_ms, interop_ms, viewport_.draw_ms(), present_ms});
  }

  void lay_out() {
    theme_.update(window_, app_.window.large_text);
    events_.feed_imgui();
    ImGui::NewFrame();
    const Editor::Place editor = editor_.place();
    const float left = editor_.draw(editor == Editor::Place::kWholeWindow ? 0 : panel_.draw());
    if (app_.shows_checks()) {
      wall_.draw(left, !app_.window.hides_panel, app_.window.names_tiles);
    } else {
      // Under the editor, the picture has no captions and takes no clicks: Dear ImGui hides a window that is
      // wholly transparent.
      const bool is_covered = editor == Editor::Place::kOverPicture || editor == Editor::Place::kWholeWindow;
      ImGui::PushStyleVar(ImGuiStyleVar_Alpha, is_covered ? 0 : 1);
      viewport_.interact(left, !app_.window.hides_panel);
      ImGui::PopStyleVar();
    }
    if (app_.window.shows_keys) draw_keys(app_);
    draw_blank_screen(app_.tour);
    dialog_.draw();
    ImGui::Render();
  }

  void update_title() {
    const Pipeline* current = app_.player.current();
    const std::string title = app_.shows_checks()
                                  ? fmt::format("clscope: {} {}", kFeaturesScene, app_.checks.describe())
                              : current != nullptr ? title_of(app_, *current)
                                                   : "clscope";
    if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
  }

  GLFWwindow* window_;
  Application& app_;
  Theme theme_;
  Events events_;
  Placement placement_;
  Viewport viewport_;
  WallView wall_;
  Editor editor_;
  Dialog dialog_;
  Panel panel_;
  std::optional<bool> applied_vsync_;
  std::string title_;
  std::string presented_;  ///< The digest of the interface on screen, if that is known.
  Histogram panel_ms_;
  double longest_wait_ms_ = 0;
  double first_frame_ms_ = 0;
  double last_frame_ms_ = 0;
  Stopwatch since_frame_;
  std::int64_t frames_ = 0;
  bool just_woke_ = false;
  bool has_wall_changed_ = false;  ///< In the last frame.
};

}  // namespace

void run_window(GLFWwindow* window, Application& app, std::optional<int> most_frames) {
  // The stop cuts short whatever is still being prepared or computed.
  try {
    Window(window, app).run(most_frames);
  } catch (const Interrupted&) {
    return;
  } catch (...) {
    set_status_when_stuck(current_failure().status);
    request_stop();
    throw;
  }
  request_stop();
}

}  // namespace clscope
