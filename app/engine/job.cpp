#include "engine/job.hpp"

#include "compute/launcher.hpp"
#include "core/text.hpp"
#include "engine/drivers.hpp"
#include "graphics/view.hpp"
#include "media/live_source.hpp"
#include "media/picture_file.hpp"
#include "media/video_file.hpp"
#include "media/volume_file.hpp"
#include "platform/error.hpp"
#include "scenes/catalogue.hpp"
#include "scenes/choice.hpp"
#include "scenes/sketch/lookup.hpp"

namespace clscope {

namespace {

Prepared prepare_choice(Device& device, Job job, const Choice& choice, const GlInfo* gl = nullptr,
                        Device* against = nullptr) {
  job.variant = choice.variant;
  job.settings.apply(choice.tuning);
  const Variant& variant = *job.scene->find_variant(choice.variant);
  std::shared_ptr<const Workload> workload =
      job.scene->prepare({device, variant.name, job.settings, job.data, job.seed, variant.api,
                          gl != nullptr ? gl->largest_storage_buffer : SIZE_MAX, against,
                          job.data && is_live(job.input, job.raw)});
  require_drawable(job.scene->view, *workload);
  return {.job = std::move(job), .workload = std::move(workload), .tuning = choice.tuning};
}

/// A number in Scene::look becomes the parameter's default, so that it counts as no change by the user.
Settings default_look(const Scene& scene) {
  std::vector<Parameter> parameters = view_type(scene.view).parameters;
  Settings wanted(parameters);
  wanted.apply(scene.look);
  for (Parameter& parameter : parameters) {
    auto* real = std::get_if<RealParam>(&parameter);
    if (real != nullptr && !real->automatic) real->initial = wanted[*real];
  }
  Settings look(parameters);
  look.apply(scene.look);
  return look;
}

/// Whether the choice is right at the scene's probe size.
bool passes_probe(Device& device, Job job, const Choice& choice) {
  if (job.scene->probe.empty()) return true;
  job.settings.apply(job.scene->probe);
  job.data = nullptr;
  const std::shared_ptr<const Workload> workload = prepare_choice(device, job, choice).workload;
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

}  // namespace

Job default_job(const Scene& scene) {
  Job job{.scene = &scene, .settings = Settings(scene.parameters), .look = default_look(scene)};
  for (const Settings::Entry& entry : job.settings.entries()) {
    if (!job.look.has(entry.name())) continue;
    if (scene.sketch) refuse_slider_name(scene, entry.name());
    throw DeviceError("scene '{}' and its view both have a parameter {}", scene.name, entry.name());
  }
  return job;
}

std::vector<std::int64_t> further_frames(const Prepared& prepared, std::int64_t frame) {
  const Scene& scene = *prepared.job.scene;
  if (scene.is_still || !prepared.workload->moves()) return {};
  if (scene.is_simulation) return {frame + 1, frame + 2};
  // Animations repeat after 256 or 512 frames. These are odd, so they fall on no simple fraction of either.
  // Each half of either cycle has one, and the second comes after many cycles.
  std::vector<std::int64_t> frames{173, 10'075};
  std::erase(frames, frame);
  return frames;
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

Prepared prepare(Device& device, Job job, const std::vector<Tuning>& tunings, const GlInfo* gl,
                 Device* against) {
  if (!job.input.empty() && !job.data) job.data = load_input(job.input, job.raw, job.input_frame);
  Prepared prepared{job};
  const Chosen chosen = build_best(
      {*job.scene, job.variant, job.settings, job.data.get()}, device, tunings,
      [&](const Choice& choice) { prepared = prepare_choice(device, job, choice, gl, against); },
      [&](const Choice& choice) { return passes_probe(device, job, choice); });
  prepared.warning = chosen.warning;
  return prepared;
}

Prepared prepare(const Drivers& drivers, Job job) {
  return prepare(drivers.device(), std::move(job), drivers.tunings(), drivers.gl(), drivers.against());
}

}  // namespace clscope
