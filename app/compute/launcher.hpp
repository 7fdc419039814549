#pragma once

#include <functional>
#include <span>

#include "compute/device.hpp"
#include "compute/kernel.hpp"
#include "core/progress.hpp"

namespace clscope {

/// Desktop drivers reset a GPU whose launch takes seconds, and nothing can be cancelled inside one.
constexpr double kSliceMs = 50;

struct LaunchTimes {
  double total_ms = 0;          ///< Device time, summed over all slices.
  std::vector<double> each_ms;  ///< The same for each launch.
  int slices = 0;
  double longest_slice_ms = 0;
  /// Whether a kernel went out in a shape that it had not had before. A driver may compile it again for that.
  bool had_new_shape = false;
};

/// Runs the launches in order and waits for them. Work that would take longer than about `slice_ms` goes out
/// in slices of that length, between which `progress` is updated and may cancel it by throwing Interrupted.
/// `before_waiting` is called once the last slice is queued. Throws BeyondDevice for a work-group that the
/// kernel cannot have.
LaunchTimes run_launches(const Device& device, std::span<const Launch> launches, Progress& progress,
                         double slice_ms = kSliceMs, const std::function<void()>& before_waiting = {});

/// Device time of a finished command, or `wall_ms` if the driver gives none: Rusticl 22 always says 1 ns.
double device_ms(const cl::Event& event, double wall_ms);

}  // namespace clscope
