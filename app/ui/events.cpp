#include "ui/events.hpp"

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <imgui.h>

#include <utility>

// Dear ImGui makes its cursors at once, and GLFW 3.3 crashes on that under a Wayland compositor that has no
// pointer. The linker sends the call here, and the window keeps the plain arrow there.
extern "C" GLFWcursor* __real_glfwCreateStandardCursor(int shape);
extern "C" GLFWcursor* __wrap_glfwCreateStandardCursor(int shape) {
  const std::string_view build = glfwGetVersionString();
  return build.starts_with("3.3") && build.find("Wayland") != std::string_view::npos
             ? nullptr
             : __real_glfwCreateStandardCursor(shape);
}

namespace clscope {
namespace {

Events& events_of(GLFWwindow* window) { return *static_cast<Events*>(glfwGetWindowUserPointer(window)); }

}  // namespace

Events::Events(GLFWwindow* window) : window_(window) {
  ImGui_ImplGlfw_InitForOpenGL(window, true);
  glfwSetWindowUserPointer(window, this);
  glfwSetKeyCallback(window, [](GLFWwindow* source, int key, int scancode, int action, int modifiers) {
    Events& events = events_of(source);
    const bool is_taken = ImGui::GetIO().WantTextInput || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    if (action == GLFW_PRESS && !is_taken && (modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_ALT)) == 0) {
      events.shortcuts_.push_back(key);
    }
    events.backlog_.push_back({key, scancode, action, modifiers});
  });
  glfwSetCharCallback(window, [](GLFWwindow* source, unsigned character) {
    events_of(source).backlog_.push_back({.character = character});
  });
  glfwSetDropCallback(window, [](GLFWwindow* source, int count, const char** paths) {
    if (count > 0) events_of(source).dropped_file_ = paths[0];
  });
}

Events::~Events() { ImGui_ImplGlfw_Shutdown(); }

void Events::feed_imgui() {
  for (bool fed = false; !backlog_.empty(); fed = true) {
    const Keystroke next = backlog_.front();
    // An editing key or a chord gets a frame to itself. Plain letters only matter as characters.
    const bool edits = next.key >= GLFW_KEY_ESCAPE || (next.modifiers & GLFW_MOD_CONTROL) != 0;
    if (edits && fed) break;
    backlog_.pop_front();
    if (next.character != 0) {
      ImGui_ImplGlfw_CharCallback(window_, next.character);
    } else {
      ImGui_ImplGlfw_KeyCallback(window_, next.key, next.scancode, next.action, next.modifiers);
    }
    if (edits) break;
  }
  ImGui_ImplGlfw_NewFrame();
}

std::vector<int> Events::take_shortcuts() { return std::exchange(shortcuts_, {}); }

std::string Events::take_dropped_file() { return std::exchange(dropped_file_, {}); }

}  // namespace clscope
