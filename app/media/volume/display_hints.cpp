#include "media/volume/header.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <numeric>
#include <random>
#include <tuple>
#include <vector>

namespace clscope {
namespace {

void find_axes(const VolumeHeader& header, DisplayHints& hints) {
  constexpr double kMostStretch = 100;
  glm::dmat3 steps = header.steps;
  // As in ITK, a file that does not say counts as LPS. A single plane faces the viewer, top row first.
  if (!header.is_oriented)
    steps = (header.size.z > 1 ? glm::dmat3(-1, 0, 0, 0, -1, 0, 0, 0, 1)
                               : glm::dmat3(-1, 0, 0, 0, 0, -1, 0, -1, 0)) *
            steps;
  const glm::dvec3 lengths{glm::length(steps[0]), glm::length(steps[1]), glm::length(steps[2])};
  if (!std::isnormal(lengths.x * lengths.y * lengths.z)) return;

  // To the right is the patient's left, as for someone who faces them.
  const glm::dmat3 view(-1, 0, 0, 0, 0, 1, 0, 1, 0);
  const auto along = [&](int view_axis, int axis) {
    return glm::dot(view[view_axis], steps[axis]) / lengths[axis];
  };
  const auto fit = [&](const std::array<int, 3>& axes) {
    return std::abs(along(0, axes[0])) + std::abs(along(1, axes[1])) + std::abs(along(2, axes[2]));
  };
  for (std::array axes = hints.axes; std::ranges::next_permutation(axes).found;) {
    if (fit(axes) > fit(hints.axes)) hints.axes = axes;
  }
  for (int axis = 0; axis < 3; ++axis) {
    hints.is_reversed.at(axis) = along(axis, hints.axes.at(axis)) < 0;
    hints.spacing.at(axis) =
        std::min(lengths[axis] / std::min({lengths.x, lengths.y, lengths.z}), kMostStretch);
  }
  // Steps that lie in one plane place nothing.
  hints.has_known_sides =
      header.has_known_sides && std::abs(glm::determinant(steps)) > 0.01 * lengths.x * lengths.y * lengths.z;
}

double mean_of(std::span<const float> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

void find_range(std::span<const float> voxels, DisplayHints& hints) {
  // Beyond this, a value stands for missing data.
  constexpr float kLargest = 1e30F;
  constexpr std::size_t kMostSamples = 1 << 17;
  const std::size_t stride = voxels.size() / kMostSamples + 1;
  std::mt19937 random(1);
  std::vector<float> sample;
  for (std::size_t first = 0; first + stride <= voxels.size(); first += stride) {
    if (const float value = voxels[first + random() % stride]; std::abs(value) < kLargest)
      sample.push_back(value);
  }
  if (sample.empty()) return;
  std::ranges::sort(sample);

  // A CT scanner pads its circle of view with one value far below air.
  const auto rest = std::ranges::upper_bound(sample, sample.front());
  if (rest != sample.end() && *rest < 0 && *rest - sample.front() > (sample.back() - *rest) / 8)
    sample.erase(sample.begin(), rest);

  const std::size_t outliers = sample.size() / 1000;
  float low = sample[outliers];
  float high = sample[sample.size() - 1 - outliers];
  if (low == high) std::tie(low, high) = std::pair(sample.front(), sample.back());
  if (low == high) std::tie(low, high) = std::minmax(0.0F, low == 0 ? 1 : float{low});
  for (float& value : sample) value = std::clamp(value, low, high);
  hints.low = low;
  hints.high = high;

  // Ridler and Calvard's threshold: halfway between the means of what lies below it and above it.
  hints.surface = (hints.low + hints.high) / 2;
  for (int round = 0; round < 16; ++round) {
    const auto above = std::ranges::upper_bound(sample, hints.surface);
    if (above == sample.begin() || above == sample.end()) break;
    hints.surface = (mean_of({sample.begin(), above}) + mean_of({above, sample.end()})) / 2;
  }
}

/// A head's neck takes about 3% of the faces.
bool is_cropped(Extent size, std::span<const float> voxels, double surface) {
  const Layout layout{size};
  std::size_t on_faces = 0;
  std::size_t solid = 0;
  for (int z = 0; z < size.z; ++z) {
    for (int y = 0; y < size.y; ++y) {
      const bool is_inner_row = y > 0 && y < size.y - 1 && z > 0 && z < size.z - 1;
      for (int x = 0; x < size.x; x += is_inner_row ? std::max(size.x - 1, 1) : 1) {
        ++on_faces;
        if (voxels[layout.offset({x, y, z})] > surface) ++solid;
      }
    }
  }
  return solid > on_faces / 8;
}

}  // namespace

DisplayHints display_hints_of(const VolumeHeader& header, std::span<const float> voxels) {
  DisplayHints hints{.is_from_file = true};
  find_axes(header, hints);
  find_range(voxels, hints);
  hints.is_cropped = is_cropped(header.size, voxels, hints.surface);
  return hints;
}

}  // namespace clscope
