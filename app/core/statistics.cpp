#include "core/statistics.hpp"

#include <algorithm>
#include <numeric>

namespace clscope {

Statistics summarise(std::vector<double> samples) {
  if (samples.empty()) return {};
  std::ranges::sort(samples);
  const auto percentile = [&](std::size_t percent) {
    return samples[(samples.size() * percent + 99) / 100 - 1];
  };
  return {.count = std::ssize(samples),
          .median = percentile(50),
          .mean = std::reduce(samples.begin(), samples.end()) / static_cast<double>(samples.size()),
          .min = samples.front(),
          .p25 = percentile(25),
          .p75 = percentile(75),
          .p99 = percentile(99)};
}

constexpr double kBucketWidth = 0.002;

void Histogram::add(double ms) {
  ++counts_[std::lround(std::log(std::max(ms, 1e-9)) / kBucketWidth)];
  ++count_;
  sum_ += ms;
  min_ = std::min(min_, ms);
  max_ = std::max(max_, ms);
}

Statistics Histogram::summary() const {
  if (count_ == 0) return {};
  const auto percentile = [this](int percent) {
    auto bucket = counts_.begin();
    for (std::int64_t rank = (count_ * percent + 99) / 100; rank > bucket->second; ++bucket)
      rank -= bucket->second;
    return std::clamp(std::exp(static_cast<double>(bucket->first) * kBucketWidth), min_, max_);
  };
  return {count_,         percentile(50), sum_ / static_cast<double>(count_), min_, percentile(25),
          percentile(75), percentile(99)};
}

}  // namespace clscope
