#pragma once

#include <optional>

#include "engine/judge.hpp"
#include "graphics/view.hpp"
#include "platform/clock.hpp"
#include "ui/state/run_status.hpp"

namespace clscope {

/// The Verify switch: checks frames of the running scene one after another, on another thread, and keeps the
/// newest findings to show.
class Verifier {
 public:
  Verifier(const Sources& sources, RunStatus& status) : overlay_(sources), status_(status) {}

  /// Returns whether that was a change.
  bool switch_to(bool on);
  [[nodiscard]] bool is_showing() const { return is_on_; }
  /// Drops the findings, and any that are on their way: they belong to another job.
  void forget();

  /// Whether it wants a frame now. A paused one is checked once.
  [[nodiscard]] bool is_due(bool paused) const;
  /// Starts on the frame that the pipeline shows, of which `computed` are the kernels' outputs.
  void start(const Pipeline& pipeline, std::vector<Array> computed, const Settings& look, Extent canvas);
  /// Takes in a check that has finished, and returns whether there was one.
  bool update();

  /// Lays the heat map over the scene, straight after that was drawn.
  void draw(const Pipeline& pipeline, const Settings& look, const Canvas& canvas) const;

  /// The newest checks; none at first.
  [[nodiscard]] const std::vector<StageCheck>& checks() const { return checks_; }
  /// The first failure of this job, which stays even if later frames are right.
  [[nodiscard]] const std::string& failure() const { return failure_; }
  /// Whether the newest checks had no reference for the kernels' results, which are then not known to be
  /// right.
  [[nodiscard]] bool is_unchecked() const { return !checks_.empty() && checks_.front().skipped; }
  /// The second device that they were held against, if any.
  [[nodiscard]] const std::string& against() const { return against_; }
  [[nodiscard]] int frames_checked() const { return frames_checked_; }

 private:
  Overlay overlay_;
  RunStatus& status_;
  bool is_on_ = false;
  bool is_outdated_ = false;
  int frames_checked_ = 0;
  Stopwatch since_check_;
  Use use_ = Use::kTexture2d;
  std::string subject_;  ///< What is being checked.
  std::vector<StageCheck> checks_;
  std::string failure_;
  std::string against_;
  std::optional<Storage> data_errors_;
  std::optional<Storage> pixel_errors_;
  Settings checked_look_;
  Settings pixel_look_;  ///< The look that pixel_errors_ fits.
  std::future<std::vector<Finding>> checking_;
};

}  // namespace clscope
