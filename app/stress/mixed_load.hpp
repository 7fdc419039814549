#pragma once

#include <array>
#include <deque>
#include <optional>
#include <string_view>

#include "engine/fault.hpp"
#include "platform/clock.hpp"
#include "report/report.hpp"
#include "stress/memory_load.hpp"
#include "stress/mixed_problems.hpp"

namespace clscope {

constexpr std::string_view kMixedKernelFile = "cl/stress/mixed.cl";

/// Loads the arithmetic units, the matrix units and the memory at once, with cl/stress/mixed.cl. Launches are
/// always queued behind the running one, so the device never pauses. One pass over the memory is a frame.
class MixedLoad {
 public:
  enum Unit { kArithmetic, kMatrix, kMemory, kUnits };
  /// The `scene` of each one's result.
  static constexpr std::array<std::string_view, kUnits> kUnitNames{"arithmetic", "matrix", "memory"};

  struct Request {
    std::optional<MemoryAmount> memory;
    std::uint32_t seed = 1;
    Fault fault = Fault::kNone;
    std::optional<Unit> faulty_unit;  ///< With none, the fault is in all three.
    /// For tests: the kernel for matrix units runs on a device that has none, on an emulation.
    bool emulates_matrix_units = false;
  };

  struct Turns {
    std::array<Turn, kUnits> of_unit;
    int busy_units = 0;  ///< The compute units that did this work.
  };

  MixedLoad(Device& device, const Request& request, Progress& progress);
  ~MixedLoad();
  MixedLoad(const MixedLoad&) = delete;
  MixedLoad& operator=(const MixedLoad&) = delete;

  /// Work that is queued from now on keeps `busy_units` compute units busy. Throws Interrupted when a stop is
  /// requested.
  Turns take_turn(int busy_units, Progress& progress);

  /// The result of one kind of unit, before any work is counted.
  [[nodiscard]] Result result_for(Unit unit) const;
  /// What to blame for that result's errors.
  [[nodiscard]] std::string hardware_of(Unit unit) const;

 private:
  /// How the kernel is fitted to the device.
  struct Shape {
    bool uses_matrix_units;
    int group;
    int vectors;  ///< That a work-item rewrites in a trip.
    int shears;
  };

  /// What a launch reports about one kind of unit.
  struct Findings {
    cl_uint checks, sample, wrong_words, place, word, actual, expected;
  };

  struct QueuedLaunch {
    int groups;
    int rounds;  ///< In each trip.
    std::size_t chunk;
    cl_uint first;
    cl_uint end;
    cl_uint key;
    cl_uint sweeps;
    cl_uint trips;  ///< In all sweeps.
    cl::Event ran;
    cl::Event was_read;
    std::array<Findings, kUnits> findings;
  };

  static Shape shape_for(const DeviceInfo& device, bool emulates_matrix_units);
  /// It makes the group smaller if the kernel needs that.
  Kernel build_kernel(const Request& request);
  void balance(Progress& progress);
  /// Queues a launch of about this many trips.
  void enqueue(int groups, int rounds, double trips);
  /// Waits for the oldest launch, adds it to `turns`, and returns the milliseconds that one of its trips
  /// took.
  double collect(Turns& turns);
  void judge(const QueuedLaunch& launch, Unit unit, Turn& turn) const;

  Device& device_;
  Fault fault_;
  std::uint32_t seed_;
  Shape shape_;
  MixedProblems problems_;
  Kernel kernel_;
  cl::Buffer table_;
  cl::Buffer findings_;
  MemoryLoad memory_;  ///< Allocated last, since it may take all that there is.

  int rounds_ = 1;
  double trips_per_launch_ = 1;
  bool is_warm_ = false;
  std::size_t next_chunk_ = 0;
  cl_uint next_vector_ = 0;  ///< Those before it in that chunk hold the pattern that follows its key.
  std::deque<QueuedLaunch> queued_;
  std::optional<Turns> balancing_;  ///< Until the first turn takes it.
  Stopwatch since_collecting_;
};

}  // namespace clscope
