#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "platform/clock.hpp"
#include "scenes/scene.hpp"

namespace clscope {

/// The variant that races `running`. It is `wanted`, unless that is `running` itself; then it is the
/// plainest, the fastest or the second, whichever is the first to differ. It is empty if nothing is wanted,
/// or the scene has no other. `auto_is_running` says that "auto" is known to choose `running`.
std::string choose_rival(const Scene& scene, std::string_view wanted, std::string_view running,
                         bool auto_is_running);

/// Makes each side of a race advance at the pace of its own kernels.
class RacePace {
 public:
  enum Side { kRival, kLeader };

  /// Each side's kernel time for a frame, or 0 while that is unknown.
  void set_times(double rival_ms, double leader_ms) { ms_ = {rival_ms, leader_ms}; }
  [[nodiscard]] double ms(Side side) const { return ms_.at(side); }
  [[nodiscard]] bool has_times() const { return ms_[kRival] > 0 && ms_[kLeader] > 0; }
  /// As a share of the faster side's speed. It is 1 until both times are known.
  [[nodiscard]] double speed(Side side) const;

  /// The turn goes to the side that has had less of the device's time, so a side that is ten times as fast
  /// computes ten times as many frames.
  [[nodiscard]] Side next() const { return lead_ > 0 ? kRival : kLeader; }
  void note_frame(Side side);
  [[nodiscard]] std::int64_t frames(Side side) const { return frames_.at(side); }

  /// In a still picture, frames cannot be told apart. So each side also has sweeps: frames on a clock that
  /// is slowed until the eye can follow the faster side.
  void advance_sweeps(Seconds played);
  [[nodiscard]] double sweeps(Side side) const { return sweeps_.at(side); }
  /// How many times that clock is slower than a real one: at least 1.
  [[nodiscard]] double slowdown() const;

 private:
  std::array<double, 2> ms_{};
  std::array<std::int64_t, 2> frames_{};
  std::array<double, 2> sweeps_{};
  double lead_ = 0;  ///< How much more time the leader has had, in frames of the slower side.
};

}  // namespace clscope
