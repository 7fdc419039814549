#pragma once

#include <optional>
#include <utility>

#include "platform/stop.hpp"

namespace clscope {

/// The exit status that the window has earned so far. Each change also goes to set_status_when_stuck.
class RunStatus {
 public:
  /// The run does not pass until a frame has been computed and, if `needs_check`, one has been checked.
  void require_frame(bool needs_check) {
    lacks_check_ = needs_check;
    set(lacks_frame_, true);
  }
  void note_frame() { set(lacks_frame_, false); }
  void note_check() { set(lacks_check_, false); }
  /// Nothing undoes this.
  void note_wrong_result() { set(was_wrong_, was_wrong_ || !expects_wrong_); }
  /// While a fault that the user injected from the window is in, wrong results say nothing about the driver.
  void expect_wrong_results(bool expects) { expects_wrong_ = expects; }
  /// The driver checks could not go on. Nothing undoes this either.
  void note_trouble(ExitStatus status) {
    trouble_ = status;
    set_status_when_stuck(get());
  }
  void set_hung(bool has_hung) { set(has_hung_, has_hung); }

  [[nodiscard]] bool lacks_check() const { return lacks_check_; }
  [[nodiscard]] bool has_hung() const { return has_hung_; }
  [[nodiscard]] ExitStatus get() const {
    if (has_hung_) return ExitStatus::kDeviceFailed;
    if (trouble_) return *trouble_;
    if (was_wrong_) return ExitStatus::kWrong;
    return lacks_frame_ || lacks_check_ ? ExitStatus::kNothingRan : ExitStatus::kPass;
  }

 private:
  void set(bool& flag, bool value) const {
    if (std::exchange(flag, value) != value) set_status_when_stuck(get());
  }

  bool lacks_frame_ = false;
  bool lacks_check_ = false;
  bool was_wrong_ = false;
  bool expects_wrong_ = false;
  bool has_hung_ = false;
  std::optional<ExitStatus> trouble_;
};

}  // namespace clscope
