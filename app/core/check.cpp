#include "core/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <mutex>
#include <random>
#include <tuple>
#include <vector>

#include "core/progress.hpp"
#include "platform/stop.hpp"

namespace clscope {
namespace {

/// Tiles in the order in which they deserve checking.
std::vector<Box> tiles_by_priority(Extent size, Extent tile, std::uint32_t seed) {
  const Extent grid = divide_up(size, tile);
  const auto inner = [](int place, int count) { return place > 0 && place < count - 1 ? 1U : 0U; };
  const Index centre = middle_of(size);
  const Index middle{centre.x / tile.x, centre.y / tile.y, centre.z / tile.z};
  std::mt19937 random(seed);
  std::vector<std::pair<std::uint64_t, std::size_t>> order(grid.count());
  for (std::size_t number = 0; number < order.size(); ++number) {
    const Index place = index_at(number, grid);
    const std::uint64_t depth = inner(place.x, grid.x) + inner(place.y, grid.y) + inner(place.z, grid.z);
    order[number] = {place == middle ? 0 : depth << 32 | random(), number};
  }
  std::ranges::sort(order);
  std::vector<Box> tiles;
  tiles.reserve(order.size());
  for (const auto& entry : order)
    tiles.push_back(tiles_to_elements({index_at(entry.second, grid), {}}, tile, size));
  return tiles;
}

Verdict check_tile(const Array& actual, const Box& box, const Reference* reference,
                   const TileObserver& observe) {
  const Layout& layout = actual.layout();
  std::vector<Expected> expected(box.size.count() * layout.channels,
                                 reference != nullptr ? Expected{NAN, 0} : kAnyFinite);
  if (reference != nullptr) reference->fill(box, expected);

  Verdict verdict;
  std::vector<double> numbers(expected.size());
  std::size_t number = 0;
  for (int z = box.origin.z; z < box.origin.z + box.size.z; ++z) {
    for (int y = box.origin.y; y < box.origin.y + box.size.y; ++y) {
      actual.read({box.origin.x, y, z}, std::span(numbers).subspan(number, box.size.x * layout.channels));
      for (int x = box.origin.x; x < box.origin.x + box.size.x; ++x) {
        for (int channel = 0; channel < layout.channels; ++channel, ++number) {
          verdict.add(layout.scalar, {x, y, z}, channel, expected[number], numbers[number]);
        }
      }
    }
  }
  if (observe) observe(box, expected, numbers);
  if (reference != nullptr) return verdict;
  return {.wrong = verdict.wrong, .first = verdict.first};
}

bool has_gaps(const Array& actual, const Box& box) { return check_tile(actual, box, nullptr, {}).wrong > 0; }

}  // namespace

void Verdict::add(Scalar scalar, Index index, int channel, Expected expected, double actual) {
  ++checked;
  const double error = expected.error(actual);
  if (expected.tolerance == kAnyFinite.tolerance && error <= expected.tolerance) return;
  worst_error = std::max(worst_error, error);
  expected.raise_share(actual, worst_share);
  if (error <= expected.tolerance) return;
  if (wrong++ == 0) first = Mismatch{index, channel, expected, actual, error / ulp(scalar, expected.value)};
}

void Verdict::merge(const Verdict& other) {
  const auto place = [](const Mismatch& at) {
    return std::tuple(at.index.z, at.index.y, at.index.x, at.channel);
  };
  total += other.total;
  checked += other.checked;
  wrong += other.wrong;
  worst_error = std::max(worst_error, other.worst_error);
  worst_share = std::max(worst_share, other.worst_share);
  if (other.first && (!first || place(*other.first) < place(*first))) first = other.first;
}

std::string Verdict::describe() const {
  if (!first) return checked == 0 ? "nothing was checked" : "right";
  const Mismatch& at = *first;
  const auto [value, tolerance] = at.expected;
  const std::string off = value != 0 ? fmt::format(" ({:.3g} ULP off)", at.ulps) : "";
  const std::string wanted = std::isnan(value) ? "and the reference has no number for it"
                             : tolerance == kAnyFinite.tolerance
                                 ? "but should be finite"
                                 : fmt::format("but should be {:.9g} ± {:.2g}{}", value, tolerance, off);
  return fmt::format("{} of {} numbers are wrong; the first, at ({}, {}, {}) channel {}, is {:.9g} {}", wrong,
                     total, at.index.x, at.index.y, at.index.z, at.channel, at.actual, wanted);
}

Verdict check(const Array& actual, const Reference& reference, const Sampling& sampling,
              const TileObserver& observe) {
  const Box part = sampling.part.value_or(Box{{}, actual.size()});
  std::vector<Box> tiles = tiles_by_priority(part.size, reference.tile, sampling.seed);
  for (Box& tile : tiles) tile.origin = tile.origin + part.origin;
  std::size_t affordable = 0;
  for (double spent = 0; affordable < tiles.size() && spent <= sampling.seconds; ++affordable) {
    spent += static_cast<double>(tiles[affordable].size.count()) * reference.nanoseconds_per_element * 1e-9;
  }

  Verdict verdict{.total = part.size.count() * actual.layout().channels};
  std::mutex mutex;
  parallel_for(static_cast<int>(tiles.size()), [&](std::size_t tile) {
    const bool is_sampled = tile < affordable || (reference.allows_gaps && has_gaps(actual, tiles[tile]));
    const Verdict of_tile = check_tile(actual, tiles[tile], is_sampled ? &reference : nullptr, observe);
    const std::scoped_lock lock(mutex);
    verdict.merge(of_tile);
  });
  return verdict;
}

Verdict check_spot(const Array& actual, const Reference& reference, const Box& region, Extent spot,
                   std::uint32_t seed) {
  spot = {std::min(spot.x, region.size.x), std::min(spot.y, region.size.y), std::min(spot.z, region.size.z)};
  std::mt19937 random(seed);
  // Kernels go wrong at edges most, so a spot may start outside the region, and is then moved onto the edge.
  const auto along = [&](int length, int side) {
    return std::clamp(static_cast<int>(random() % (length + length / 4)) - length / 8, 0, length - side);
  };
  const Index corner{region.origin.x + along(region.size.x, spot.x),
                     region.origin.y + along(region.size.y, spot.y),
                     region.origin.z + along(region.size.z, spot.z)};
  Verdict verdict = check_tile(actual, {corner, spot}, &reference, {});
  verdict.total = verdict.checked;
  return verdict;
}

Verdict check_identical(const Array& actual, const Array& expected,
                        const std::function<void(Index)>& on_wrong) {
  const Layout& layout = actual.layout();
  Verdict verdict{.total = layout.numbers(), .checked = layout.numbers()};
  const std::size_t size = bytes_of(layout.scalar);
  const std::byte* left = actual.as().data();
  const std::byte* right = expected.as().data();
  if (std::memcmp(left, right, layout.bytes()) == 0) return verdict;
  for (std::size_t number = 0; number < layout.numbers(); ++number) {
    if (number % (1 << 20) == 0) throw_if_stopped();
    if (std::memcmp(left + number * size, right + number * size, size) == 0) continue;
    const Index index = index_at(number / layout.channels, layout.size);
    if (on_wrong) on_wrong(index);
    if (verdict.wrong++ > 0) continue;
    const double wanted = expected.number(number);
    const double found = actual.number(number);
    verdict.first = {index,
                     static_cast<int>(number % layout.channels),
                     {wanted, 0},
                     found,
                     std::abs(found - wanted) / ulp(layout.scalar, wanted)};
  }
  return verdict;
}

}  // namespace clscope
