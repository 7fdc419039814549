#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "platform/clock.hpp"

namespace clscope {

/// Whether a scene is playing, and which frame comes next.
class Playback {
 public:
  void set_paused(bool paused) {
    paused_ = paused;
    held_frame_.reset();
  }
  /// Pauses, and makes the jobs requested from now on start at this frame.
  void hold_at(std::int64_t frame) {
    paused_ = true;
    steps_ = 0;
    held_frame_ = frame;
  }
  /// Plays, and makes the jobs requested from now on start at frame 0, until set_paused is called.
  void restart() {
    hold_at(0);
    paused_ = false;
  }
  /// Pauses, and asks for one more frame.
  void step() {
    set_paused(true);
    ++steps_;
  }
  /// Replaces the number of frames that are still wanted during the pause.
  void set_steps(std::int64_t steps) { steps_ = steps; }
  void seek(std::int64_t frame) { position_ = static_cast<double>(frame); }

  /// Moves on, if a frame is wanted, and returns the frame's number.
  std::int64_t advance() {
    if (wants_frame()) position_ += stride();
    return frame();
  }
  /// Call it for each frame shown, with the time since the one before.
  void note_frame(Seconds interval) {
    steps_ = std::max<std::int64_t>(steps_ - 1, 0);
    if (!paused_)
      stride_ = std::lerp(stride_, std::min(interval.count() * speed * kFramesPerSecond, 10.0), 0.1);
  }

  [[nodiscard]] bool paused() const { return paused_; }
  [[nodiscard]] bool wants_frame() const { return !paused_ || steps_ > 0; }
  [[nodiscard]] std::int64_t frame() const { return std::llround(position_); }
  [[nodiscard]] std::optional<std::int64_t> held_frame() const { return held_frame_; }
  /// How far the next frame is from this one.
  [[nodiscard]] double stride() const {
    // Near a stride of one, as with vsync, rounding would drop or repeat a frame now and then.
    return paused_ || std::abs(stride_ - 1) < 0.1 ? 1 : stride_;
  }

  double speed = 1;  ///< Below 1, the animation runs in slow motion.

 private:
  /// Frame numbers follow the clock at this rate, so that animation is as fast at 10 FPS as at 1000.
  static constexpr double kFramesPerSecond = 60;

  bool paused_ = false;
  std::int64_t steps_ = 0;
  std::optional<std::int64_t> held_frame_;
  double position_ = 0;  ///< In frames.
  double stride_ = 1;    ///< How far the position moves for each frame shown.
};

}  // namespace clscope
