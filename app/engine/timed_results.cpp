#include "engine/timed_results.hpp"

#include "compute/guards.hpp"

namespace clscope {
namespace {

/// Imported memory may be larger than the array in it.
cl::Buffer without_padding(cl::Buffer buffer, const Layout& layout) {
  const cl_buffer_region region{0, layout.bytes()};
  if (buffer.getInfo<CL_MEM_SIZE>() == region.size) return buffer;
  return buffer.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

}  // namespace

void TimedResults::accept(const Capture& capture) {
  frames_.push_back(capture.frame);
  for (std::size_t output = 0; output < capture.computed.size(); ++output)
    right_[{capture.frame, output}].insert(checksum_of(capture.computed[output]));
}

std::int64_t TimedResults::next_frame() {
  return pipeline_.job().scene->is_simulation ? pipeline_.simulated() : frames_[next_++ % frames_.size()];
}

void TimedResults::poison(const Targets& outputs) const {
  clscope::poison(pipeline_.device(), pipeline_.workload().step(0, outputs), outputs);
  pipeline_.device().queue().finish();
}

void TimedResults::require_right(const std::vector<std::int64_t>& frames,
                                 const std::vector<Targets>& outputs) {
  Device& device = pipeline_.device();
  Targets all;
  const std::vector<Output> arrays = pipeline_.workload().outputs();
  for (const Targets& of_frame : outputs) {
    for (std::size_t output = 0; output < of_frame.size(); ++output)
      all.push_back(without_padding(of_frame[output], arrays[output].layout));
  }
  const std::vector<Checksum> sums = checksums_of(device, all);
  for (std::size_t place = 0; place < all.size(); ++place) {
    const std::int64_t frame = frames[place / outputs.front().size()];
    const std::size_t output = place % outputs.front().size();
    if (right_[{frame, output}].contains(sums[place])) continue;
    const Array array = device.download(all[place], arrays[output].layout);
    if (require_right(frame, output, array) != sums[place])
      throw WrongWhileTimed{StageCheck::failure(kKernelStage, kWhileTimed, kWrongChecksum)};
  }
}

void TimedResults::require_right(std::int64_t frame, const std::vector<Array>& arrays) {
  for (std::size_t output = 0; output < arrays.size(); ++output) require_right(frame, output, arrays[output]);
}

Checksum TimedResults::require_right(std::int64_t frame, std::size_t output, const Array& array) {
  const Checksum sum = checksum_of(array);
  if (right_[{frame, output}].contains(sum)) return sum;
  const Workload& workload = pipeline_.workload();
  const Verdict verdict = check(array, workload.reference(output, frame), {.seed = pipeline_.job().seed});
  if (!verdict.passed()) {
    throw WrongWhileTimed{
        {kKernelStage, fmt::format("{} of frame {}, {}", workload.outputs()[output].name, frame, kWhileTimed),
         verdict}};
  }
  right_[{frame, output}].insert(sum);
  return sum;
}

void TimedResults::require_no_stray_write(std::span<const Launch> launches) const {
  if (const std::string problem = find_stray_write(pipeline_.device(), launches); !problem.empty())
    throw WrongWhileTimed{StageCheck::failure(kKernelStage, kOtherMemory, problem)};
}

void TimedResults::check_shaders(Progress& progress, bool now) {
  if (pipeline_.workload().passes().empty() || (!now && since_shader_check_.ms() < 3 * shader_check_ms_))
    return;
  const Stopwatch stopwatch;
  const Capture capture = capture_data(pipeline_, next_frame(), progress);
  require_right(capture.frame, capture.computed);
  shader_check_ms_ = stopwatch.ms();
  since_shader_check_ = {};
}

}  // namespace clscope
