#pragma once

#include <cstdint>
#include <functional>

#include "core/array.hpp"
#include "core/progress.hpp"
#include "platform/clock.hpp"

namespace clscope {

/// Three steps that turn one stream of arrays into another. They work at once, on different items.
struct ReadComputeWrite {
  Layout layout;    ///< Of every input and output.
  int lanes = 1;    ///< How many items are computed at once.
  int buffers = 2;  ///< Memory holds this many inputs and as many outputs, however long the stream is.
  /// On a thread of its own, in order. It returns false if there is no such item. With two buffers or more,
  /// it may still read the input that it filled last.
  std::function<bool(std::int64_t item, Array& in)> read;
  /// On one thread for each lane.
  std::function<void(int lane, std::int64_t item, const Array& in, Array& out)> compute;
  /// On the caller's thread, in order.
  std::function<void(std::int64_t item, const Array& out)> write;
  /// If given, it runs on the caller's thread while the first items are read, and before any is computed.
  std::function<void()> set_up;
};

/// How long each step was busy. The steps overlap, so the sum is more than the time that passed.
struct StreamTimes {
  std::int64_t items = 0;
  Seconds read{};
  Seconds compute{};  ///< While at least one lane was at work.
  Seconds write{};
};

/// The same steps, for a caller that keeps the items' memory itself.
struct StreamSteps {
  int lanes = 1;
  int buffers = 2;  ///< No step gets more than this many items ahead of the next.
  int lookahead =
      0;  ///< An item is computed once this many more are read, or all are. It is below `buffers`.
  std::function<bool(std::int64_t item)> read;
  std::function<void(int lane, std::int64_t item)> compute;
  std::function<void(std::int64_t item)> write;
  std::function<void()> set_up;
};

/// The first exception from any step ends them all, and is rethrown. Cancelling `progress` does the same.
StreamTimes run_stream(const ReadComputeWrite& steps, const Progress& progress);
StreamTimes run_steps(const StreamSteps& steps, const Progress& progress);

}  // namespace clscope
