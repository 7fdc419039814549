#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <vector>

#include "core/check.hpp"
#include "filters/camera/model.hpp"
#include "filters/camera/picture.hpp"

// The formulas of docs/camera.md in float64, written for plainness. They share no code with the kernels.
namespace clscope::camera {

/// Brightness and two colours, on the scale of 8 bits.
using Channels = std::array<double, 3>;

/// Beyond the picture's edges, the nearest sample repeats.
Channels channels_at(const Picture& picture, int x, int y);

template <class Visit>
void for_each_in(const Box& box, const Visit& visit) {
  for (int y = box.origin.y; y < box.origin.y + box.size.y; ++y) {
    for (int x = box.origin.x; x < box.origin.x + box.size.x; ++x) visit(x, y);
  }
}

/// A box of values. Beyond its edges, the nearest repeats.
template <class Value>
class Patch {
 public:
  Patch() = default;
  template <class Make>
  Patch(const Box& box, const Make& make) : box_(box) {
    values_.reserve(box.size.count());
    for_each_in(box, [&](int x, int y) { values_.push_back(make(x, y)); });
  }
  [[nodiscard]] const Value& operator()(int x, int y) const { return values_[place(x, y)]; }
  [[nodiscard]] Value& operator()(int x, int y) { return values_[place(x, y)]; }

 private:
  [[nodiscard]] std::size_t place(int x, int y) const {
    return static_cast<std::size_t>(std::clamp(y - box_.origin.y, 0, box_.size.y - 1)) * box_.size.x +
           std::clamp(x - box_.origin.x, 0, box_.size.x - 1);
  }

  Box box_;
  std::vector<Value> values_;
};

constexpr Box grown(const Box& box, int margin) {
  return {{box.origin.x - margin, box.origin.y - margin}, {box.size.x + 2 * margin, box.size.y + 2 * margin}};
}

constexpr Box clipped(const Box& box, Extent size) {
  const Index first{std::max(box.origin.x, 0), std::max(box.origin.y, 0)};
  return {first,
          {std::min(box.origin.x + box.size.x, size.x) - first.x,
           std::min(box.origin.y + box.size.y, size.y) - first.y}};
}

/// Interpolates `coarse`, which gives the values of a picture of half the size, at a pixel of the full size.
template <class Coarse>
double enlarged(int x, int y, const Coarse& coarse) {
  double sum = 0;
  for_each_in({{(x - 1) >> 1, (y - 1) >> 1}, {2, 2}}, [&](int across, int down) {
    sum += (1 - std::abs(x / 2.0 - 0.25 - across)) * (1 - std::abs(y / 2.0 - 0.25 - down)) *
           coarse(across, down);
  });
  return sum;
}

struct Estimate {
  std::array<double, kConstants> constants{};
  std::array<double, 3> noise{};  ///< As Noise has it.
};

/// `frames` holds the picture, and then its neighbours in time.
Estimate exact_estimate(std::span<const Picture> frames, const Filter& filter);

/// A pixel as it enters the pyramid.
struct Merged {
  Channels channels{};
  double noise_left = 1;  ///< The share of the noise's variance.
};

/// The first frame, merged with the others.
class ExactMerger {
 public:
  ExactMerger(std::vector<Picture> frames, const Filter& filter, const Estimate& estimate);

  /// At level 1, which only halved colours have, the brightness is 0. The box must lie within the level.
  [[nodiscard]] Patch<Merged> merged(int level, const Box& box) const;

 private:
  /// Where a tile lies in a neighbour, in eighths of a pixel.
  [[nodiscard]] Index motion(std::size_t frame, int level, Index tile, Index coarser) const;
  [[nodiscard]] Channels pixel(std::size_t frame, int level, int x, int y) const;
  [[nodiscard]] Patch<Merged> merged_tile(int level, Index tile, std::span<const Index> vectors) const;

  std::vector<Picture> frames_;
  Filter filter_;
  Estimate estimate_;
  std::vector<std::array<Patch<std::uint8_t>, kGuideLevels>> guides_;
};

/// What a picture should become. It reads `frames` for as long as it lives, and any thread may call it.
class ExactDenoiser {
 public:
  ExactDenoiser(const std::vector<Picture>& frames, const Filter& filter);

  [[nodiscard]] const Estimate& estimate() const { return estimate_; }
  /// Calls `take` for each sample of the pixels of `box`, whose corner must be that of a sample of U and V.
  void for_each_sample(const Box& box, const std::function<void(int plane, Index, Expected)>& take) const;
  /// Checks a small box of `result`, which `seed` places in `region`.
  [[nodiscard]] Verdict check_spot(const Picture& result, const Box& region, std::uint32_t seed) const;

 private:
  /// The first two levels' results, for the pixels of `box`.
  [[nodiscard]] std::array<Patch<Channels>, 2> denoised(const Box& box) const;

  Picture picture_;
  Filter filter_;
  Estimate estimate_;
  ExactMerger merger_;
};

}  // namespace clscope::camera
