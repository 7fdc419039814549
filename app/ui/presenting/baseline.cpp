#include "ui/presenting/baseline.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "core/text.hpp"
#include "engine/capture.hpp"
#include "engine/job_record.hpp"
#include "graphics/heat/heat_view.hpp"
#include "scenes/choice.hpp"
#include "scenes/parts.hpp"

namespace clscope {

Baseline::Baseline(const std::string& path) : recording_(path) {
  std::set<std::string> seen;
  std::string refusal = "`clscope validate --out DIR` makes a recording that has them";
  for (const Result& result : recording_.report().results) {
    for (const StageCheck& check : result.stages) {
      if (check.stage != kPixelStage || check.file.empty()) continue;
      const std::string changes = check.subject == kOwnLook ? "" : check.subject;
      const std::string title =
          fmt::format("{}, {}", trim(result.variant + ' ' + result.label), check.subject);
      // Each route has the same pictures.
      if (!seen.insert(result.scene + title).second) continue;
      try {
        Job job = job_of(result);
        if (job.scene->view == ViewKind::kVolume && !result.look.contains("colour_bar"))
          throw UsageError("an earlier version recorded its volumes, and shaded them differently");
        // A picture that shows the inputs says so in its changes.
        if (job.look.has(heat_view::kInputs.name)) job.look.set(heat_view::kInputs.name, "hidden");
        job.look.apply(changes);
        entries_.push_back({std::move(job), result.frame, check.file, title});
      } catch (const UsageError& unknown) {
        refusal = unknown.what();
      }
    }
  }
  if (entries_.empty()) throw UsageError("'{}' has no pictures to show: {}", path, refusal);
}

const RecordedPicture* Baseline::nearest(const Job& job, const DeviceInfo& device) const {
  // The last choice of `auto` is the one that every such device can run.
  const std::vector<std::string_view> fastest = fastest_variants(*job.scene, device);
  const std::string_view usual =
      recording_.report().fact("cl_device") == device.name ? fastest.front() : fastest.back();
  const std::string_view variant = job.variant == kAuto ? usual : job.variant;
  const auto best = std::ranges::max_element(entries_, {}, [&](const RecordedPicture& entry) {
    Settings recorded = entry.job.settings;
    if (recorded.has(kParts.name) && job.settings.has(kParts.name) && job.settings.is(kParts, kAuto))
      recorded.set(kParts.name, kAuto);
    return std::tuple(entry.job.scene == job.scene, recorded == job.settings, entry.job.variant == variant,
                      entry.job.look == job.look);
  });
  return best->job.scene == job.scene ? &*best : nullptr;
}

Baseline::Pair Baseline::pair_with(const RecordedPicture& picture, const Pipeline& pipeline,
                                   const Sources& sources) const {
  const Array recorded = recording_.picture(picture.file);
  const Array live = draw_exactly(pipeline, picture.job.look, recorded.size());
  return {{recorded, Use::kTexture2d},
          {live, Use::kTexture2d},
          compare_pictures(recorded, live),
          view_type(ViewKind::kPicture).create(sources)};
}

}  // namespace clscope
