#include "engine/job_record.hpp"

#include <algorithm>

#include "core/digest.hpp"
#include "core/text.hpp"
#include "scenes/catalogue.hpp"
#include "scenes/parts.hpp"
#include "scenes/sketch/lookup.hpp"
#include "scenes/sketch/sketch.hpp"

namespace clscope {

namespace {

std::vector<std::string> build_options_of(const Workload& workload) {
  std::vector<std::string> origins;
  for (const Launch& launch : workload.step(0, std::vector<cl::Buffer>(workload.outputs().size()))) {
    if (std::ranges::count(origins, launch.kernel.origin) == 0) origins.push_back(launch.kernel.origin);
  }
  for (const ShaderPass& pass : workload.passes()) origins.push_back(pass.file + as_options(pass.defines));
  return origins;
}

Params params_of(const Settings& settings) {
  Params params;
  for (const Settings::Entry& entry : settings.entries()) {
    params[std::string(entry.name())] =
        std::visit(Overloaded{[&](Extent) { return ParamValue(entry.text()); },
                              [](const auto& plain) { return ParamValue(plain); }},
                   entry.value);
  }
  return params;
}

}  // namespace

std::vector<std::string> changes_of(const Job& job) {
  std::vector<std::string> changes = job.settings.changes();
  std::ranges::copy(job.look.changes(), std::back_inserter(changes));
  return changes;
}

std::vector<std::string> arguments_for(const Job& job) {
  const Sketch* sketch = job.scene->sketch.get();
  std::vector<std::string> words{sketch != nullptr && !sketch->file.empty() ? sketch->file.string()
                                                                            : std::string(job.scene->name)};
  const auto add = [&](const char* option, const std::string& value) {
    words.insert(words.end(), {option, value});
  };
  if (job.variant != kAuto) add("--variant", job.variant);
  for (const std::string& change : changes_of(job)) add("--set", change);
  if (!job.input.empty()) add("--input", job.input);
  if (!job.raw.empty()) add("--raw", job.raw);
  if (job.seed != default_job(*job.scene).seed) add("--seed", std::to_string(job.seed));
  return words;
}

Result result_for(const Job& job, std::int64_t frame) {
  Result result{.scene = std::string(job.scene->name),
                .variant = job.variant,
                .label = join(changes_of(job), " "),
                .params = params_of(job.settings),
                .look = params_of(job.look),
                .input = job.input,
                .raw = job.raw,
                .seed = job.seed,
                .frame = frame};
  for (const Settings::Entry& entry : job.settings.entries()) {
    if (entry.text() == kAuto) result.automatic.emplace_back(entry.name());
  }
  if (const Variant* variant = job.scene->find_variant(job.variant)) result.api = variant->api;
  return result;
}

void add_resolved(const Prepared& prepared, Result& result) {
  result.keep_name();
  result.variant = prepared.job.variant;
  result.label = trim(result.label + ' ' + prepared.tuning);
  result.warning = prepared.warning;
  result.against = prepared.workload->reference_device();
  result.params = params_of(prepared.job.settings);
  if (result.parts() != "1" && std::ranges::count(result.automatic, kParts.name) > 0)
    result.label = trim(result.label + " parts=" + result.parts());
  result.build_options = build_options_of(*prepared.workload);
  if (prepared.job.data) result.input_digest = digest_of(prepared.job.data->as());
}

Job job_of(const Result& result) {
  Job job = default_job(find_scene(result.scene));
  if (job.scene->find_variant(result.variant) == nullptr) {
    throw UsageError("{} has no variant '{}'", result.scene, result.variant);
  }
  job.variant = result.variant;
  job.input = result.input;
  job.raw = result.raw;
  job.input_frame = result.frame;
  job.seed = result.seed;
  for (const auto& [name, value] : result.chosen_settings()) job.set(name, value);
  // Another count would give another picture.
  if (job.settings.has(kParts.name)) job.set(kParts.name, result.parts());
  if (follows_canvas(job)) job.set("size", to_string(result.params.at("size")));
  return job;
}

}  // namespace clscope
