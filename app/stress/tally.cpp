#include "stress/tally.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace clscope {

void Tally::add(const Turn& turn, double wall_ms, double seconds) {
  double device_ms = 0;
  for (const Turn::Pass& pass : turn.passes) device_ms += pass.kernel_ms + pass.check_ms;
  const double spare_ms = wall_ms - turn.reference_ms - device_ms - owed_ms_;
  owed_ms_ = turn.is_warm_up ? 0 : std::max(-spare_ms, 0.0);
  wall_ms = device_ms + std::max(spare_ms, 0.0);
  const double idle_ms = (wall_ms - device_ms) / static_cast<double>(turn.passes.size());
  Timings& timings = turn.is_warm_up ? warming_up_ : warm_;
  double frames = 0;
  for (const Turn::Pass& pass : turn.passes) {
    timings.kernel_times.add(pass.kernel_ms / pass.frames);
    timings.frame_times.add((pass.kernel_ms + pass.check_ms + idle_ms) / pass.frames);
    timings.kernel_ms += pass.kernel_ms;
    timings.check_ms += pass.check_ms;
    frames += pass.frames;
  }
  frames_ += frames;
  wall_ms_ += wall_ms;
  timings.work.add(frames, wall_ms);
  if (!turn.is_warm_up) since_sample_.add(frames, wall_ms);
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
  const auto& [work, kernel_ms, check_ms, kernel_times, frame_times] =
      warm_.work.frames > 0 ? warm_ : warming_up_;
  result.kernel_ms = kernel_times.summary();
  result.frame_ms = frame_times.summary();
  result.rates["frames"] = frames_;
  result.rates["frames_per_s"] = 1000 * work.frames / work.wall_ms;
  const double billions_per_s = result.rates["frames_per_s"] * 1e-9;
  if (const double operations = result.rate("operations_per_frame"); operations > 0)
    result.rates["gop_per_s"] = operations * billions_per_s;
  if (const double bytes = result.rate("memory_bytes"); bytes > 0)
    result.rates["gb_per_s"] = 2 * bytes * billions_per_s;
  result.rates["max_frame_ms"] = frame_times.max();
  result.rates["busy_share"] = (kernel_ms + check_ms) / work.wall_ms;
  if (check_ms > 0) result.rates["check_share"] = check_ms / (kernel_ms + check_ms);
  if (errors_ > 0) result.rates["first_error_s"] = first_error_s_;
}

StressError first_error_of(const Turn& turn) {
  StressError error{.what = turn.failure};
  if (!turn.wrong_word) return error;
  const auto [expected, actual] = *turn.wrong_word;
  error.expected = fmt::format("{:#010x}", expected);
  error.actual = fmt::format("{:#010x}", actual);
  for (int bit = 0; bit < 32; ++bit) {
    if (((expected ^ actual) >> bit & 1) != 0) error.bits.push_back(bit);
  }
  return error;
}

std::optional<double> slowdown_of(const std::vector<Sample>& series, std::size_t result) {
  std::vector<double> rates;
  for (const Sample& sample : series) {
    if (sample.result == result && sample.rate) rates.push_back(*sample.rate);
  }
  if (rates.size() < 10) return std::nullopt;
  // The very first sample includes the drivers' warming up.
  const auto tenth = std::max<std::ptrdiff_t>(std::ssize(rates) / 10, 3);
  return 1 - std::reduce(rates.end() - tenth, rates.end()) /
                 std::reduce(rates.begin() + 1, rates.begin() + 1 + tenth);
}

void Series::add(const Sample& sample) {
  constexpr std::size_t kMost = 1024;
  Track& track = tracks_[sample.result];
  track.newest = sample;
  if (track.seen++ % track.stride != 0) return;
  if (track.kept.size() == kMost) {
    for (std::size_t place = 1; place < kMost / 2; ++place)
      track.kept[place] = std::move(track.kept[2 * place]);
    track.kept.resize(kMost / 2);
    track.stride *= 2;
  }
  track.kept.push_back(sample);
  track.newest.reset();
}

std::vector<Sample> Series::samples() const {
  std::vector<Sample> all;
  for (const auto& [result, track] : tracks_) {
    all.insert(all.end(), track.kept.begin(), track.kept.end());
    if (track.newest) all.push_back(*track.newest);
  }
  std::ranges::stable_sort(all, {}, &Sample::seconds);
  return all;
}

}  // namespace clscope
