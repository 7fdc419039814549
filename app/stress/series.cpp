#include "stress/series.hpp"

#include <algorithm>

namespace clscope {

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
