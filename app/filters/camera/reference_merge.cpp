#include <climits>
#include <cmath>
#include <map>
#include <tuple>

#include "filters/camera/reference.hpp"

namespace clscope::camera {
namespace {

std::array<Patch<std::uint8_t>, kGuideLevels> guides_of(const Picture& picture) {
  const Format& format = picture.format;
  Extent size = format.size();
  std::array<Patch<std::uint8_t>, kGuideLevels> guides;
  guides[0] = {{{}, size}, [&](int x, int y) {
                 const int first = picture.sample(0, x, y);
                 const int sum = format.storage < Storage::kRgb
                                     ? 4 * first
                                     : first + 2 * picture.sample(1, x, y) + picture.sample(2, x, y);
                 return static_cast<std::uint8_t>(sum >> (format.bits - 6));
               }};
  for (int level = 1; level < kGuideLevels; ++level) {
    const Patch<std::uint8_t>& finer = guides[level - 1];
    size = divide_up(size, {2, 2});
    guides[level] = {{{}, size}, [&](int x, int y) {
                       const int sum = finer(2 * x, 2 * y) + finer(2 * x + 1, 2 * y) +
                                       finer(2 * x, 2 * y + 1) + finer(2 * x + 1, 2 * y + 1);
                       return static_cast<std::uint8_t>((sum + 2) / 4);
                     }};
  }
  return guides;
}

Box box_of_tile(Index tile) { return {{kTileSide * tile.x, kTileSide * tile.y}, {kTileSide, kTileSide}}; }

/// In eighths. `cost` takes an offset from -radius to radius.
int between_pixels(int best, int radius, const std::function<int(int)>& cost) {
  const int middle = std::clamp(best, 1 - radius, radius - 1);
  const int curvature = cost(middle - 1) - 2 * cost(middle) + cost(middle + 1);
  if (curvature <= 0) return 8 * best;
  const int slope = 4 * (cost(middle - 1) - cost(middle + 1)) + 8 * (middle - best) * curvature;
  return 8 * best + std::clamp(slope / (curvature + cost(best) / 8), -4, 4);
}

/// Keys' cubic, with a = -0.75.
double cubic(double distance) {
  constexpr double kA = -0.75;
  const double t = std::abs(distance);
  return t <= 1 ? (kA + 2) * t * t * t - (kA + 3) * t * t + 1 : kA * (t * t * t - 5 * t * t + 8 * t - 4);
}

}  // namespace

ExactMerger::ExactMerger(std::vector<Picture> frames, const Filter& filter, const Estimate& estimate)
    : frames_(std::move(frames)), filter_(filter), estimate_(estimate) {
  if (frames_.size() > 1) std::ranges::transform(frames_, std::back_inserter(guides_), guides_of);
}

Patch<Merged> ExactMerger::merged(int level, const Box& box) const {
  if (frames_.size() == 1) return {box, [&](int x, int y) { return Merged{pixel(0, level, x, y)}; }};

  const Index first{box.origin.x / kTileSide, box.origin.y / kTileSide};
  const Extent end =
      divide_up({box.origin.x + box.size.x, box.origin.y + box.size.y}, {kTileSide, kTileSide});
  std::map<std::tuple<std::size_t, int, int, int>, Index> known;
  const Patch<Patch<Merged>> tiles({first, {end.x - first.x, end.y - first.y}}, [&](int x, int y) {
    std::vector<Index> vectors(frames_.size());
    for (std::size_t frame = 1; frame < frames_.size(); ++frame) {
      for (int guide = kGuideLevels - 1; guide >= level; --guide) {
        const Index tile{x >> (guide - level), y >> (guide - level)};
        const auto [entry, is_new] = known.try_emplace({frame, guide, tile.x, tile.y});
        if (is_new) entry->second = motion(frame, guide, tile, vectors[frame]);
        vectors[frame] = entry->second;
      }
    }
    return merged_tile(level, {x, y}, vectors);
  });
  return {box, [&](int x, int y) { return tiles(x / kTileSide, y / kTileSide)(x, y); }};
}

Index ExactMerger::motion(std::size_t frame, int level, Index tile, Index coarser) const {
  const Box window = grown(box_of_tile(tile), 2);
  const auto cost_at = [&](int dx, int dy) {
    int sum = 0;
    for_each_in(window, [&](int x, int y) {
      const int difference = guides_[0][level](x, y) - guides_[frame][level](x + dx, y + dy);
      sum += difference * difference;
    });
    return sum;
  };
  const int radius = level == kGuideLevels - 1 ? kWidestSearch : 1;
  const Index centre{(coarser.x + 2) >> 2, (coarser.y + 2) >> 2};
  const Patch<int> costs(grown({}, radius),
                         [&](int x, int y) { return cost_at(centre.x + x, centre.y + y); });

  Index best;
  int least = INT_MAX;
  for (int x = -radius; x <= radius; ++x) {
    for (int y = -radius; y <= radius; ++y) {
      const int penalised = costs(x, y) + (costs(x, y) / 32 + 1) * (std::abs(x) + std::abs(y));
      if (penalised < least) std::tie(least, best) = std::pair(penalised, Index{x, y});
    }
  }
  if (centre + best != Index{} && cost_at(0, 0) <= least + least / 12) return {};
  return {8 * centre.x + between_pixels(best.x, radius, [&](int x) { return costs(x, best.y); }),
          8 * centre.y + between_pixels(best.y, radius, [&](int y) { return costs(best.x, y); })};
}

Channels ExactMerger::pixel(std::size_t frame, int level, int x, int y) const {
  Channels channels = channels_at(frames_[frame], x * (1 << level), y * (1 << level));
  if (level == 1) channels[0] = 0;
  if (level == 0 && frames_[frame].format.has_halved_colours()) channels[1] = channels[2] = 0;
  return channels;
}

Patch<Merged> ExactMerger::merged_tile(int level, Index tile, std::span<const Index> vectors) const {
  const Format& format = frames_[0].format;
  const int first = level;
  const int end = level == 0 && format.has_halved_colours() ? 1 : format.channels();
  const Box box = box_of_tile(tile);
  const Patch<Channels> own(grown(box, 2), [&](int x, int y) { return pixel(0, level, x, y); });

  std::vector<Patch<Channels>> differences;
  for (std::size_t frame = 1; frame < frames_.size(); ++frame) {
    const Index whole{vectors[frame].x >> 3, vectors[frame].y >> 3};
    const Patch<Channels> moved(grown(box, 4),
                                [&](int x, int y) { return pixel(frame, level, x + whole.x, y + whole.y); });
    const Patch<double> weights({{-1, -1}, {4, 4}}, [&](int x, int y) {
      return cubic(x - (vectors[frame].x & 7) / 8.0) * cubic(y - (vectors[frame].y & 7) / 8.0);
    });
    differences.emplace_back(grown(box, 2), [&](int x, int y) {
      Channels difference{};
      for (int k = first; k < end; ++k) {
        for (int dy = -1; dy <= 2; ++dy) {
          for (int dx = -1; dx <= 2; ++dx) difference[k] += weights(dx, dy) * moved(x + dx, y + dy)[k];
        }
        difference[k] -= own(x, y)[k];
      }
      return difference;
    });
  }

  return {box, [&](int x, int y) {
            double weights = 0, squared_weights = 0, weighted_distances = 0;
            Channels change{};
            for (const Patch<Channels>& difference : differences) {
              double distance = 0, mean = 0;
              for (int place = 0; place < 25; ++place) {
                const Channels& there = difference(x + place % 5 - 2, y + place / 5 - 2);
                mean += there[first] / 25;
                for (int k = first; k < end; ++k)
                  distance +=
                      there[k] * there[k] / (50 * (end - first) * estimate_.constants[kPixelVariances + k]);
              }
              const double shift = mean * mean / (2 * estimate_.constants[kPatchVariances + first]);
              const double weight =
                  std::exp2(-0.7 * std::max(distance - 1.25, 0.0) - 0.15 * std::max(shift - 3, 0.0));
              weights += weight;
              squared_weights += weight * weight;
              weighted_distances += weight * distance;
              for (int k = first; k < end; ++k) change[k] += weight * difference(x, y)[k];
            }
            Merged result{own(x, y)};
            for (int k = first; k < end; ++k)
              result.channels[k] +=
                  std::min(k == 0 ? filter_.luma : filter_.chroma, 1.0F) * change[k] / (1 + weights);
            const double independence = std::min(1.67 * weighted_distances / (weights + 0.001), 1.0);
            result.noise_left = std::lerp(1, (1 + squared_weights) / std::pow(1 + weights, 2), independence);
            return result;
          }};
}

}  // namespace clscope::camera
