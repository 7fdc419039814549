#include "stress/mixed_load.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "compute/guards.hpp"
#include "compute/launcher.hpp"
#include "core/text.hpp"

namespace clscope {
namespace {

/// Short enough for a desktop to stay usable, and long enough to hide the gap between two launches.
constexpr double kMixedLaunchMs = 25;
/// So many launches wait in the queue, and make up a turn.
constexpr std::size_t kQueuedLaunches = 4;
constexpr int kMostRoundsPerTrip = 64;
/// What each sweep adds to the key of the memory's pattern.
constexpr int kKeyStep = 0x6A09E667;
/// A launch may sweep one chunk many times, so a chunk must be far larger than any cache.
constexpr std::size_t kMixedChunkBytes = 1 << 30;

MemoryAmount usual_memory(const DeviceInfo& device) {
  const std::size_t most = device.shares_memory || !device.is_gpu ? kMixedChunkBytes / 4 : kMixedChunkBytes;
  return {.bytes = static_cast<double>(std::min({most, device.memory / 8, device.largest_allocation}))};
}

/// Rusticl on llvmpipe silently ends a work-item's loops after 65,535 repeats in all.
double most_rounds_per_launch(const DeviceInfo& device) {
  return !device.is_gpu && contains_ignoring_case(device.platform, "rusticl") ? 1000 : 1e6;
}

}  // namespace

MixedLoad::MixedLoad(Device& device, const Request& request, Progress& progress)
    : device_(device),
      fault_(request.fault),
      seed_(request.seed),
      shape_(shape_for(device.info(), request.emulates_matrix_units)),
      problems_(shape_.uses_matrix_units, shape_.shears, request.seed),
      kernel_(build_kernel(request)),
      table_(device.allocate(problems_.table().size_bytes())),
      findings_(device.allocate(sizeof(QueuedLaunch::findings))),
      memory_(device, request.memory.value_or(usual_memory(device.info())), progress, kMixedChunkBytes) {
  device.queue().enqueueWriteBuffer(table_, CL_TRUE, 0, problems_.table().size_bytes(),
                                    problems_.table().data());
  balance(progress);
}

// The device still writes findings into the queued launches.
MixedLoad::~MixedLoad() { clFinish(device_.queue()()); }

MixedLoad::Shape MixedLoad::shape_for(const DeviceInfo& device, bool emulates_matrix_units) {
  if (emulates_matrix_units) return {true, MixedProblems::kRows, 4, 1};
  if (!device.is_gpu) return {false, 1, 16, 1};
  // Slower matrix units leave time for more arithmetic beside each product.
  if (device.nvidia_capability >= 80) return {true, 256, 8, device.has_fast_matrix_units() ? 1 : 4};
  // One group is to fill one compute unit, and what Intel calls one is a small part of a core.
  const int group = contains_ignoring_case(device.vendor, "intel") ? 64 : 256;
  return {false, std::min(group, device.largest_group), 4, 1};
}

Kernel MixedLoad::build_kernel(const Request& request) {
  Defines defines = problems_.defines();
  defines.insert({{"GROUP", shape_.group},
                  {"VECTORS", shape_.vectors},
                  {"KEY_STEP", kKeyStep},
                  {"FAULT", static_cast<int>(request.fault)},
                  {"FAULTY_UNITS", request.faulty_unit ? 1 << *request.faulty_unit : (1 << kUnits) - 1}});
  Kernel kernel = device_.kernel(kMixedKernelFile, "load_all", defines);
  if (kernel.largest_group >= shape_.group) return kernel;
  // A small GPU may not have the registers for so many work-items.
  defines["GROUP"] = shape_.group =
      static_cast<int>(std::bit_floor(static_cast<unsigned>(kernel.largest_group)));
  return device_.kernel(kMixedKernelFile, "load_all", defines);
}

/// Gives a trip as many rounds as take the time that its memory does, so that neither waits for the other.
/// Each is timed alone, and the rounds on one compute unit, so that a part load does not start with a full
/// one.
void MixedLoad::balance(Progress& progress) {
  Turns& turns = balancing_.emplace(Turns{});
  const auto ms_per_trip = [&](int groups, int rounds, double trips) {
    double least = INFINITY;
    for (int attempt = 0; attempt < 3; ++attempt) {
      progress.throw_if_cancelled();
      enqueue(groups, rounds, trips);
      least = std::min(least, collect(turns));
    }
    return least;
  };
  const double round_ms = ms_per_trip(1, kMostRoundsPerTrip, 8) / kMostRoundsPerTrip;
  const double memory_ms = ms_per_trip(device_.info().compute_units, 0, 256);
  rounds_ = static_cast<int>(std::clamp<double>(std::round(memory_ms / round_ms), 1, kMostRoundsPerTrip));
  trips_per_launch_ = kMixedLaunchMs / (memory_ms + rounds_ * round_ms);

  const Launch buffers{kernel_, {table_, memory_.chunks().front().buffer, findings_}};
  if (const std::string problem = find_stray_write(device_, {&buffers, 1}); !problem.empty())
    turns.of_unit[kMemory].fail(problem);
  for (Turn& turn : turns.of_unit) turn.is_warm_up = true;
}

MixedLoad::Turns MixedLoad::take_turn(int busy_units, Progress& progress) {
  if (fault_ == Fault::kHang) Injector{fault_}.run(device_, {}, {}, progress);
  if (balancing_) {
    balancing_->busy_units = busy_units;
    return *std::exchange(balancing_, {});
  }
  progress.throw_if_cancelled();
  Turns turns{.busy_units = queued_.empty() ? busy_units : queued_.front().groups};
  // A driver may compile the kernel again for each number of groups.
  const bool is_warm_up = !std::exchange(is_warm_, turns.busy_units == busy_units) && !device_.info().is_gpu;
  for (std::size_t count = 0; count < kQueuedLaunches; ++count) {
    while (queued_.size() < kQueuedLaunches) enqueue(busy_units, rounds_, trips_per_launch_);
    if (queued_.front().groups != turns.busy_units) break;
    trips_per_launch_ = std::min(kMixedLaunchMs / collect(turns), 4 * trips_per_launch_);
  }
  for (Turn& turn : turns.of_unit) turn.is_warm_up = is_warm_up;
  return turns;
}

void MixedLoad::enqueue(int groups, int rounds, double trips) {
  std::vector<MemoryLoad::Chunk>& chunks = memory_.chunks();
  MemoryLoad::Chunk& chunk = chunks[next_chunk_];
  const int per_trip = groups * shape_.group * shape_.vectors;
  const double most_trips = most_rounds_per_launch(device_.info()) / std::max(rounds, 1);
  const auto wanted = static_cast<std::size_t>(std::clamp(trips, 1.0, most_trips));
  const cl_uint first = next_vector_;
  const auto end = static_cast<cl_uint>(std::min<std::size_t>(first + wanted * per_trip, chunk.vectors));
  const bool reaches_end = std::cmp_equal(end, chunk.vectors);
  // A short last chunk gets no more sweeps than the others, since it may fit in a cache.
  const auto sweeps = static_cast<cl_uint>(
      first == 0 && reaches_end ? std::max<std::size_t>(wanted / divide_up(chunks[0].vectors, per_trip), 1)
                                : 1);
  QueuedLaunch& launch =
      queued_.emplace_back(QueuedLaunch{groups, rounds, next_chunk_, first, end, chunk.key, sweeps,
                                        sweeps * divide_up(static_cast<int>(end - first), per_trip)});

  const cl::CommandQueue& queue = device_.queue();
  device_.fill(findings_, 0);
  cl_uint place = 0;
  const auto pass = [&](const auto&... arguments) { (kernel_.handle.setArg(place++, arguments), ...); };
  pass(table_, chunk.buffer, first, end, chunk.key, sweeps, rounds, findings_);
  queue.enqueueNDRangeKernel(kernel_.handle, cl::NullRange, static_cast<std::size_t>(groups) * shape_.group,
                             shape_.group, nullptr, &launch.ran);
  queue.enqueueReadBuffer(findings_, CL_FALSE, 0, sizeof(launch.findings), launch.findings.data(), nullptr,
                          &launch.was_read);
  queue.flush();

  next_vector_ = reaches_end ? 0 : end;
  if (!reaches_end) return;
  chunk.key += sweeps * kKeyStep;
  next_chunk_ = (next_chunk_ + 1) % chunks.size();
}

double MixedLoad::collect(Turns& turns) {
  const QueuedLaunch& launch = queued_.front();
  launch.was_read.wait();
  const double ms = device_ms(launch.ran, std::exchange(since_collecting_, {}).ms());
  const double all_vectors = static_cast<double>(memory_.bytes()) / sizeof(cl_uint4);
  const double swept = static_cast<double>(launch.end - launch.first) * launch.sweeps;
  const double computed = static_cast<double>(launch.trips) * launch.groups * shape_.group * shape_.vectors;
  for (const Unit unit : {kArithmetic, kMatrix, kMemory}) {
    if (unit != kMemory && launch.rounds == 0) continue;
    turns.of_unit.at(unit).passes.push_back({(unit == kMemory ? swept : computed) / all_vectors, ms});
    judge(launch, unit, turns.of_unit.at(unit));
  }
  const double ms_per_trip = ms / launch.trips;
  queued_.pop_front();
  return ms_per_trip;
}

void MixedLoad::judge(const QueuedLaunch& launch, Unit unit, Turn& turn) const {
  const Findings& found = launch.findings.at(unit);
  const cl_uint rounds = launch.trips * launch.rounds;
  // The device's count wraps round, and so does this.
  const cl_uint checks =
      (unit == kMemory ? launch.trips * (shape_.vectors / 4) : 2 * rounds) * launch.groups * shape_.group;
  const cl_uint sample = unit == kArithmetic ? problems_.arithmetic_sample(rounds - 1)
                         : unit == kMatrix
                             ? problems_.matrix_sample(rounds - 1)
                             : pattern_word(4 * launch.first, launch.key + (launch.sweeps - 1) * kKeyStep);
  const std::string words = fmt::format("{} word{}", found.wrong_words, found.wrong_words == 1 ? "" : "s");
  if (found.wrong_words > 0 && unit == kMemory) {
    const std::size_t vector = found.place + std::size_t{found.word} / 4 * shape_.group;
    turn.fail(fmt::format("{} of chunk {} lost the pattern; one is at byte {}", words, launch.chunk,
                          sizeof(cl_uint4) * vector + sizeof(cl_uint) * (found.word % 4)),
              {{found.expected, found.actual}});
  } else if (found.wrong_words > 0) {
    turn.fail(fmt::format("{} differed from the CPU's answer; one is from work-group {}", words, found.place),
              {{found.expected, found.actual}});
  } else if (found.checks != checks) {
    turn.fail(fmt::format("a launch made {} comparisons instead of {}", found.checks, checks));
  } else if (found.sample != sample) {
    turn.fail("the device passed a word that the CPU finds wrong", {{sample, found.sample}});
  }
}

Result MixedLoad::result_for(Unit unit) const {
  Result result{.scene = std::string(kUnitNames.at(unit)), .params = {{"rounds", rounds_}}, .seed = seed_};
  if (unit == kMemory) {
    memory_.describe_in(result);
    return result;
  }
  if (unit == kMatrix) result.variant = shape_.uses_matrix_units ? "tensor" : "portable";
  const double rounds = static_cast<double>(memory_.bytes()) / sizeof(cl_uint4) / shape_.vectors * rounds_;
  result.rates["operations_per_frame"] =
      rounds * (unit == kMatrix ? problems_.matrix_operations() : problems_.arithmetic_operations());
  return result;
}

std::string MixedLoad::hardware_of(Unit unit) const {
  if (unit == kMemory) return "memory";
  if (unit == kArithmetic) return "arithmetic units";
  return shape_.uses_matrix_units ? "matrix units" : "matrix products on the arithmetic units";
}

}  // namespace clscope
