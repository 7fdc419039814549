#include "ui/window.hpp"

#include <GLFW/glfw3.h>
#include <fmt/chrono.h>

#include <filesystem>

#include "media/png.hpp"
#include "ui/events.hpp"
#include "ui/panel.hpp"
#include "ui/stage.hpp"
#include "ui/stress_panel.hpp"
#include "ui/theme.hpp"
#include "ui/toolkit.hpp"

namespace clscope {
namespace {

/// How long an idle window sleeps before it looks whether a stop was requested.
constexpr double kIdleSeconds = 0.2;

void save_screenshot(Session& session, Extent size) {
  const std::string stem = fmt::format("clscope-{}-{:%Y%m%d-%H%M%S}", session.job().scene->name,
                                       fmt::localtime(std::time(nullptr)));
  try {
    std::string name = stem + ".png";
    for (int copy = 2; std::filesystem::exists(name); ++copy) name = fmt::format("{}-{}.png", stem, copy);
    save_png(name, read_pixels(0, size));
    session.notice = "Saved " + name;
  } catch (...) {
    session.error = current_failure().message;
  }
}

void handle_shortcut(Session& session, int key) {
  if (key >= GLFW_KEY_1 && key <= GLFW_KEY_9) session.select(key - GLFW_KEY_1);
  if (key >= GLFW_KEY_KP_1 && key <= GLFW_KEY_KP_9) session.select(key - GLFW_KEY_KP_1);
  switch (key) {
    case GLFW_KEY_ESCAPE:
      return request_stop();
    case GLFW_KEY_SPACE:
      return session.toggle_pause();
    case GLFW_KEY_N:
    case GLFW_KEY_RIGHT:
      return session.step();
    case GLFW_KEY_C:
      return session.toggle_verify();
    case GLFW_KEY_M:
      return session.measure_variants();
    case GLFW_KEY_I:
      return session.next_route();
    case GLFW_KEY_B:
      return session.toggle_baseline();
    case GLFW_KEY_W:
      return session.next_view();
    case GLFW_KEY_R:
      return session.reset_view();
    case GLFW_KEY_V:
      session.vsync = !session.vsync;
      return;
    case GLFW_KEY_S:
      session.wants_screenshot = true;
      return;
    default:
      return;
  }
}

class Window {
 public:
  Window(GLFWwindow* window, Session& session, std::function<Report()> stress_run)
      : window_(window), session_(session), events_(window) {
    if (stress_run) stress_panel_.emplace(std::move(stress_run));
  }

  void run(std::optional<int> most_frames) {
    const Stopwatch total;
    const auto has_enough = [&] {
      return most_frames && frames_ >= *most_frames &&
             !(session_.verifier.is_on() && session_.verifier.status() == ExitStatus::kNothingRan);
    };
    while (!stop_requested() && glfwWindowShouldClose(window_) == GLFW_FALSE && !has_enough()) {
      wait_for_input();
      for (const int key : events_.take_shortcuts()) handle_shortcut(session_, key);
      if (const std::string file = events_.take_dropped_file(); !file.empty()) session_.open(file);
      if (!is_minimised() && !stop_requested()) draw_frame();
    }
    if (!stress_panel_)
      fmt::print("{} frame{} in {:.1f} s\n", frames_, frames_ == 1 ? "" : "s", total.elapsed().count());
    std::fflush(stdout);
    glfwHideWindow(window_);
  }

 private:
  [[nodiscard]] Extent size() const {
    Extent pixels;
    glfwGetFramebufferSize(window_, &pixels.x, &pixels.y);
    return pixels;
  }

  [[nodiscard]] bool is_minimised() const {
    return size().count() == 0 || glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_TRUE;
  }

  void wait_for_input() {
    // Dear ImGui needs a second frame to show what the first one's input did.
    const bool is_idle = !session_.player.is_busy() && !session_.verifier.is_due(session_.player.paused()) &&
                         !events_.has_backlog() && !stage_.is_refining() && !std::exchange(just_woke_, false);
    if (!is_minimised() && !is_idle) return glfwPollEvents();
    const Stopwatch sleep;
    glfwWaitEventsTimeout(kIdleSeconds);
    just_woke_ = sleep.elapsed().count() < kIdleSeconds;
    since_frame_ = {};
  }

  void draw_frame() {
    const bool has_new_frame = session_.update(stage_.size());
    if (applied_vsync_ != session_.vsync) glfwSwapInterval(applied_vsync_.emplace(session_.vsync) ? 1 : 0);
    update_title();

    theme_.update(window_);
    events_.feed_imgui();
    ImGui::NewFrame();
    stage_.interact(session_, size());
    if (stress_panel_) {
      stress_panel_->draw();
    } else {
      draw_panel(session_, code_);
    }
    ImGui::Render();

    stage_.draw(session_);
    const Stopwatch presenting;
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    if (std::exchange(session_.wants_screenshot, false)) save_screenshot(session_, size());
    glfwSwapBuffers(window_);

    if (!has_new_frame) return;
    ++frames_;
    const Player& player = session_.player;
    session_.stats.add({std::exchange(since_frame_, {}).ms(), player.kernel_ms(), player.interop_ms(),
                        stage_.draw_ms(), presenting.ms()});
  }

  void update_title() {
    const Pipeline* current = session_.player.current();
    if (current == nullptr) return;
    std::string title = fmt::format("clscope: {} ({}, {})", current->job().scene->name,
                                    current->job().variant, current->route().name);
    if (session_.player.paused()) title += session_.measurements.is_measuring() ? ", measuring" : ", paused";
    if (!session_.verifier.checks().empty())
      title += session_.verifier.failure().empty() ? ", right" : ", wrong";
    if (session_.is_comparing() && session_.baseline->pair()) {
      title +=
          session_.baseline->pair()->difference.wrong > 0 ? ", unlike the recording" : ", like the recording";
    }
    if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
  }

  GLFWwindow* window_;
  Session& session_;
  Theme theme_;
  Events events_;
  Stage stage_;
  InspectPanel code_;
  std::optional<StressPanel> stress_panel_;
  std::optional<bool> applied_vsync_;
  std::string title_;
  Stopwatch since_frame_;
  std::int64_t frames_ = 0;
  bool just_woke_ = false;
};

}  // namespace

void run_window(GLFWwindow* window, Session& session, std::optional<int> most_frames,
                std::function<Report()> stress_run) {
  // The stop cuts short whatever is still being prepared or computed.
  try {
    Window(window, session, std::move(stress_run)).run(most_frames);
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
