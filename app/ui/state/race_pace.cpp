#include "ui/state/race_pace.hpp"

#include <algorithm>

namespace clscope {
namespace {

/// The first times include the driver's warming up, so the sides alternate until each has this many frames.
constexpr std::int64_t kFramesToSettle = 3;
/// One wild time must not keep a side waiting for minutes, so it waits for at most this many frames.
constexpr double kMostFramesInARow = 1000;
constexpr double kShortestSweepMs = 600;

}  // namespace

std::string choose_rival(const Scene& scene, std::string_view wanted, std::string_view running,
                         bool auto_is_running) {
  if (wanted.empty() || scene.variants.size() < 2) return "";
  for (const std::string_view name : {wanted, scene.variants.front().name, kAuto}) {
    if (name == kAuto ? !auto_is_running : name != running) return std::string(name);
  }
  return std::string(scene.variants[1].name);
}

double RacePace::speed(Side side) const { return has_times() ? std::ranges::min(ms_) / ms(side) : 1; }

void RacePace::note_frame(Side side) {
  const bool has_settled = has_times() && std::ranges::min(frames_) >= kFramesToSettle;
  const double share = has_settled ? std::max(ms(side) / std::ranges::max(ms_), 1 / kMostFramesInARow) : 1;
  lead_ = std::clamp(lead_ + (side == kLeader ? share : -share), -1.0, 1.0);
  ++frames_.at(side);
}

void RacePace::advance_sweeps(Seconds played) {
  if (!has_times()) return;
  for (const Side side : {kRival, kLeader})
    sweeps_.at(side) += 1000 * played.count() / (ms(side) * slowdown());
}

double RacePace::slowdown() const {
  return has_times() ? std::max(kShortestSweepMs / std::ranges::min(ms_), 1.0) : 1;
}

}  // namespace clscope
