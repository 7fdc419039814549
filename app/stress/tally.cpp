#include "stress/tally.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace clscope {

void Tally::add(const Turn& turn, double wall_ms, double seconds) {
  double device_ms = 0;
  for (const Turn::Pass& pass : turn.passes) device_ms += pass.kernel_ms + pass.check_ms;
  wall_ms = std::max(wall_ms - turn.reference_ms, device_ms);
  const double idle_ms = (wall_ms - device_ms) / static_cast<double>(turn.passes.size());
  for (const Turn::Pass& pass : turn.passes) {
    kernel_times_.add(pass.kernel_ms / pass.frames);
    frame_times_.add((pass.kernel_ms + pass.check_ms + idle_ms) / pass.frames);
    kernel_ms_ += pass.kernel_ms;
    check_ms_ += pass.check_ms;
    for (Work* work : {&whole_, &since_sample_}) work->frames += pass.frames;
  }
  for (Work* work : {&whole_, &since_sample_}) work->wall_ms += wall_ms;
  checks_ += std::ssize(turn.passes);
  if (errors_ == 0 && turn.errors > 0) {
    first_error_s_ = seconds;
    first_failure_ = turn.failure;
  }
  errors_ += turn.errors;
}

Sample Tally::take_sample() {
  const Work work = std::exchange(since_sample_, {});
  return {.rate = work.wall_ms > 0 ? std::optional(1000 * work.frames / work.wall_ms) : std::nullopt,
          .checks = checks_,
          .errors = errors_};
}

void Tally::write_to(Result& result) const {
  result.checks = checks_;
  result.errors = errors_;
  result.status = errors_ > 0 ? Status::kFail : checks_ > 0 ? Status::kPass : Status::kUnsupported;
  result.reason = checks_ > 0 ? first_failure_ : "the run ended before any of the work could be checked";
  if (checks_ == 0) return;
  result.kernel_ms = kernel_times_.summary();
  result.frame_ms = frame_times_.summary();
  result.rates["frames"] = whole_.frames;
  result.rates["frames_per_s"] = 1000 * whole_.frames / whole_.wall_ms;
  result.rates["max_frame_ms"] = frame_times_.max();
  result.rates["busy_share"] = (kernel_ms_ + check_ms_) / whole_.wall_ms;
  if (check_ms_ > 0) result.rates["check_share"] = check_ms_ / (kernel_ms_ + check_ms_);
  if (errors_ > 0) result.rates["first_error_s"] = first_error_s_;
}

std::optional<double> slowdown_of(const std::vector<Sample>& series, std::size_t result) {
  std::vector<double> rates;
  for (const Sample& sample : series) {
    if (sample.result == result && sample.rate) rates.push_back(*sample.rate);
  }
  if (rates.size() < 10) return std::nullopt;
  // The very first sample includes the drivers' warming up.
  const auto tenth = std::ssize(rates) / 10;
  return 1 - std::reduce(rates.end() - tenth, rates.end()) /
                 std::reduce(rates.begin() + 1, rates.begin() + 1 + tenth);
}

}  // namespace clscope
