#include "graphics/context.hpp"

namespace clscope {

const char* current_window_system() { return "WGL"; }

/// Every WGL context needs a window, but that need never be shown.
std::unique_ptr<Context> open_headless_context() {
  return std::make_unique<WindowContext>(Extent{64, 64}, false);
}

std::unique_ptr<Context> open_offscreen_context() { return open_headless_context(); }

}  // namespace clscope
