#pragma once

#include <map>
#include <vector>

#include "report/report.hpp"
#include "stress/load.hpp"

namespace clscope {

/// Adds up one load's turns, in fixed memory.
class Tally {
 public:
  /// `wall_ms` is the time since the turn before it ended, and `seconds` that since the run began.
  /// Warm-up turns are left out of the timings, once there are others.
  void add(const Turn& turn, double wall_ms, double seconds);
  /// The counts so far, with the rate since the last sample.
  Sample take_sample();
  /// Sets the result's status, counts and timings.
  void write_to(Result& result) const;

  [[nodiscard]] double frames() const { return frames_; }
  [[nodiscard]] double wall_ms() const { return wall_ms_; }

 private:
  struct Work {
    double frames = 0;
    double wall_ms = 0;

    void add(double more_frames, double more_ms) {
      frames += more_frames;
      wall_ms += more_ms;
    }
  };

  struct Timings {
    Work work;
    double kernel_ms = 0;
    double check_ms = 0;
    Histogram kernel_times;
    Histogram frame_times;
  };

  double frames_ = 0;
  double wall_ms_ = 0;
  Timings warm_;
  Timings warming_up_;
  Work since_sample_;
  /// Device time that no turn has yet had the wall time for. Queued work goes on while the host is late, so
  /// the turn after a late one is short.
  double owed_ms_ = 0;
  std::int64_t checks_ = 0;
  std::int64_t errors_ = 0;
  double first_error_s_ = 0;
  std::string first_failure_;
};

/// What a turn with errors knows about the first of them.
StressError first_error_of(const Turn& turn);

/// How much lower a result's mean rate was in the last tenth of its samples than in the first, as a share.
/// A tenth has at least three. Nothing with too few samples.
std::optional<double> slowdown_of(const std::vector<Sample>& series, std::size_t result);

/// Keeps a run's samples in fixed memory, by dropping every other one whenever there are too many. Each
/// result's newest always stays.
class Series {
 public:
  void add(const Sample& sample);
  /// In order of time.
  [[nodiscard]] std::vector<Sample> samples() const;

 private:
  struct Track {
    std::vector<Sample> kept;
    std::optional<Sample> newest;  ///< If it is not one of those.
    std::size_t seen = 0;
    std::size_t stride = 1;
  };

  std::map<std::size_t, Track> tracks_;
};

}  // namespace clscope
