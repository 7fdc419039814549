#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <vector>

namespace clscope {

/// A summary of timings. Percentiles are by nearest rank, so each is a value that was measured.
struct Statistics {
  std::int64_t count = 0;
  double median = 0;
  double mean = 0;
  double min = 0;
  double p25 = 0;
  double p75 = 0;
  double p99 = 0;

  /// The width of the middle half of the samples, as a share of the median.
  [[nodiscard]] double spread() const { return median > 0 ? (p75 - p25) / median : 0; }
};

Statistics summarise(std::vector<double> samples);

/// Summarises any number of timings in fixed memory. Its percentiles are good to 0.1%.
class Histogram {
 public:
  void add(double ms);
  [[nodiscard]] Statistics summary() const;
  [[nodiscard]] double max() const { return max_; }

 private:
  std::map<long, std::int64_t> counts_;
  std::int64_t count_ = 0;
  double sum_ = 0;
  double min_ = INFINITY;
  double max_ = 0;
};

}  // namespace clscope
