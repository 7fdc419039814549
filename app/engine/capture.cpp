#include "engine/capture.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "core/text.hpp"
#include "graphics/framebuffer.hpp"
#include "platform/stop.hpp"

namespace clscope {
namespace {

/// The byte that fills the buffers to test the route. Repeated, it is an ordinary number in every format, so
/// no driver may alter it on the way to OpenGL.
constexpr cl_uchar kStamp = 0x5A;

/// Adds the outputs that are shaded, or else those that the route carried, as OpenGL holds them.
std::vector<Array> read_from_opengl(const Pipeline& pipeline, bool shaded, std::vector<Array> arrays = {}) {
  std::size_t place = pipeline.workload().shown_inputs().size();
  for (const Output& output : pipeline.workload().outputs()) {
    if (output.use == Use::kHidden) continue;
    if (output.is_shaded == shaded) arrays.push_back(pipeline.shown()[place]->download());
    ++place;
  }
  return arrays;
}

/// Without a stamp first, OpenGL might hold the right bytes from an earlier frame.
bool send_stamp(Pipeline& pipeline) {
  for (const cl::Buffer& target : pipeline.begin({0}).front()) pipeline.device().fill(target, kStamp);
  pipeline.end();
  pipeline.show_next();
  pipeline.discard();
  return std::ranges::all_of(read_from_opengl(pipeline, false), holds_stamp);
}

std::vector<Array> run_batch_ending_in(std::int64_t frame, int count, Pipeline& pipeline,
                                       Progress& progress) {
  std::vector<std::int64_t> frames(count);
  std::iota(frames.rbegin(), frames.rend(), frame);
  pipeline.begin(frames);
  std::vector<Array> computed = pipeline.compute_for_checking(progress);
  pipeline.end();
  return computed;
}

/// Shows the rest of the batch, whose last frame is `frame` and has the outputs `computed`.
Capture capture_batch(Pipeline& pipeline, std::int64_t frame, std::vector<Array> computed,
                      Progress& progress) {
  if (!pipeline.is_drawn()) {
    return {.prepared = pipeline.prepared(),
            .frame = frame,
            .computed = std::move(computed),
            .is_drawn = false,
            .stray_write = pipeline.stray_write()};
  }
  while (pipeline.has_next()) pipeline.show_whole(progress);
  return capture_shown(pipeline, with_shaded(pipeline, std::move(computed)));
}

void add_shots(const Pipeline& pipeline, Extent canvas, std::vector<Shot>& shots) {
  const auto add = [&](const std::string& changes, bool is_comparable) {
    throw_if_stopped();
    Settings look = pipeline.job().look;
    look.apply(changes);
    // The user's own look can make two of these the same.
    if (std::ranges::count(shots, look, &Shot::look) > 0) return;
    shots.push_back({changes.empty() ? std::string(kOwnLook) : changes, look,
                     draw_exactly(pipeline, look, canvas), is_comparable});
  };
  const ViewType& view = view_type(pipeline.job().scene->view);
  const std::string_view hiding = view.hide_rounding != nullptr ? view.hide_rounding(pipeline.shown()) : "";
  for (const std::string_view changes : view.checked_looks)
    add(std::string(trim(fmt::format("{} {}", hiding, changes))), true);
  if (!hiding.empty()) add("", false);
}

}  // namespace

bool holds_stamp(const Array& array) {
  const auto bytes = array.as<cl_uchar>();
  return bytes[0] == kStamp && std::memcmp(bytes.data(), bytes.data() + 1, bytes.size() - 1) == 0;
}

std::vector<Array> with_shaded(const Pipeline& pipeline, std::vector<Array> computed) {
  return read_from_opengl(pipeline, true, std::move(computed));
}

Capture capture_shown(const Pipeline& pipeline, std::vector<Array> computed) {
  return {.prepared = pipeline.prepared(),
          .frame = pipeline.shown_frame(),
          .computed = std::move(computed),
          .in_opengl = read_from_opengl(pipeline, false),
          .stray_write = pipeline.stray_write()};
}

Array draw_exactly(const Pipeline& pipeline, const Settings& look, Extent canvas) {
  const Framebuffer framebuffer(canvas);
  framebuffer.bind();
  pipeline.draw(look, {canvas, Detail::kExact});
  return framebuffer.read();
}

void simulate_until(Pipeline& pipeline, std::int64_t frame, Progress& progress) {
  while (pipeline.job().scene->is_simulation && pipeline.simulated() < frame) {
    pipeline.begin({pipeline.simulated()});
    if (pipeline.keeps_state()) {
      pipeline.compute(progress);
      pipeline.end();
      pipeline.discard();
      pipeline.take_state();
      continue;
    }
    std::vector<Array> computed = pipeline.compute_and_read(progress);
    pipeline.end();
    pipeline.show_whole(progress);
    pipeline.feed(
        std::make_shared<const Array>(std::move(with_shaded(pipeline, std::move(computed)).front())));
  }
}

Capture capture_data(Pipeline& pipeline, std::int64_t frame, Progress& progress) {
  simulate_until(pipeline, frame, progress);
  return capture_batch(pipeline, frame, run_batch_ending_in(frame, 1, pipeline, progress), progress);
}

Capture capture_frame(Pipeline& pipeline, std::int64_t frame, Extent canvas, Fault fault,
                      Progress& progress) {
  simulate_until(pipeline, frame, progress);
  const bool stamp_arrived = pipeline.is_drawn() && send_stamp(pipeline);
  pipeline.inject(fault);
  std::vector<Array> computed = run_batch_ending_in(frame, 1, pipeline, progress);
  // Again at the end of a batch as long as that of `bench` would be, so that batching is checked too.
  if (const int count = pipeline.batch_size(); count > 1 && pipeline.stray_write().empty())
    computed = run_batch_ending_in(frame, count, pipeline, progress);
  Capture capture = capture_batch(pipeline, frame, std::move(computed), progress);
  if (!pipeline.is_drawn()) return capture;
  capture.stamp_arrived = stamp_arrived;
  add_shots(pipeline, canvas, capture.shots);
  return capture;
}

}  // namespace clscope
