#include "ui/playback/verifier.hpp"

#include <algorithm>
#include <cmath>

namespace clscope {
namespace {

/// Between two checks, so that the scene gets the processor too.
constexpr Seconds kCheckInterval{0.25};
/// What one output's reference may cost on one core.
constexpr double kReferenceSeconds = 4;
/// The picture is checked at about this many pixels.
constexpr double kCheckedPixels = 60'000;

Extent reduced(Extent canvas) {
  const double scale = std::min(std::sqrt(kCheckedPixels / static_cast<double>(canvas.count())), 1.0);
  return {static_cast<int>(std::ceil(canvas.x * scale)), static_cast<int>(std::ceil(canvas.y * scale))};
}

}  // namespace

bool Verifier::switch_to(bool on) {
  if (std::exchange(is_on_, on) == on) return false;
  forget();
  return true;
}

void Verifier::forget() {
  is_outdated_ = true;
  frames_checked_ = 0;
  checks_.clear();
  failure_.clear();
  data_errors_.reset();
  pixel_errors_.reset();
}

bool Verifier::is_due(bool paused) const {
  return is_on_ && !checking_.valid() &&
         (checks_.empty() || (!paused && since_check_.elapsed() > kCheckInterval));
}

void Verifier::start(const Pipeline& pipeline, std::vector<Array> computed, const Settings& look,
                     Extent canvas) {
  if (!is_on_ || checking_.valid()) return;
  is_outdated_ = false;
  subject_ = fmt::format("{} {}, frame {}", pipeline.job().scene->name, pipeline.job().variant,
                         pipeline.shown_frame());
  checked_look_ = look;
  against_ = pipeline.workload().reference_device();
  use_ = pipeline.workload().outputs().front().use == Use::kTexture3d ? Use::kTexture3d : Use::kTexture2d;
  Capture capture = capture_shown(pipeline, std::move(computed));
  capture.shots.push_back({"this view", look, draw_exactly(pipeline, look, reduced(canvas))});
  checking_ = std::async(std::launch::async,
                         [capture = std::move(capture)] { return Judge(kReferenceSeconds).judge(capture); });
}

bool Verifier::update() {
  if (!is_ready(checking_)) return false;
  const std::vector<Finding> findings = checking_.get();
  since_check_ = {};
  if (is_outdated_) return false;

  ++frames_checked_;
  checks_ = checks_of(findings);
  if (const std::string failure = first_failure(checks_); !failure.empty() && failure_.empty()) {
    failure_ = fmt::format("{}, {}", subject_, failure);
    fmt::print(stderr, "clscope: {}\n", failure_);
    status_.note_wrong_result();
  }
  ErrorMap data = findings.front().errors;
  for (const Finding& finding : std::span(findings).first(findings.size() - 1)) data.merge(finding.errors);
  data_errors_.emplace(data.colours(), use_);
  pixel_errors_.reset();
  pixel_look_ = checked_look_;
  if (findings.back().check.failed())
    pixel_errors_.emplace(findings.back().errors.colours(), Use::kTexture2d);
  return true;
}

void Verifier::draw(const Pipeline& pipeline, const Settings& look, const Canvas& canvas) const {
  if (!data_errors_ || !is_showing()) return;
  const Blending blending;
  pipeline.view().draw_errors(pipeline.shown(), *data_errors_, look, canvas);
  if (pixel_errors_ && look == pixel_look_)
    overlay_.draw(*pixel_errors_, {0, canvas.size.y}, to_vector(canvas.size));
}

}  // namespace clscope
