#include "engine/judge.hpp"

#include <algorithm>

#include "core/digest.hpp"
#include "core/text.hpp"
#include "graphics/view.hpp"
#include "scenes/choice.hpp"

namespace clscope {
namespace {

Finding interop_stage(const Capture& capture, std::string_view name, const Array& computed,
                      const Array& in_opengl) {
  Finding finding{{kInteropStage, std::string(name)}, ErrorMap(capture.computed[0].size())};
  StageCheck& check = finding.check;
  check.verdict = check_identical(
      in_opengl, computed, [&](Index index) { finding.errors.mark(computed.size(), index, INFINITY); });
  if (!check.verdict.passed() && holds_stamp(in_opengl)) check.note = "OpenGL still has the frame before";
  if (check.verdict.passed() && !capture.stamp_arrived) {
    check.verdict.checked = 0;
    check.note = "the frame before did not reach OpenGL, so these bytes may be left from an earlier one";
  }
  return finding;
}

Finding unchecked_shot(const Shot& shot, const std::string& why) {
  return {{.stage = kPixelStage,
           .subject = shot.subject,
           .skipped = true,
           .note = why,
           .digest = digest_of(shot.picture.as())},
          ErrorMap({})};
}

/// Only a NaN can be told from a right number, and it is no proof to find none.
Finding without_reference(Finding finding, const Array& array, const Reference& any_finite) {
  StageCheck& stage = finding.check;
  if (array.layout().scalar != Scalar::kU8) {
    stage.verdict = check(array, any_finite, {}, [&](const Box& box, auto expected, auto actual) {
      finding.errors.mark(array.size(), box, expected, actual);
    });
    if (stage.verdict.wrong > 0) return finding;
  }
  stage.verdict = {.total = array.layout().numbers()};
  stage.skipped = true;
  stage.note = kNoReference;
  return finding;
}

}  // namespace

std::vector<Finding> Judge::judge(const Capture& capture) {
  const Job& job = capture.prepared.job;
  // Work-group sizes and the like do not change the right result.
  std::vector<std::string> task = job.settings.changes();
  std::erase_if(
      task, [&](const std::string& change) { return is_tunable(*job.scene, parse_assignment(change).name); });
  const std::string task_key = fmt::format("{} {} {}", job.scene->name, join(task), job.seed);
  if (task_key != task_key_ || job.data != data_) {
    known_.clear();
    if (references_) references_->clear();
  }
  task_key_ = task_key;
  data_ = job.data;

  const std::vector<Output> outputs = capture.prepared.workload->outputs();
  std::vector<Finding> findings;
  std::string data_digests;
  for (std::size_t output = 0; output < outputs.size(); ++output) {
    data_digests += findings.emplace_back(kernel_stage(capture, output)).check.digest;
  }
  if (!capture.stray_write.empty()) {
    findings.push_back({StageCheck::failure(kKernelStage, kOtherMemory, capture.stray_write),
                        ErrorMap(capture.computed[0].size())});
  }
  if (!capture.is_drawn) return findings;
  for (std::size_t output = 0, shown = 0; output < outputs.size(); ++output) {
    if (outputs[output].use == Use::kHidden || outputs[output].is_shaded) continue;
    findings.push_back(
        interop_stage(capture, outputs[output].name, capture.computed[output], capture.in_opengl[shown++]));
  }
  const bool data_is_right = first_failure(checks_of(findings)).empty();
  for (const Shot& shot : capture.shots) {
    findings.push_back(data_is_right ? pixel_stage(capture, shot, data_digests)
                                     : unchecked_shot(shot, "the data was already wrong"));
  }
  return findings;
}

Finding Judge::kernel_stage(const Capture& capture, std::size_t output) {
  const Job& job = capture.prepared.job;
  const Workload& workload = *capture.prepared.workload;
  const Array& array = capture.computed[output];
  const std::string digest = digest_of(array.as());
  const std::string judged_as = job.scene->has_one_tolerance ? "" : job.variant;
  return remembered(fmt::format("{} {} {} {}", judged_as, capture.frame, output, digest), [&] {
    Finding finding{{.stage = kKernelStage, .subject = workload.outputs()[output].name, .digest = digest},
                    ErrorMap(capture.computed[0].size()),
                    NumberSample(array.layout())};
    Reference reference = workload.reference(output, capture.frame);
    if (!workload.has_reference()) return without_reference(std::move(finding), array, reference);
    if (const std::string name = workload.shared_reference(output); references_ && !name.empty())
      reference = references_->wrap(reference, fmt::format("{} {} {}", name, capture.frame, output));
    finding.check.verdict =
        check(array, reference, {seconds_, job.seed}, [&](const Box& box, auto expected, auto actual) {
          finding.errors.mark(array.size(), box, expected, actual);
          finding.numbers.take(box, expected, actual);
        });
    return finding;
  });
}

Finding Judge::pixel_stage(const Capture& capture, const Shot& shot, const std::string& data_digests) {
  const Extent canvas = shot.picture.size();
  const std::string digest = digest_of(shot.picture.as());
  return remembered(join({shot.subject, join(shot.look.changes()), data_digests, digest}), [&] {
    std::vector<const Array*> data;
    for (const ShownInput& shown : capture.prepared.workload->shown_inputs())
      data.push_back(shown.input->host.get());
    for (auto array = capture.computed.begin(); const Output& output : capture.prepared.workload->outputs()) {
      if (output.use != Use::kHidden) data.push_back(&*array);
      ++array;
    }
    const Painter painter = view_type(capture.prepared.job.scene->view).paint(data, shot.look, canvas);
    if (!painter) return unchecked_shot(shot, "this look has no reference");

    Finding finding{{.stage = kPixelStage, .subject = shot.subject, .digest = digest}, ErrorMap(canvas)};
    finding.check.verdict =
        check_pixels(shot.picture, painter, [&](const Box& box, auto expected, auto actual) {
          finding.errors.mark(canvas, box, expected, actual);
        });
    return finding;
  });
}

Finding Judge::remembered(const std::string& key, const std::function<Finding()>& find) {
  if (!known_.contains(key)) known_.emplace(key, find());
  return known_.at(key);
}

std::vector<StageCheck> checks_of(const std::vector<Finding>& findings) {
  std::vector<StageCheck> checks(findings.size());
  std::ranges::transform(findings, checks.begin(), &Finding::check);
  return checks;
}

void add_failures(const std::vector<Finding>& findings, const std::string& which,
                  std::vector<StageCheck>& checks) {
  for (const Finding& finding : findings) {
    if (finding.check.failed()) checks.emplace_back(finding.check).subject += which;
  }
}

}  // namespace clscope
