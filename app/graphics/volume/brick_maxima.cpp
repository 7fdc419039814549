#include "graphics/volume/brick_maxima.hpp"

#include <half.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace clscope {
namespace {

/// Turns a number's bits into an integer that has the same order, and back. Compilers vectorise a search of
/// integers, but not one of halves, or of floats that may be NaN.
template <class Bits>
Bits in_order(Bits bits) {
  constexpr Bits kMagnitude = std::numeric_limits<Bits>::max();
  return static_cast<Bits>(bits ^ (bits >> std::numeric_limits<Bits>::digits & kMagnitude));
}

float number_with(std::int16_t bits) { return imath_half_to_float(static_cast<std::uint16_t>(bits)); }
float number_with(std::int32_t bits) { return std::bit_cast<float>(bits); }

/// Raises each of `highest` to the voxels of its column, in the rows from `first` on that share a brick.
template <class Bits>
void take_rows(const Bits* plane, Extent size, int first, Bits* __restrict highest) {
  std::array<const Bits*, kBrickSide> rows{};
  for (int row = 0; row < kBrickSide; ++row)
    rows.at(row) = plane + static_cast<std::size_t>(std::min(first + row, size.y - 1)) * size.x;
  for (int x = 0; x < size.x; ++x) {
    Bits most = highest[x];
    for (const Bits* row : rows) most = std::max(most, in_order(row[x]));
    highest[x] = most;
  }
}

template <class Bits>
Array maxima_of(Extent size, const std::byte* voxels) {
  const Extent bricks = divide_up(size, {kBrickSide, kBrickSide, kBrickSide});
  Array maxima(Layout{bricks});
  float* next = maxima.as<float>().data();
  // For one layer of bricks, the highest voxel at each x of each brick.
  const std::size_t width = static_cast<std::size_t>(bricks.x) * kBrickSide;
  std::vector<Bits> highest(width * bricks.y);
  for (int layer = 0; layer < bricks.z; ++layer) {
    std::ranges::fill(highest, std::numeric_limits<Bits>::min());
    for (int z = layer * kBrickSide; z < std::min((layer + 1) * kBrickSide, size.z); ++z) {
      const auto* plane = reinterpret_cast<const Bits*>(voxels) + Layout{size}.offset({0, 0, z});
      for (int row = 0; row < bricks.y; ++row)
        take_rows(plane, size, row * kBrickSide, &highest[row * width]);
    }
    for (auto first = highest.begin(); first != highest.end(); first += kBrickSide) {
      const float number = number_with(in_order(std::ranges::max(std::span(first, kBrickSide))));
      *next++ = std::isnan(number) ? std::copysign(INFINITY, number) : number;
    }
  }
  return maxima;
}

}  // namespace

Array find_brick_maxima(const Layout& volume, const std::byte* voxels) {
  return volume.scalar == Scalar::kF16 ? maxima_of<std::int16_t>(volume.size, voxels)
                                       : maxima_of<std::int32_t>(volume.size, voxels);
}

}  // namespace clscope
