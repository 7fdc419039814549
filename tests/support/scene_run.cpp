#include "tests/support/scene_run.hpp"

#include "compute/launcher.hpp"

namespace clscope::test {

Device& device() {
  static Device best(choose_device(list_devices(), "", {}));
  return best;
}

SceneRun::SceneRun(const Scene& scene, std::string_view variant, std::string_view assignments,
                   std::shared_ptr<const Array> picture, std::int64_t frame_number, double slice_ms)
    : settings(scene.parameters), frame(frame_number) {
  settings.apply(assignments);
  workload = scene.prepare({device(), variant, settings, std::move(picture)});
  std::vector<cl::Buffer> buffers;
  for (const Output& output : workload->outputs()) {
    buffers.push_back(device().allocate(output.layout.bytes()));
    device().fill(buffers.back(), 0xFF);
  }
  Progress progress;
  run_launches(device(), workload->step(frame, buffers), progress, slice_ms);
  for (const Output& output : workload->outputs()) {
    outputs.push_back(device().download(buffers[outputs.size()], output.layout));
  }
}

Verdict SceneRun::verdict() const {
  Verdict all;
  for (std::size_t output = 0; output < outputs.size(); ++output) {
    all.merge(check(outputs[output], workload->reference(output, frame)));
  }
  return all;
}

}  // namespace clscope::test
