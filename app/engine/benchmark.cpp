
#include <algorithm>
#include <array>
#include <thread>

#include "compute/device_list.hpp"
#include "compute/guards.hpp"
#include "compute/launcher.hpp"
#include "core/progress.hpp"
#include "engine/benchmark.hpp"

namespace clscope {
namespace {

/// The first output, or all its parts.
std::vector<Layout> main_array_of(const Workload& workload) {
  std::vector<Layout> parts;
  for (const Output& output : workload.outputs()) {
    if (parts.empty() || !output.part.empty()) parts.push_back(output.layout);
  }
  return parts;
}

/// The fastest way to copy an array differs between drivers, so two are timed and the better one counts.
class CopyBaseline {
 public:
  CopyBaseline(Device& device, const Targets& spare, const std::vector<Layout>& parts, Progress& progress) {
    const Kernel kernel = device.kernel("cl/common/copy.cl", "copy");
    Targets from;
    Targets to;
    for (const Layout& part : parts) {
      from.push_back(spare.empty() ? device.allocate(part.bytes()) : spare.at(from.size()));
      to.push_back(device.allocate(part.bytes()));
      // Memory that was never written may be one page of zeros, which is quick to read.
      device.fill(from.back(), kPoison / 2);
      const int vectors = static_cast<int>(part.bytes() / sizeof(cl_uint4));
      launches.push_back({kernel,
                          {from.back(), to.back(), vectors},
                          {std::max(vectors, 1)},
                          Extent{std::min(256, kernel.largest_group)}});
      bytes += static_cast<double>(part.bytes());
    }
    const auto checked = [&device, from, to](const std::function<double()>& copy) {
      return [&device, from, to, copy] {
        // Read first, so that the copy finds the caches as a kernel does.
        const std::vector<Checksum> originals = checksums_of(device, from);
        poison(device, {}, to);
        device.queue().finish();
        const double ms = copy();
        if (checksums_of(device, to) != originals || originals.front() == 0) {
          throw WrongWhileTimed{
              StageCheck::failure(kKernelStage, kWhileTimed, "a plain copy differs from its original")};
        }
        return Samples{ms};
      };
    };
    by_driver_.take = checked([&device, from, to] {
      double ms = 0;
      for (std::size_t part = 0; part < to.size(); ++part) {
        const Stopwatch wall;
        cl::Event event;
        device.queue().enqueueCopyBuffer(from[part], to[part], 0, 0, to[part].getInfo<CL_MEM_SIZE>(), nullptr,
                                         &event);
        event.wait();
        ms += device_ms(event, wall.ms());
      }
      return ms;
    });
    by_kernel_.take = checked([this, &device, &progress, from, to] {
      const double ms = run_launches(device, launches, progress).total_ms;
      // The kernel leaves out the few bytes after the last whole vector.
      for (std::size_t part = 0; part < to.size(); ++part) {
        const std::size_t size = to[part].getInfo<CL_MEM_SIZE>();
        if (const std::size_t rest = size % sizeof(cl_uint4); rest > 0)
          device.queue().enqueueCopyBuffer(from[part], to[part], size - rest, size - rest, rest);
      }
      return ms;
    });
  }

  std::vector<Meter*> meters() { return {&by_driver_, &by_kernel_}; }
  [[nodiscard]] double ms() const {
    return std::min(summarise(by_driver_.samples).median, summarise(by_kernel_.samples).median);
  }

  double bytes = 0;  ///< Of the array.
  std::vector<Launch> launches;

 private:
  Meter by_driver_;
  Meter by_kernel_;
};

/// Fixed arithmetic on every core, which no driver has a part in. Where the CPU computes or draws, it tells
/// `compare` how much of a slowdown is the machine's.
Samples time_the_host() {
  const Stopwatch stopwatch;
  // Independent vector operations keep a core full, so that work on its other hardware thread slows them as
  // it slows a kernel.
  parallel_for(static_cast<int>(16 * std::thread::hardware_concurrency()), [](int item) {
    std::array<float, 1024> values{};
    for (int round = 0; round < 2000; ++round) {
      for (float& value : values) value = (value * 0.5F + static_cast<float>(item)) * 0.75F + 1;
      asm volatile("" : : "r"(values.data()) : "memory");
    }
  });
  return {stopwatch.ms()};
}

/// The launches of one step, back to back on plain buffers as peers time theirs, or its shader passes.
Meter kernel_meter(Pipeline& pipeline, const Targets& buffers, TimedResults& results, Progress& progress) {
  if (!pipeline.workload().passes().empty()) {
    return {[&] {
      results.check_shaders(progress);
      pipeline.begin({results.next_frame()});
      pipeline.compute(progress);
      pipeline.end();
      pipeline.show_whole(progress);
      return Samples{pipeline.kernel_ms()};
    }};
  }
  return {[&] {
    const std::int64_t frame = results.next_frame();
    results.poison(buffers);
    const double ms =
        run_launches(pipeline.device(), pipeline.workload().step(frame, buffers), progress).total_ms;
    results.require_right({frame}, {buffers});
    return Samples{ms};
  }};
}

/// Upload of the operands, one step and download of the first output, through the variant's own API.
Meter end_to_end_meter(Pipeline& pipeline, const Targets& buffers, TimedResults& results,
                       Progress& progress) {
  const Workload& workload = pipeline.workload();
  const auto parts = std::make_shared<std::vector<Array>>();
  for (const Layout& part : main_array_of(workload)) {
    if (parts->empty() || workload.passes().empty()) parts->emplace_back(part);
  }
  const auto through_opencl = [&](std::int64_t frame, std::vector<Array>& arrays) {
    const cl::CommandQueue& queue = pipeline.device().queue();
    for (const auto& operand : workload.operands()) {
      const auto bytes = operand->host->as();
      queue.enqueueWriteBuffer(operand->buffer, CL_FALSE, 0, bytes.size(), bytes.data());
    }
    run_launches(pipeline.device(), workload.step(frame, buffers), progress);
    for (auto buffer = buffers.begin(); Array & part : arrays)
      queue.enqueueReadBuffer(*buffer++, CL_TRUE, 0, part.as().size(), part.as().data());
  };
  return {[&, parts, through_opencl] {
    const std::int64_t frame = results.next_frame();
    results.poison(buffers);
    for (Array& part : *parts) part.as().back() = std::byte{kPoison};
    const Stopwatch stopwatch;
    if (workload.passes().empty()) {
      through_opencl(frame, *parts);
    } else {
      pipeline.shade_end_to_end(parts->front(), progress);
    }
    const double ms = stopwatch.ms();
    results.require_right(frame, *parts);
    return Samples{ms};
  }};
}

/// Whether warming up and sampling would overrun the budget. The last checked frame is then the only sample.
bool too_slow_to_repeat(double kernel_ms, const Budget& budget) {
  if (budget.duration) return 6 * kernel_ms > 1000 * (budget.duration->count() + 1);
  return !budget.frames && kernel_ms > 1000 * budget.usual.count();
}

void add_rates(const Cost& cost, Result& result) {
  const double nanoseconds = result.kernel_ms->median * 1e6;
  if (nanoseconds <= 0) return;
  if (cost.bytes > 0) result.rates["gb_per_s"] = cost.bytes / nanoseconds;
  if (cost.operations > 0) result.rates["gop_per_s"] = cost.operations / nanoseconds;
  if (cost.interactions > 0) result.rates["interactions_per_s"] = 1e9 * cost.interactions / nanoseconds;
}

void add_memory_rates(const Drivers& drivers, const Pipeline& pipeline, const CopyBaseline& copy,
                      Result& result) {
  result.baselines["copy_ms"] = copy.ms();
  const DeviceInfo& device = drivers.device().info();
  // The copy was OpenCL's, and says nothing of shaders that ran on other hardware.
  if (!pipeline.workload().passes().empty() && device.is_cpu != drivers.context().info().is_software) return;
  const double bytes = pipeline.cost().bytes;
  if (bytes == 0) return;
  result.rates["share_of_copy"] = bytes / (2 * copy.bytes) * copy.ms() / result.kernel_ms->median;
  const MemoryFacts memory = memory_facts(device);
  if (memory.nominal_gb_per_s)
    result.rates["share_of_nominal"] = result.rates["gb_per_s"] / *memory.nominal_gb_per_s;
  if (memory.cache_bytes > 0)
    result.rates["share_of_cache"] = bytes / static_cast<double>(memory.cache_bytes);
}

void time_repeatedly(const Drivers& drivers, Pipeline& pipeline, TimedResults& results, const Benchmark& plan,
                     Progress& progress, Result& result) {
  const Workload& workload = pipeline.workload();
  Device& device = drivers.device();
  Targets buffers;
  for (const Output& output : workload.outputs()) {
    if (!output.is_shaded) buffers.push_back(device.allocate(output.layout.bytes()));
  }
  Meter kernel = kernel_meter(pipeline, buffers, results, progress);
  std::vector<Meter*> meters{&kernel};

  const std::size_t output_bytes = workload.outputs().front().layout.bytes();
  std::optional<CopyBaseline> copy;
  std::optional<FrameMeters> frames;
  if (plan.canvas && pipeline.job().scene->memory_bound && output_bytes <= device.info().largest_allocation) {
    std::ranges::copy(copy.emplace(device, buffers, main_array_of(workload), progress).meters(),
                      std::back_inserter(meters));
  }
  if (plan.canvas && pipeline.is_drawn()) {
    std::ranges::copy(frames.emplace(drivers, pipeline, results, *plan.canvas, progress).meters(),
                      std::back_inserter(meters));
  }
  Meter end_to_end;
  if (plan.canvas && !workload.operands().empty())
    meters.push_back(&(end_to_end = end_to_end_meter(pipeline, buffers, results, progress)));
  Meter host{time_the_host};
  const bool uses_the_cpu = device.info().is_cpu || (drivers.gl() != nullptr && drivers.gl()->is_software);
  if (plan.canvas && uses_the_cpu) meters.push_back(&host);
  run_meters(meters, plan.budget);
  if (pipeline.is_drawn()) require_no_gl_error("drawing");
  results.check_shaders(progress, true);
  results.require_no_stray_write(workload.step(0, buffers));
  if (copy) results.require_no_stray_write(copy->launches);

  result.kernel_ms = summarise(kernel.samples);
  add_rates(pipeline.cost(), result);
  if (end_to_end.take) result.end_to_end_ms = summarise(end_to_end.samples);
  if (!host.samples.empty()) {
    result.baselines["host_ms"] = summarise(host.samples).median;
    result.baselines["host_min_ms"] = summarise(host.samples).min;
  }
  if (copy) add_memory_rates(drivers, pipeline, *copy, result);
  if (frames) result.frame_ms = frames->summary();
  if (frames && frames->textbook.take) {
    result.baselines["textbook_ms"] = summarise(frames->textbook.samples).median;
    result.baselines["draw_only_ms"] = summarise(frames->draw_only.samples).median;
    result.rates["times_textbook"] = result.baselines["textbook_ms"] / result.frame_ms->median;
  }
}

}  // namespace

void benchmark(const Drivers& drivers, Pipeline& pipeline, TimedResults& results, const Benchmark& plan,
               Progress& progress, Result& result) {
  if (too_slow_to_repeat(pipeline.kernel_ms(), plan.budget)) {
    result.kernel_ms = summarise({pipeline.kernel_ms()});
    return add_rates(pipeline.cost(), result);
  }
  try {
    time_repeatedly(drivers, pipeline, results, plan, progress, result);
  } catch (const WrongWhileTimed& wrong) {
    result.stages.push_back(wrong.check);
  }
}

}  // namespace clscope
