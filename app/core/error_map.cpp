#include "core/error_map.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>

namespace clscope {
namespace {

Extent cells_for(Extent array) {
  const int longest = std::max({array.x, array.y, array.z});
  const int elements_per_cell = divide_up(longest, array.z > 1 ? 64 : 256);
  return divide_up(array, {elements_per_cell, elements_per_cell, elements_per_cell});
}

int stretched(int place, int from, int to) { return static_cast<int>(std::int64_t{place} * to / from); }

std::array<float, 4> heat(float share) {
  if (share <= 1) return {40, 90 + 150 * share, 255 - 135 * share, share > 0 ? 24 + 18 * share : 0};
  const float excess = std::min(std::log10(share) / 2, 1.0F);
  return {255, 150 - 130 * excess, 30, 225 + 30 * excess};
}

}  // namespace

ErrorMap::ErrorMap(Extent array) : cells_(cells_for(array)), shares_(cells_.count()) {}

void ErrorMap::mark(Extent array, Index index, double share) {
  const Index cell{stretched(index.x, array.x, cells_.x), stretched(index.y, array.y, cells_.y),
                   stretched(index.z, array.z, cells_.z)};
  const std::atomic_ref worst(shares_[Layout{cells_}.offset(cell)]);
  const auto value = static_cast<float>(share);
  for (float seen = worst.load(); seen < value && !worst.compare_exchange_weak(seen, value);) {
  }
}

void ErrorMap::mark(Extent array, const Box& box, std::span<const Expected> expected,
                    std::span<const double> actual) {
  const std::size_t channels = actual.size() / box.size.count();
  std::size_t number = 0;
  for (int z = box.origin.z; z < box.origin.z + box.size.z; ++z) {
    for (int y = box.origin.y; y < box.origin.y + box.size.y; ++y) {
      for (int x = box.origin.x; x < box.origin.x + box.size.x;) {
        const int next_cell = stretched(x, array.x, cells_.x) + 1;
        const auto next_x = static_cast<int>((std::int64_t{next_cell} * array.x + cells_.x - 1) / cells_.x);
        const int end = std::min(next_x, box.origin.x + box.size.x);
        double worst = 0;
        for (const std::size_t last = number + (end - x) * channels; number < last; ++number) {
          expected[number].raise_share(actual[number], worst);
        }
        mark(array, {x, y, z}, worst);
        x = end;
      }
    }
  }
}

void ErrorMap::merge(const ErrorMap& other) {
  std::ranges::transform(shares_, other.shares_, shares_.begin(), std::ranges::max);
}

Array ErrorMap::colours() const {
  ErrorMap spread = *this;
  for (std::size_t cell = 0; cell < shares_.size(); ++cell) {
    const Index at = index_at(cell, cells_);
    for (std::size_t neighbour = 0; neighbour < 27 && shares_[cell] > 1; ++neighbour) {
      const Index step = index_at(neighbour, {3, 3, 3});
      spread.mark(
          cells_,
          {std::clamp(at.x + step.x - 1, 0, cells_.x - 1), std::clamp(at.y + step.y - 1, 0, cells_.y - 1),
           std::clamp(at.z + step.z - 1, 0, cells_.z - 1)},
          shares_[cell]);
    }
  }
  std::vector<float> levels;
  for (const float share : spread.shares_) std::ranges::copy(heat(share), std::back_inserter(levels));
  Array colours(picture_layout(cells_));
  colours.write({}, levels);
  return colours;
}

Array ErrorMap::flat_colours() const {
  ErrorMap flat({cells_.x, cells_.y});
  for (std::size_t cell = 0; cell < shares_.size(); ++cell)
    flat.mark(cells_, index_at(cell, cells_), shares_[cell]);
  return flat.colours();
}

}  // namespace clscope
