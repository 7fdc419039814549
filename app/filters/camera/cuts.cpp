#include "filters/camera/cuts.hpp"

#include <cmath>
#include <numeric>

namespace clscope::camera {

Thumbnail::Thumbnail(const Picture& picture) {
  // Each mean is of a few samples, in neighbouring pairs, and what the pairs differ by shows the noise.
  constexpr Extent kPairs{4, 3};
  const Format& format = picture.format;
  const float to_mean = format.to_levels / (2 * kPairs.count());
  const auto count = static_cast<float>(kSize.x * kSize.y * format.channels());
  float* mean = means_.data();
  for (int plane = 0; plane < format.channels(); ++plane) {
    const Extent size = format.size(plane);
    const std::span<float> of_plane(mean, std::size_t{kSize.x} * kSize.y);
    for (std::size_t cell = 0; cell < of_plane.size(); ++cell) {
      const Index at = index_at(cell, kSize);
      int sum = 0;
      int difference = 0;
      for (int down = 0; down < kPairs.y; ++down) {
        const int y = (at.y * kPairs.y + down) * size.y / (kSize.y * kPairs.y);
        for (int across = 0; across < kPairs.x; ++across) {
          const int x = (at.x * kPairs.x + across) * size.x / (kSize.x * kPairs.x);
          const int left = picture.sample(plane, x, y);
          const int right = picture.sample(plane, std::min(x + 3, size.x - 1), y);
          sum += left + right;
          difference += left - right;
        }
      }
      *mean++ = to_mean * static_cast<float>(sum);
      noise_ += to_mean * static_cast<float>(std::abs(difference)) / count;
    }
    const float overall = std::reduce(of_plane.begin(), of_plane.end()) / static_cast<float>(of_plane.size());
    for (const float own : of_plane) contrast_ += std::abs(own - overall) / count;
  }
  planes_ = format.channels();
}

bool Thumbnail::is_cut_from(const Thumbnail& before) const {
  float change = 0;
  for (std::size_t place = 0; place < means_.size(); ++place)
    change += std::abs(means_[place] - before.means_[place]);
  change /= static_cast<float>(kSize.x * kSize.y * planes_);
  // Unrelated pictures change by about 0.7 of the sum of their contrasts, and noise by 0.7 of its own sum.
  return change > 0.25F * (contrast_ + before.contrast_) + 0.8F * (noise_ + before.noise_);
}

}  // namespace clscope::camera
