#include "engine/benchmark.hpp"

#include <algorithm>

#include "interop/routes.hpp"

namespace clscope {

FrameMeters::FrameMeters(const Drivers& drivers, Pipeline& pipeline, TimedResults& results, Extent canvas,
                         Progress& progress)
    : pipeline_(pipeline), results_(results), framebuffer_(canvas), progress_(progress) {
  ours.take = [this] { return run_batch(); };
  if (pipeline.job().scene->view != ViewKind::kMesh) return;

  const Route::Open own = pipeline.route().open_textbook;
  textbook_route_ = {.open = own != nullptr ? own : kCopyRoute.open_textbook};
  textbook_pipeline_.emplace(drivers, textbook_route_, pipeline.prepared());
  textbook.take = [this] { return run_textbook_frame(); };
  draw_only.take = [this] { return Samples{draw_ms(pipeline_)}; };
}

std::vector<Meter*> FrameMeters::meters() {
  return textbook.take ? std::vector{&ours, &textbook, &draw_only} : std::vector{&ours};
}

Statistics FrameMeters::summary() const {
  Statistics times = summarise(ours.samples);
  const double p99_as_seen = summarise({as_seen_.begin(), as_seen_.begin() + std::ssize(ours.samples)}).p99;
  times.p99 = std::max(times.p99, p99_as_seen);
  return times;
}

Samples FrameMeters::run_batch() {
  // This drops the samples of the warm-up.
  as_seen_.resize(ours.samples.size());
  const int count = pipeline_.batch_size();
  // Giving the buffers back only after the kernels have ended would make NVIDIA switch contexts twice more.
  const double batch_ms =
      compute_ms(pipeline_, count, [&] { pipeline_.compute(progress_, [&] { pipeline_.end(); }); });
  Samples samples;
  for (int frame = 0; frame < count; ++frame) {
    const Stopwatch own;
    pipeline_.show_whole(progress_);
    draw_ms(pipeline_);
    const double ms = own.ms();
    samples.push_back(ms + batch_ms / count);
    as_seen_.push_back(ms + (frame == 0 ? batch_ms : 0));
  }
  return samples;
}

/// glFinish, acquire, kernel, release, clFinish, draw.
Samples FrameMeters::run_textbook_frame() {
  Pipeline& pipeline = *textbook_pipeline_;
  const double ms = compute_ms(pipeline, 1, [&] { pipeline.compute(progress_, [&] { pipeline.end(); }); });
  const Stopwatch showing;
  pipeline.show_next();
  draw_ms(pipeline);
  return {ms + showing.ms()};
}

double FrameMeters::compute_ms(Pipeline& pipeline, int count, const std::function<void()>& compute) {
  std::vector<std::int64_t> frames(count);
  std::ranges::generate(frames, [&] { return results_.next_frame(); });
  // Until a frame is shown, each batch gets the same buffers.
  for (const Targets& outputs : pipeline.begin(frames)) results_.poison(outputs);
  pipeline.end();
  // A frame begins with the GPU in OpenGL's hands, and pays for the change.
  framebuffer_.bind();
  glClear(GL_COLOR_BUFFER_BIT);
  glFinish();

  const Stopwatch stopwatch;
  pipeline.begin(frames);
  compute();
  const double ms = stopwatch.ms();

  const std::vector<Targets>& outputs = pipeline.begin(frames);
  try {
    results_.require_right(frames, outputs);
  } catch (...) {
    pipeline.end();
    throw;
  }
  pipeline.end();
  return ms;
}

double FrameMeters::draw_ms(const Pipeline& pipeline) {
  const Stopwatch stopwatch;
  framebuffer_.bind();
  pipeline.draw(pipeline.job().look, {framebuffer_.size()});
  glFinish();
  return stopwatch.ms();
}

}  // namespace clscope
