#pragma once

#include <map>
#include <vector>

#include "report/report.hpp"

namespace clscope {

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
