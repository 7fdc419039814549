#pragma once

#include <optional>

#include "graphics/context.hpp"
#include "ui/application.hpp"
#include "ui/events.hpp"
#include "ui/files/window_state.hpp"

namespace clscope {

/// Runs the window until it is closed, a stop is requested, or it has shown `most_frames`. On the wall of
/// driver checks, new results count as a frame, and the end of the checks as all of them.
void run_window(GLFWwindow* window, Application& app, std::optional<int> most_frames);

/// Does what the table of keys says, and returns whether it has this one.
bool press_key(Application& app, const Keystroke& stroke);

/// Draws that table over the middle of the window.
void draw_keys(Application& app);

/// The window's place on the desktop.
class Placement {
 public:
  Placement(GLFWwindow* window, const WindowState& state);

  /// Enters or leaves the full screen as `state` asks, and returns whether it did.
  bool follow(WindowState& state);
  /// Records the size that the user has given the window.
  void record(WindowState& state);

 private:
  GLFWwindow* window_;
  Box windowed_;  ///< In GLFW's screen coordinates.
  Extent last_size_;
};

}  // namespace clscope
