#include "compute/launcher.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "platform/clock.hpp"
#include "platform/error.hpp"

namespace clscope {
namespace {

/// Slices of a launch with no work-group size are counted in blocks of this many items.
constexpr Extent kImplicitBlock{64, 1, 1};
/// A slice is at most this many times the largest before it, in case that one was too short to time well.
constexpr double kGrowth = 16;

cl::NDRange to_range(Extent size) {
  return {static_cast<std::size_t>(size.x), static_cast<std::size_t>(size.y),
          static_cast<std::size_t>(size.z)};
}

double units_of(const Launch& launch) { return static_cast<double>(launch.items.count()) * launch.weight; }

/// What PoCL, for one, compiles a kernel for: the work-group size or what decides it, whether the range has
/// an offset, and about how long it is.
std::array<int, 5> shape_of(const Launch& launch, Index first, Extent items) {
  const Extent group = launch.group.value_or(items);
  const auto longest = static_cast<unsigned>(std::max({items.x, items.y, items.z}));
  return {group.x, group.y, group.z, first == Index{} ? 0 : 1, static_cast<int>(std::bit_width(longest + 1))};
}

void require_group_fits(const DeviceInfo& device, const Launch& launch) {
  if (!launch.group) return;
  const Extent group = *launch.group;
  const Extent sides = device.largest_group_sides;
  if (std::cmp_greater(group.count(), launch.kernel.largest_group) || group.x > sides.x ||
      group.y > sides.y || group.z > sides.z) {
    throw BeyondDevice("a work-group of {} is too large: on {} this kernel allows {} work-items",
                       to_string(group, group.z > 1 ? 3 : 2), device.name, launch.kernel.largest_group);
  }
}

/// Keeps about one slice's worth of work in the queue, so that short launches go out back to back and long
/// ones can be cancelled.
class Launcher {
 public:
  Launcher(const Device& device, std::span<const Launch> launches, Progress& progress, double slice_ms)
      : device_(device), launches_(launches), progress_(progress), slice_ms_(slice_ms) {
    times_.each_ms.resize(launches.size());
    for (const Launch& launch : launches) total_units_ += units_of(launch);
  }

  LaunchTimes run(const std::function<void()>& before_waiting) {
    for (std::size_t number = 0; number < launches_.size(); ++number) {
      try {
        enqueue_in_slices(number);
      } catch (const cl::Error& error) {
        if (error.err() > CL_INVALID_ARG_INDEX || error.err() < CL_INVALID_KERNEL_ARGS) throw;
        const Launch& launch = launches_[number];
        throw DeviceError("kernel {} does not take the {} arguments that it is given, in {}",
                          launch.kernel.handle.getInfo<CL_KERNEL_FUNCTION_NAME>(), launch.arguments.size(),
                          launch.kernel.origin);
      }
    }
    if (before_waiting) before_waiting();
    collect();
    return times_;
  }

 private:
  struct Slice {
    cl::Event event;
    std::size_t launch;
    double units;
  };

  void enqueue_in_slices(std::size_t number) {
    const Launch& launch = launches_[number];
    cl::Kernel kernel = launch.kernel.handle;
    for (cl_uint place = 0; const Argument& argument : launch.arguments) {
      std::visit([&](const auto& value) { kernel.setArg(place++, value); }, argument);
    }
    const Extent block = launch.group.value_or(kImplicitBlock);
    const Extent grid = divide_up(launch.items, block);
    const Extent limit =
        launch.group ? Extent{grid.x * block.x, grid.y * block.y, grid.z * block.z} : launch.items;
    const double units_per_block = units_of(launch) / static_cast<double>(grid.count());
    Kernel::Pace& pace = *launch.kernel.pace;

    for (std::size_t done = 0; done < grid.count();) {
      if (queued_ms_ >= slice_ms_ / 2) {
        collect();
        progress_.reach(done_units_ / total_units_, times_.total_ms);
      }
      const std::size_t most =
          launch.may_split ? blocks_in_slice(pace, units_per_block, grid.count()) : grid.count();
      const Box blocks = next_slice(grid, done, most);
      const Box items = tiles_to_elements(blocks, block, limit);
      const double units = units_per_block * static_cast<double>(blocks.size.count());
      const Index first = items.origin + launch.origin;
      times_.had_new_shape |= pace.shapes.insert(shape_of(launch, first, items.size)).second;
      cl::Event event;
      device_.queue().enqueueNDRangeKernel(kernel, to_range({first.x, first.y, first.z}),
                                           to_range(items.size),
                                           launch.group ? to_range(block) : cl::NullRange, nullptr, &event);
      queued_.push_back({event, number, units});
      // A slice of a size not seen before is waited for, to learn from it.
      queued_ms_ += units > pace.largest_launch ? slice_ms_ : units * pace.ms_per_unit;
      done += blocks.size.count();
    }
  }

  [[nodiscard]] std::size_t blocks_in_slice(const Kernel::Pace& pace, double units_per_block,
                                            std::size_t all) const {
    const auto one_for_each_core = static_cast<std::size_t>(device_.info().compute_units);
    if (pace.largest_launch == 0) return one_for_each_core;
    const double units = std::min(slice_ms_ / pace.ms_per_unit, kGrowth * pace.largest_launch);
    if (units / units_per_block >= static_cast<double>(all)) return all;
    // Powers of two keep the shapes few: PoCL compiles the kernel again for each implicit work-group size.
    return std::max(one_for_each_core,
                    std::bit_floor(static_cast<std::size_t>(units / units_per_block * 1.4)));
  }

  void collect() {
    device_.queue().finish();
    const double wall_ms = std::exchange(since_collecting_, {}).ms();
    for (const Slice& slice : queued_) {
      const double ms = device_ms(slice.event, wall_ms / static_cast<double>(queued_.size()));
      Kernel::Pace& pace = *launches_[slice.launch].kernel.pace;
      // A short remainder is mostly overhead, and says little about the pace.
      if (slice.units * 2 >= pace.largest_launch || ms > slice_ms_ / 4) pace.ms_per_unit = ms / slice.units;
      pace.largest_launch = std::max(pace.largest_launch, slice.units);
      done_units_ += slice.units;
      times_.total_ms += ms;
      times_.each_ms[slice.launch] += ms;
      times_.longest_slice_ms = std::max(times_.longest_slice_ms, ms);
      ++times_.slices;
    }
    queued_.clear();
    queued_ms_ = 0;
  }

  const Device& device_;
  std::span<const Launch> launches_;
  Progress& progress_;
  double slice_ms_;
  double total_units_ = 0;
  double done_units_ = 0;
  std::vector<Slice> queued_;
  double queued_ms_ = 0;
  Stopwatch since_collecting_;
  LaunchTimes times_;
};

}  // namespace

LaunchTimes run_launches(const Device& device, std::span<const Launch> launches, Progress& progress,
                         double slice_ms, const std::function<void()>& before_waiting) {
  for (const Launch& launch : launches) require_group_fits(device.info(), launch);
  progress.reach(0, 0);
  return Launcher(device, launches, progress, slice_ms).run(before_waiting);
}

double device_ms(const cl::Event& event, double wall_ms) {
  cl_ulong start = 0;
  cl_ulong end = 0;
  if (clGetEventProfilingInfo(event(), CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr) != CL_SUCCESS ||
      clGetEventProfilingInfo(event(), CL_PROFILING_COMMAND_START, sizeof start, &start, nullptr) !=
          CL_SUCCESS) {
    // While other threads use the context, NVIDIA's driver may have no times yet after clFinish. Nor has a
    // command that failed, and waiting for that one throws.
    event.wait();
    return wall_ms;
  }
  return end > start + 1 ? static_cast<double>(end - start) * 1e-6 : wall_ms;
}

}  // namespace clscope
