#pragma once

#include <string_view>
#include <vector>

#include "report/report.hpp"

namespace clscope {

/// What --load asks for: a share of the device's compute units, or a climb from a tenth of them to all.
struct LoadPlan {
  /// Takes "60%" or "ramp". Throws UsageError.
  static LoadPlan parse(std::string_view text);

  /// How many of `all` compute units are busy when the share `done` of the run is over. At least one is.
  [[nodiscard]] int busy_units(int all, double done) const;

  double share = 1;
  bool is_ramp = false;
};

/// Adds up what happens at each level of load on one device.
class Levels {
 public:
  /// Counts work that this many compute units finished `seconds` into the run.
  void add_work(int busy_units, int compute_units, double seconds, std::int64_t checks, std::int64_t errors);
  /// Counts a reading towards the newest level. Sensors lag, so one from a level's first second counts only
  /// until there is a later one.
  void add_reading(const SensorValues& sensors, double seconds);

  [[nodiscard]] const std::vector<LoadLevel>& all() const { return levels_; }

 private:
  std::vector<LoadLevel> levels_;
  double start_s_ = 0;                   ///< Of the newest level,
  std::map<std::string, int> readings_;  ///< and how many of its readings of each sensor have settled.
};

}  // namespace clscope
