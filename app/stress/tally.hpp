#pragma once

#include "report/report.hpp"
#include "stress/load.hpp"

namespace clscope {

/// Adds up one load's turns, in fixed memory.
class Tally {
 public:
  /// `wall_ms` is the time since the turn before it ended, and `seconds` that since the run began.
  void add(const Turn& turn, double wall_ms, double seconds);
  /// The counts so far, with the rate since the last sample.
  Sample take_sample();
  /// Sets the result's status, counts and timings.
  void write_to(Result& result) const;

  [[nodiscard]] double frames() const { return whole_.frames; }
  [[nodiscard]] double wall_ms() const { return whole_.wall_ms; }

 private:
  struct Work {
    double frames = 0;
    double wall_ms = 0;
  };

  Work whole_;
  Work since_sample_;
  double kernel_ms_ = 0;
  double check_ms_ = 0;
  Histogram kernel_times_;
  Histogram frame_times_;
  std::int64_t checks_ = 0;
  std::int64_t errors_ = 0;
  double first_error_s_ = 0;
  std::string first_failure_;
};

/// How much lower a result's mean rate was in the last tenth of its samples than in the first, as a share.
/// Nothing with too few samples.
std::optional<double> slowdown_of(const std::vector<Sample>& series, std::size_t result);

}  // namespace clscope
