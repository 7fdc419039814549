#include "ui/stress/stress_window.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/text.hpp"
#include "graphics/framebuffer.hpp"
#include "media/picture_file.hpp"
#include "platform/environment.hpp"
#include "platform/stop.hpp"
#include "report/stress_formats.hpp"
#include "ui/events.hpp"
#include "ui/stress/dashboard.hpp"
#include "ui/widgets/imgui_compat.hpp"
#include "ui/widgets/theme.hpp"
#include "ui/window.hpp"

namespace clscope {
namespace {

/// Each picture interrupts the load on a card that also draws it.
constexpr Seconds kRedrawInterval{1};
/// Drawing on the CPU may take this share of the time, since the load may be on the CPU too.
constexpr double kMostDrawingShare = 0.02;
/// How long a run that does not wait shows its verdict.
constexpr Seconds kVerdictGlance{1};

/// With --frames, it is estimated from the slowest load.
std::optional<double> expected_length(const WatchedRun& run, const Report& report) {
  std::optional<double> seconds = run.length ? std::optional(run.length->count()) : std::nullopt;
  double frames = INFINITY;
  for (const Result& result : report.results) {
    if (result.scene != "memory" && result.rate("frames") > 0)
      frames = std::min(frames, result.rate("frames"));
  }
  if (!run.frames || std::isinf(frames) || report.series.empty()) return seconds;
  return std::min(elapsed_seconds(report) * std::max(*run.frames / frames, 1.0), seconds.value_or(1e9));
}

class StressWindow {
 public:
  StressWindow(const WatchedRun& run, const WindowState& opening)
      : run_(run),
        state_(opening),
        context_(opening.size, true),
        events_(window()),
        placement_(window(), opening) {}

  void show() {
    run_.start();
    for (std::optional<Stopwatch> since_verdict;
         !stop_requested() && glfwWindowShouldClose(window()) == GLFW_FALSE; glfwWaitEventsTimeout(0.05)) {
      const bool has_input = take_input();
      placement_.follow(state_);
      events_.poll_window();
      const bool has_just_ended = !since_verdict && run_.is_over();
      if (has_just_ended) since_verdict.emplace();
      view_.is_over = since_verdict.has_value();
      const bool was_resized = std::exchange(size_, events_.size()) != events_.size();
      const bool is_due = !view_.is_over && since_drawing_.elapsed() >= interval_;
      if (events_.take_damage() || was_resized || has_just_ended || is_due || has_input) draw();
      if (since_verdict && !run_.waits_at_verdict && since_verdict->elapsed() > kVerdictGlance) return;
    }
  }

 private:
  [[nodiscard]] GLFWwindow* window() const { return context_.window(); }

  /// Returns whether a frame is needed. Keys that follow a click wait for one.
  bool take_input() {
    bool was_pressed = false;
    while (const std::optional<Keystroke> stroke = events_.next_keystroke()) {
      press(stroke->code());
      events_.use_up(*stroke);
      was_pressed = true;
    }
    return was_pressed || events_.has_backlog();
  }

  void press(int key) {
    if (key == GLFW_KEY_F || key == GLFW_KEY_F11) state_.full_screen = !state_.full_screen;
    if (key == GLFW_KEY_L) state_.large_text = !state_.large_text;
    if (key == GLFW_KEY_S) state_.wants_screenshot = true;
    if (key == GLFW_KEY_ENTER || key == GLFW_KEY_KP_ENTER) run_.finish_early();
    if (key == GLFW_KEY_ESCAPE && !std::exchange(state_.full_screen, false)) request_stop();
  }

  void draw() {
    since_drawing_ = {};
    view_.report = run_.report();
    view_.length_s = expected_length(run_, view_.report);
    view_.footer = fmt::format("{}F  full screen      L  large text      S  screenshot      Esc  {}",
                               view_.is_over ? "" : "Enter  finish now      ",
                               state_.full_screen ? "leave full screen" : "close");
    const std::string title = "clscope: stress, " + lower_case(stress_view::headline_of(view_));
    if (std::exchange(title_, title) != title) glfwSetWindowTitle(window(), title.c_str());
    events_.feed_imgui();
    if (events_.is_minimised()) return;

    if (const std::optional<Array> picture = run_.take_picture()) upload(*picture);
    canvas_.fit(size_, state_.large_text);
    const Stopwatch drawing;
    ImGui::NewFrame();
    canvas_.fill(canvas_.whole(), colour::kBackdrop);
    stress_view::draw_dashboard(canvas_, view_);
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    if (std::exchange(state_.wants_screenshot, false)) save_screenshot();
    glfwSwapBuffers(window());
    if (context_.info().is_software)
      interval_ = std::clamp(drawing.elapsed() / kMostDrawingShare, kRedrawInterval, 5 * kRedrawInterval);
  }

  void upload(const Array& picture) {
    view_.picture = texture_.name();
    view_.picture_size = picture.size();
    glBindTexture(GL_TEXTURE_2D, texture_.name());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, picture.size().x, picture.size().y, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 picture.as().data());
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    for (const GLenum side : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
      glTexParameteri(GL_TEXTURE_2D, side, GL_CLAMP_TO_EDGE);
  }

  /// A folder that cannot be written must not end the run.
  void save_screenshot() const {
    try {
      const std::string name = unused_name("clscope-stress", ".png");
      save_png(name, read_pixels(0, size_));
      fmt::print(stderr, "\nSaved {}\n", name);
    } catch (const Error& error) {
      fmt::print(stderr, "\nclscope: {}\n", error.what());
    }
  }

  const WatchedRun& run_;
  WindowState state_;
  WindowContext context_;
  TextureHandle texture_;
  Theme theme_;
  Events events_;
  Placement placement_;
  stress_view::Canvas canvas_;
  stress_view::RunView view_;
  std::string title_;
  Extent size_{0, 0};
  Seconds interval_ = kRedrawInterval;
  Stopwatch since_drawing_;
};

}  // namespace

void show_stress_run(const WatchedRun& run, const WindowState& opening) { StressWindow(run, opening).show(); }

}  // namespace clscope
