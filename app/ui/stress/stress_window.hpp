#pragma once

#include <functional>
#include <optional>

#include "core/array.hpp"
#include "platform/clock.hpp"
#include "report/report.hpp"
#include "ui/files/window_state.hpp"

namespace clscope {

/// What the window knows of a stress run, which goes on in other threads and processes.
struct WatchedRun {
  std::function<void()> start;  ///< Called once the window is open, so not at all if there is no display.
  std::function<Report()> report;
  /// Gives a picture of the load, at most once. Until there is one, it gives nothing.
  std::function<std::optional<Array>()> take_picture;
  std::function<bool()> is_over;
  std::function<void()> finish_early;
  std::optional<Seconds> length;
  std::optional<int> frames;
  bool waits_at_verdict = false;
};

/// Shows the run until the window is closed or a stop is requested, or else until the run is over and its
/// verdict has been shown. It computes nothing, and draws about once a second, so that the load keeps the
/// device. Throws Unsupported if no window can be opened.
void show_stress_run(const WatchedRun& run, const WindowState& opening);

}  // namespace clscope
