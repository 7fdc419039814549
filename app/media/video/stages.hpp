#pragma once

#include <cstdint>
#include <functional>

namespace clscope {

/// Three stages that work on numbered items at once. Item N lives in slot N % slots, which bounds memory.
struct Stages {
  int slots;
  int lanes;
  /// On a thread of its own, in order. False when there are no more items.
  std::function<bool(std::int64_t item)> produce;
  /// On one thread for each lane.
  std::function<void(int lane, std::int64_t item)> transform;
  /// On the caller's thread, in order.
  std::function<void(std::int64_t item)> consume;
};

/// Returns the number of items. The first exception from any stage ends them all, and is rethrown.
std::int64_t run_stages(const Stages& stages);

}  // namespace clscope
