#include "stress/levels.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace clscope {
namespace {

constexpr double kRampLevels = 10;
/// NVIDIA's power is the mean of the last second.
constexpr double kSettlingSeconds = 1;

}  // namespace

LoadPlan LoadPlan::parse(std::string_view text) {
  const std::string plain = lower_case(trim(text));
  if (plain == "ramp") return {.is_ramp = true};
  const double percent =
      plain.ends_with('%') ? parse_number<double>(trim(plain.substr(0, plain.size() - 1))).value_or(0) : 0;
  if (percent >= 1 && percent <= 100) return {.share = percent / 100};
  throw UsageError("--load must be ramp, or a share from 1% to 100% such as 60%, not '{}'", text);
}

int LoadPlan::busy_units(int all, double done) const {
  // A device with few units has fewer levels, which still get equal time.
  const double levels = std::min<double>(kRampLevels, all);
  const double now = is_ramp ? (std::floor(std::clamp(done, 0.0, 1.0) * levels) + 1) / levels : share;
  return std::clamp(static_cast<int>(std::lround(now * all)), 1, all);
}

void Levels::add_work(int busy_units, int compute_units, double seconds, std::int64_t checks,
                      std::int64_t errors) {
  if (levels_.empty() || levels_.back().busy_units != busy_units) {
    if (!levels_.empty()) start_s_ += levels_.back().seconds;
    levels_.push_back({.load_percent = 100.0 * busy_units / compute_units,
                       .busy_units = busy_units,
                       .compute_units = compute_units});
    readings_.clear();
  }
  LoadLevel& level = levels_.back();
  level.seconds = seconds - start_s_;
  level.checks += checks;
  level.errors += errors;
}

void Levels::add_reading(const SensorValues& sensors, double seconds) {
  if (levels_.empty()) return;
  for (const auto& [name, value] : sensors.numbers) {
    const int count = seconds - start_s_ < kSettlingSeconds ? 1 : ++readings_[name];
    double& mean = levels_.back().sensors.numbers[name];
    mean += (value - mean) / count;
  }
}

}  // namespace clscope
