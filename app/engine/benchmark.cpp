#include "engine/benchmark.hpp"

#include <algorithm>
#include <array>
#include <thread>

#include "compute/launcher.hpp"
#include "compute/memory_facts.hpp"
#include "core/parallel.hpp"
#include "graphics/framebuffer.hpp"
#include "interop/copy.hpp"

namespace clscope {
namespace {

using Samples = std::vector<double>;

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
    std::vector<std::pair<cl::Buffer, cl::Buffer>> pairs;
    std::vector<Launch> launches;
    for (const Layout& part : parts) {
      const cl::Buffer from = spare.empty() ? device.allocate(part.bytes()) : spare.at(pairs.size());
      const cl::Buffer to = device.allocate(part.bytes());
      // Memory that was never written may be one page of zeros, which is quick to read.
      device.fill(from, kPoison);
      pairs.emplace_back(from, to);
      const int vectors = static_cast<int>(part.bytes() / sizeof(cl_uint4));
      launches.push_back(
          {kernel, {from, to, vectors}, {std::max(vectors, 1)}, Extent{std::min(256, kernel.largest_group)}});
      bytes += static_cast<double>(part.bytes());
    }
    by_driver_.take = [&device, pairs] {
      double ms = 0;
      for (const auto& [from, to] : pairs) {
        const Stopwatch wall;
        cl::Event event;
        device.queue().enqueueCopyBuffer(from, to, 0, 0, to.getInfo<CL_MEM_SIZE>(), nullptr, &event);
        event.wait();
        ms += device_ms(event, wall.ms());
      }
      return Samples{ms};
    };
    by_kernel_.take = [&device, &progress, launches] {
      return Samples{run_launches(device, launches, progress).total_ms};
    };
  }

  std::vector<Meter*> meters() { return {&by_driver_, &by_kernel_}; }
  [[nodiscard]] double ms() const {
    return std::min(summarise(by_driver_.samples).median, summarise(by_kernel_.samples).median);
  }

  double bytes = 0;  ///< Of the array.

 private:
  Meter by_driver_;
  Meter by_kernel_;
};

/// Fixed arithmetic on every core, which no driver has a part in. Where the CPU computes or draws, it tells
/// `compare` how much of a slowdown is the machine's.
Samples time_the_host() {
  const Stopwatch stopwatch;
  // Independent vector operations keep a core full, so that its twin's work slows them as it does a kernel.
  parallel_for(static_cast<int>(16 * std::thread::hardware_concurrency()), [](int item) {
    std::array<float, 1024> values{};
    for (int round = 0; round < 2000; ++round) {
      for (float& value : values) value = (value * 0.5F + static_cast<float>(item)) * 0.75F + 1;
      asm volatile("" : : "r"(values.data()) : "memory");
    }
  });
  return {stopwatch.ms()};
}

/// Whole frames, each drawn offscreen and finished before the next begins.
class FrameMeters {
 public:
  FrameMeters(const Rig& rig, Pipeline& pipeline, Extent canvas, Progress& progress)
      : pipeline_(pipeline), framebuffer_(canvas), progress_(progress) {
    ours.take = [this] { return run_batch(); };
    if (pipeline.job().scene->view != ViewKind::kMesh) return;

    const Route::Open own = pipeline.route().open_textbook;
    textbook_route_ = {.open = own != nullptr ? own : kCopyRoute.open_textbook};
    textbook_pipeline_.emplace(rig, textbook_route_, pipeline.prepared());
    textbook.take = [this] { return run_textbook_frame(*textbook_pipeline_); };
    draw_only.take = [this] { return Samples{draw_ms(pipeline_)}; };
  }

  std::vector<Meter*> meters() {
    return textbook.take ? std::vector{&ours, &textbook, &draw_only} : std::vector{&ours};
  }

  Meter ours;
  Meter textbook;
  Meter draw_only;

 private:
  double draw_ms(const Pipeline& pipeline) {
    const Stopwatch stopwatch;
    framebuffer_.bind();
    pipeline.draw(pipeline.job().look, {framebuffer_.size()});
    glFinish();
    return stopwatch.ms();
  }

  /// Each frame bears an equal part of its batch, or the median would hide the acquire.
  Samples run_batch() {
    const int count = pipeline_.batch_size();
    const Stopwatch batch;
    pipeline_.run(next_frame_, count, progress_);
    next_frame_ += count;
    Samples samples(count, batch.ms() / count);
    for (double& ms : samples) {
      const Stopwatch own;
      pipeline_.show_whole(progress_);
      draw_ms(pipeline_);
      ms += own.ms();
    }
    return samples;
  }

  /// glFinish, acquire, kernel, release, clFinish, draw.
  Samples run_textbook_frame(Pipeline& pipeline) {
    const Stopwatch stopwatch;
    pipeline.begin({next_frame_++});
    pipeline.compute(progress_, [&] { pipeline.end(); });
    pipeline.show_next();
    draw_ms(pipeline);
    return {stopwatch.ms()};
  }

  Pipeline& pipeline_;
  Framebuffer framebuffer_;
  Progress& progress_;
  Route textbook_route_;
  std::optional<Pipeline> textbook_pipeline_;
  std::int64_t next_frame_ = 0;
};

/// Upload of the operands, one step and download of the first output, through the variant's own API.
Meter end_to_end_meter(Pipeline& pipeline, const Targets& buffers, Progress& progress) {
  const auto parts = std::make_shared<std::vector<Array>>();
  for (const Layout& part : main_array_of(pipeline.workload())) parts->emplace_back(part);
  return {[&pipeline, &buffers, &progress, parts] {
    const Workload& workload = pipeline.workload();
    const Stopwatch stopwatch;
    if (!workload.passes().empty()) {
      pipeline.shade_end_to_end(parts->front());
      return Samples{stopwatch.ms()};
    }
    const cl::CommandQueue& queue = pipeline.device().queue();
    for (const auto& operand : workload.operands()) {
      const auto bytes = operand->host->as();
      queue.enqueueWriteBuffer(operand->buffer, CL_FALSE, 0, bytes.size(), bytes.data());
    }
    run_launches(pipeline.device(), workload.step(0, buffers), progress);
    for (auto buffer = buffers.begin(); Array & part : *parts)
      queue.enqueueReadBuffer(*buffer++, CL_TRUE, 0, part.as().size(), part.as().data());
    return Samples{stopwatch.ms()};
  }};
}

/// Whether warming up and sampling would overrun the budget. The checked frame is then the only sample.
bool too_slow_to_repeat(double kernel_ms, const Budget& budget) {
  if (budget.duration) return 6 * kernel_ms > 1000 * (budget.duration->count() + 1);
  return !budget.frames && kernel_ms > 1000 * budget.usual.count();
}

void add_rates(const Cost& cost, Result& result) {
  const double nanoseconds = result.kernel_ms->median * 1e6;
  if (nanoseconds <= 0) return;
  result.rates["gb_per_s"] = cost.bytes / nanoseconds;
  result.rates["gop_per_s"] = cost.operations / nanoseconds;
  if (cost.interactions > 0) result.rates["interactions_per_s"] = 1e9 * cost.interactions / nanoseconds;
}

void add_memory_rates(const Rig& rig, const Workload& workload, const CopyBaseline& copy, Result& result) {
  result.baselines["copy_ms"] = copy.ms();
  const DeviceInfo& device = rig.device().info();
  // The copy was OpenCL's, and says nothing of shaders that ran on other hardware.
  if (!workload.passes().empty() && device.is_cpu != rig.context().info().is_software) return;
  const double bytes = workload.cost().bytes;
  result.rates["share_of_copy"] = bytes / (2 * copy.bytes) * copy.ms() / result.kernel_ms->median;
  const MemoryFacts memory = memory_facts(device);
  if (memory.nominal_gb_per_s)
    result.rates["share_of_nominal"] = result.rates["gb_per_s"] / *memory.nominal_gb_per_s;
  if (memory.cache_bytes > 0)
    result.rates["share_of_cache"] = bytes / static_cast<double>(memory.cache_bytes);
}

}  // namespace

void benchmark(const Rig& rig, Pipeline& pipeline, const Benchmark& plan, Progress& progress,
               Result& result) {
  const Workload& workload = pipeline.workload();
  if (too_slow_to_repeat(pipeline.kernel_ms(), plan.budget)) {
    result.kernel_ms = summarise({pipeline.kernel_ms()});
    return add_rates(workload.cost(), result);
  }

  // Kernels are timed back to back on plain buffers, as peers time theirs.
  Device& device = rig.device();
  Targets buffers;
  for (const Output& output : workload.outputs()) {
    if (!output.is_shaded) buffers.push_back(device.allocate(output.layout.bytes()));
  }
  Meter kernel{[&, frame = std::int64_t{0}]() mutable {
    return Samples{run_launches(device, workload.step(frame++, buffers), progress).total_ms};
  }};
  if (!workload.passes().empty()) {
    kernel.take = [&] {
      pipeline.run(0, 1, progress);
      pipeline.show_whole(progress);
      return Samples{pipeline.kernel_ms()};
    };
  }
  std::vector<Meter*> meters{&kernel};

  const std::size_t output_bytes = workload.outputs().front().layout.bytes();
  std::optional<CopyBaseline> copy;
  std::optional<FrameMeters> frames;
  if (plan.canvas && pipeline.job().scene->memory_bound && output_bytes <= device.info().largest_allocation) {
    std::ranges::copy(copy.emplace(device, buffers, main_array_of(workload), progress).meters(),
                      std::back_inserter(meters));
  }
  if (plan.canvas && pipeline.is_drawn()) {
    std::ranges::copy(frames.emplace(rig, pipeline, *plan.canvas, progress).meters(),
                      std::back_inserter(meters));
  }
  Meter end_to_end;
  if (plan.canvas && !workload.operands().empty())
    meters.push_back(&(end_to_end = end_to_end_meter(pipeline, buffers, progress)));
  Meter host{time_the_host};
  const bool uses_the_cpu = device.info().is_cpu || rig.context().info().is_software;
  if (plan.canvas && uses_the_cpu) meters.push_back(&host);
  run_meters(meters, plan.budget);
  require_no_gl_error("drawing");

  result.kernel_ms = summarise(kernel.samples);
  add_rates(workload.cost(), result);
  if (end_to_end.take) result.end_to_end_ms = summarise(end_to_end.samples);
  if (!host.samples.empty()) {
    result.baselines["host_ms"] = summarise(host.samples).median;
    result.baselines["host_min_ms"] = summarise(host.samples).min;
  }
  if (copy) add_memory_rates(rig, workload, *copy, result);
  if (frames) result.frame_ms = summarise(frames->ours.samples);
  if (frames && frames->textbook.take) {
    result.baselines["textbook_ms"] = summarise(frames->textbook.samples).median;
    result.baselines["draw_only_ms"] = summarise(frames->draw_only.samples).median;
    result.rates["times_textbook"] = result.baselines["textbook_ms"] / result.frame_ms->median;
  }
}

}  // namespace clscope
