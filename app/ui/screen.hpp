#pragma once

#include "ui/window_state.hpp"

struct GLFWwindow;

namespace clscope {

/// The window's place on the desktop.
class Screen {
 public:
  Screen(GLFWwindow* window, const WindowState& state);

  /// Enters or leaves the full screen as `state` asks, and returns whether it did. Otherwise it notes there
  /// what the user has done to the window.
  bool update(WindowState& state);

 private:
  GLFWwindow* window_;
  Box windowed_;  ///< In GLFW's screen coordinates.
  Extent last_size_;
};

}  // namespace clscope
