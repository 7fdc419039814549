#include "engine/job.hpp"

#include "compute/launcher.hpp"
#include "core/error.hpp"
#include "graphics/view.hpp"
#include "media/live_source.hpp"
#include "media/picture_file.hpp"
#include "media/video_file.hpp"
#include "media/volume_file.hpp"

namespace clscope {

namespace {

Prepared prepare_variant(Device& device, Job job, std::string_view variant) {
  job.variant = variant;
  std::shared_ptr<const Workload> workload = job.scene->prepare(
      {device, variant, job.settings, job.data, job.seed, job.scene->find_variant(variant)->api});
  return {std::move(job), std::move(workload)};
}

/// Whether the variant is right at the scene's probe size.
bool passes_probe(Device& device, Job job, std::string_view variant) {
  if (job.scene->probe.empty()) return true;
  job.settings.apply(job.scene->probe);
  job.data = nullptr;
  const std::shared_ptr<const Workload> workload = prepare_variant(device, job, variant).workload;
  const std::vector<Output> outputs = workload->outputs();
  std::vector<cl::Buffer> buffers;
  for (const Output& output : outputs)
    device.fill(buffers.emplace_back(device.allocate(output.layout.bytes())), kPoison);
  Progress progress;
  run_launches(device, workload->step(0, buffers), progress);
  for (std::size_t output = 0; output < outputs.size(); ++output) {
    const Array actual = device.download(buffers[output], outputs[output].layout);
    if (!check(actual, workload->reference(output, 0), {.seconds = 0.01}).passed()) return false;
  }
  return true;
}

Prepared prepare_fastest(Device& device, const Job& job) {
  const auto& fastest = device.info().is_cpu ? job.scene->fastest_on_cpu : job.scene->fastest_on_gpu;
  std::string_view wrong;
  for (const std::string_view variant : fastest) {
    try {
      if (!passes_probe(device, job, variant)) {
        wrong = wrong.empty() ? variant : wrong;
        continue;
      }
      Prepared prepared = prepare_variant(device, job, variant);
      if (!wrong.empty())
        prepared.warning =
            fmt::format("auto passed over variant {}, whose results are wrong on this driver", wrong);
      return prepared;
    } catch (const Error& error) {
      const bool cannot_run =
          error.status() == ExitStatus::kNothingRan || dynamic_cast<const BeyondDevice*>(&error) != nullptr;
      if (!cannot_run || (variant == fastest.back() && wrong.empty())) throw;
    }
  }
  // It is run all the same, so that the checks can show what is wrong with it.
  Prepared prepared = prepare_variant(device, job, wrong);
  prepared.warning = "these results are wrong, and no variant that auto knows is right on this driver";
  return prepared;
}

}  // namespace

Job::Job(const Scene& of) : scene(&of), settings(of.parameters), look(view_type(of.view).parameters) {}

void Job::set(std::string_view name, std::string_view text) {
  (look.has(name) ? look : settings).set(name, text);
}

InputKind kind_of_input(const std::string& input, const std::string& raw) {
  if (input.empty()) return InputKind::kNone;
  return !raw.empty() || names_volume(input) ? InputKind::kVolume : InputKind::kPicture;
}

bool is_live(const std::string& input, const std::string& raw) {
  return kind_of_input(input, raw) == InputKind::kPicture && (names_camera(input) || is_video(input));
}

std::shared_ptr<const Array> load_input(const std::string& input, const std::string& raw,
                                        std::int64_t frame) {
  if (kind_of_input(input, raw) == InputKind::kVolume)
    return std::make_shared<const Array>(load_volume(input, raw, frame));
  return std::make_shared<const Array>(is_live(input, raw) ? grab_frame(input, frame) : load_picture(input));
}

Prepared prepare(Device& device, Job job) {
  if (!job.input.empty() && !job.data) job.data = load_input(job.input, job.raw, job.input_frame);
  return job.variant == kAuto ? prepare_fastest(device, job) : prepare_variant(device, job, job.variant);
}

}  // namespace clscope
