#include "ui/events.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>

#include "ui/widgets/imgui_compat.hpp"

namespace clscope {
namespace {

/// The window is queried at least this often, in case it changes without an event.
constexpr Seconds kLongestPollInterval{0.5};

Events& events_of(GLFWwindow* window) { return *static_cast<Events*>(glfwGetWindowUserPointer(window)); }

bool is_modifier(int key) { return key >= GLFW_KEY_LEFT_SHIFT && key <= GLFW_KEY_RIGHT_SUPER; }

/// GLFW names keys by their place, but Ctrl+Z belongs on the key that says Z.
int key_by_label(int key) {
  const char* name = key > 0 && key < GLFW_KEY_ESCAPE ? glfwGetKeyName(key, 0) : nullptr;
  const char label = name != nullptr ? name[0] : '\0';
  if (label >= 'a' && label <= 'z') return GLFW_KEY_A + (label - 'a');
  if (key >= GLFW_KEY_0 && key <= GLFW_KEY_9) return key;
  return label == '+' ? GLFW_KEY_EQUAL : label == '-' || label == '=' || label == '/' ? label : key;
}

}  // namespace

int Keystroke::code() const {
  if (key <= 0) return 0;
  const auto with = [&](int bits, int added) { return (modifiers & bits) != 0 ? added : 0; };
  const int control = with(GLFW_MOD_CONTROL, kControl);
  return (key == GLFW_KEY_KP_ENTER ? GLFW_KEY_ENTER
          : control != 0           ? key_by_label(key)
                                   : key) +
         control + with(GLFW_MOD_SHIFT, kShift) + with(GLFW_MOD_ALT | GLFW_MOD_SUPER, kAlt);
}

bool Keystroke::works_everywhere() const {
  const int unshifted = code() & ~kShift;
  return unshifted == kControl + GLFW_KEY_S || unshifted == kControl + GLFW_KEY_O ||
         unshifted == kControl + GLFW_KEY_N || unshifted == GLFW_KEY_F11;
}

Events::Events(GLFWwindow* window) : window_(window) {
  glfwSetWindowUserPointer(window, this);
  // Dear ImGui chains its callbacks to those installed before it.
  const auto note_event = [](GLFWwindow* source, auto... /*details*/) {
    events_of(source).polls_due_ = kPollsAfterEvent;
  };
  glfwSetCursorPosCallback(window, note_event);
  glfwSetCursorEnterCallback(window, note_event);
  glfwSetMouseButtonCallback(window,
                             [](GLFWwindow* source, int /*button*/, int /*action*/, int /*modifiers*/) {
                               events_of(source).polls_due_ = kPollsAfterEvent;
                               events_of(source).queue_.emplace_back();
                             });
  glfwSetWindowFocusCallback(window, note_event);
  glfwSetWindowIconifyCallback(window, note_event);
  glfwSetFramebufferSizeCallback(window, note_event);
  ImGui_ImplGlfw_InitForOpenGL(window, true);
  glfwSetKeyCallback(window, [](GLFWwindow* source, int key, int scancode, int action, int modifiers) {
    events_of(source).queue_.emplace_back(Keystroke{key, scancode, action, modifiers});
  });
  glfwSetCharCallback(window, [](GLFWwindow* source, unsigned character) {
    events_of(source).queue_.emplace_back(Keystroke{.character = character});
  });
  glfwSetWindowRefreshCallback(window, [](GLFWwindow* source) { events_of(source).is_damaged_ = true; });
  glfwSetDropCallback(window, [](GLFWwindow* source, int count, const char** paths) {
    if (count > 0) events_of(source).dropped_file_ = paths[0];
  });
}

Events::~Events() { ImGui_ImplGlfw_Shutdown(); }

std::optional<Keystroke> Events::next_keystroke() {
  while (!queue_.empty() && !awaits_frame_) {
    const std::optional<Keystroke> next = queue_.front();
    queue_.pop_front();
    if (!next) {
      awaits_frame_ = true;
    } else if (next->character != 0) {
      if (!used_key_) return next;
    } else if (next->action == GLFW_RELEASE) {
      if (down_in_imgui_.erase(next->key) > 0) give_to_imgui(*next);
    } else if (is_modifier(next->key)) {
      give_to_imgui(*next);
    } else if (next->action == GLFW_PRESS || next->key != used_key_) {
      used_key_.reset();
      return next;
    }
  }
  return std::nullopt;
}

void Events::give_to_imgui(const Keystroke& stroke) {
  if (stroke.action == GLFW_PRESS) down_in_imgui_.insert(stroke.key);
  if (!imgui_compat::kQueuesKeys) return backlog_.push_back(stroke);
  hand_on(stroke);
  // Otherwise a slow frame would see the key of a quick shortcut with Ctrl already released.
  if (stroke.action == GLFW_PRESS && (stroke.modifiers & GLFW_MOD_CONTROL) != 0)
    imgui_compat::end_frame_of_input();
}

void Events::hand_on(const Keystroke& stroke) const {
  if (stroke.character != 0) return ImGui_ImplGlfw_CharCallback(window_, stroke.character);
  ImGui_ImplGlfw_KeyCallback(window_, stroke.key, stroke.scancode, stroke.action, stroke.modifiers);
}

bool Events::has_backlog() const {
  return !queue_.empty() || !backlog_.empty() || imgui_compat::has_queued_input();
}

bool Events::poll_window() {
  polls_due_ = std::max(polls_due_ - 1, since_poll_.elapsed() > kLongestPollInterval ? 1 : 0);
  if (polls_due_ == 0) return false;
  since_poll_ = {};
  glfwGetFramebufferSize(window_, &size_.x, &size_.y);
  is_minimised_ = size_.count() == 0 || glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_TRUE;
  return true;
}

void Events::feed_imgui() {
  awaits_frame_ = false;
  for (bool fed = false; !backlog_.empty(); fed = true) {
    const Keystroke next = backlog_.front();
    // An editing key or a chord gets a frame to itself. Plain letters only matter as characters.
    const bool edits = next.key >= GLFW_KEY_ESCAPE || (next.modifiers & GLFW_MOD_CONTROL) != 0;
    if (edits && fed) break;
    backlog_.pop_front();
    hand_on(next);
    if (edits) break;
  }
  if (polls_due_ > 0) ImGui_ImplGlfw_NewFrame();
  ImGui::GetIO().DeltaTime = static_cast<float>(std::exchange(since_frame_, {}).elapsed().count());
}

}  // namespace clscope
