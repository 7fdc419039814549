#pragma once

#include <deque>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "core/extent.hpp"
#include "platform/clock.hpp"

struct GLFWwindow;

namespace clscope {

// Added to the GLFW code of a key that is pressed with Ctrl, with Shift, or with Alt or Super.
constexpr int kControl = 1 << 16;
constexpr int kShift = 1 << 17;
constexpr int kAlt = 1 << 18;

/// A key that is pressed, repeats or is released, or a character that is typed.
struct Keystroke {
  int key = 0;
  int scancode = 0;
  int action = 0;
  int modifiers = 0;
  unsigned character = 0;  ///< If not zero, this is a typed character instead.

  /// The key with its modifiers, or 0 for a character. With Ctrl, it is the key that has the same letter or
  /// sign on a US keyboard.
  [[nodiscard]] int code() const;
  /// Whether it is a shortcut of the window even while text is being typed.
  [[nodiscard]] bool works_everywhere() const;
};

/// Collects the window's keys and dropped files. It takes over from the callbacks of Dear ImGui.
///
/// Keys wait in a queue until the window asks for them, so that each goes to whatever has the keyboard after
/// the keys and clicks before it, however slow the frames are. Dear ImGui 1.86 looks at keys once a frame, so
/// those that it is given wait again, and are handed on at a pace that it can follow.
class Events {
 public:
  explicit Events(GLFWwindow* window);
  ~Events();
  Events(const Events&) = delete;
  Events& operator=(const Events&) = delete;

  /// Call it after GLFW has polled. Returns whether the window or the mouse may have changed. Each query
  /// of them is a round trip to the X server, so none is made while nothing happens.
  bool poll_window();
  /// In pixels.
  [[nodiscard]] Extent size() const { return size_; }
  [[nodiscard]] bool is_minimised() const { return is_minimised_; }

  /// Hands queued input to Dear ImGui. Call it once a frame.
  void feed_imgui();
  [[nodiscard]] bool has_backlog() const;

  /// The next key that is pressed or repeats, or the next character. There is none while a click before it
  /// has still to take effect. Dear ImGui gets releases and modifiers from here, and nothing else.
  std::optional<Keystroke> next_keystroke();
  void give_to_imgui(const Keystroke& stroke);
  /// Drops the character that this key types, and its repeats, since the key has done something else.
  void use_up(const Keystroke& stroke) { used_key_ = stroke.key; }
  /// The file dropped since the last call, or nothing.
  std::string take_dropped_file() { return std::exchange(dropped_file_, {}); }
  /// Whether the window system has lost some of the picture since the last call.
  bool take_damage() { return std::exchange(is_damaged_, false); }

 private:
  /// Dear ImGui takes a few frames to process a quick click.
  static constexpr int kPollsAfterEvent = 4;

  void hand_on(const Keystroke& stroke) const;

  GLFWwindow* window_;
  std::deque<std::optional<Keystroke>> queue_;  ///< An empty one stands for a change of a mouse button.
  bool awaits_frame_ = false;
  std::optional<int> used_key_;
  std::set<int> down_in_imgui_;
  std::deque<Keystroke> backlog_;
  std::string dropped_file_;
  bool is_damaged_ = false;
  int polls_due_ = kPollsAfterEvent;
  Stopwatch since_poll_;
  Stopwatch since_frame_;
  Extent size_;
  bool is_minimised_ = false;
};

}  // namespace clscope
