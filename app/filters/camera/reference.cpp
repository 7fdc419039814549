#include "filters/camera/reference.hpp"

#include <cmath>
#include <numbers>
#include <random>
#include <utility>

namespace clscope::camera {
namespace {

/// Besides rounding, a sample may be off by this share of white, which is a hundredth of a level at 8 bits.
constexpr double kFloatShare = 4e-5;
constexpr int kBlock = 4;
constexpr int kSpotSide = 16;

using Block = std::array<std::array<double, kBlock>, kBlock>;

Block cosine_transform(const Block& block, bool is_inverse) {
  static const Block basis = [] {
    Block made;
    for (int frequency = 0; frequency < kBlock; ++frequency) {
      for (int place = 0; place < kBlock; ++place) {
        made[frequency][place] =
            frequency == 0 ? 0.5
                           : std::cos(std::numbers::pi * frequency * (2 * place + 1) / 8) / std::sqrt(2.0);
      }
    }
    return made;
  }();
  Block result = block;
  // Each pass transforms the columns and turns them into rows.
  for (int pass = 0; pass < 2; ++pass) {
    const Block from = std::exchange(result, {});
    for (int row = 0; row < kBlock; ++row) {
      for (int column = 0; column < kBlock; ++column) {
        for (int i = 0; i < kBlock; ++i)
          result[row][column] += from[i][row] * (is_inverse ? basis[i][column] : basis[column][i]);
      }
    }
  }
  return result;
}

/// The two passes on one level.
struct LevelFilter {
  const Filter& filter;
  const Estimate& estimate;
  int level;
  const Patch<Merged>& lifted;

  [[nodiscard]] double constant(int place) const { return estimate.constants[level * kPerLevel + place]; }

  [[nodiscard]] double noise_scale(double brightness, int x, int y) const {
    const double t = std::clamp(brightness / 255, 0.0, 1.0) - 0.4;
    return lifted(x, y).noise_left * std::exp2(estimate.constants[kBrightnessCurve] * t +
                                               estimate.constants[kBrightnessCurve + 1] * t * t);
  }

  [[nodiscard]] Patch<Channels> non_local_means(const Box& box) const {
    const int search = filter.search_radius;
    const int patch = filter.patch_radius;
    Patch<Channels> sums(box, [&](int x, int y) { return lifted(x, y).channels; });
    Patch<double> weights(box, [](int /*x*/, int /*y*/) { return 1.0; });
    const Patch<double> scales(box,
                               [&](int x, int y) { return noise_scale(lifted(x, y).channels[0], x, y); });
    for (int dy = -search; dy <= search; ++dy) {
      for (int dx = -search; dx <= search; ++dx) {
        if (dx == 0 && dy == 0) continue;
        const Patch<double> distances(grown(box, patch), [&](int x, int y) {
          double sum = 0;
          for (int k = 0; k < 3; ++k) {
            sum += std::pow((lifted(x + dx, y + dy).channels[k] - lifted(x, y).channels[k]) *
                                constant(kInverseNoise + k) * 3 / (2 * patch + 1),
                            2);
          }
          return sum;
        });
        for_each_in(box, [&](int x, int y) {
          double distance = 0;
          for_each_in(grown({{x, y}}, patch),
                      [&](int across, int down) { distance += distances(across, down); });
          const double weight = std::exp2(std::min(constant(kBias) - distance / scales(x, y), 0.0) -
                                          constant(kFalloff) * (dx * dx + dy * dy));
          weights(x, y) += weight;
          for (int k = 0; k < 3; ++k) sums(x, y)[k] += weight * lifted(x + dx, y + dy).channels[k];
        });
      }
    }
    for_each_in(box, [&](int x, int y) {
      for (double& sum : sums(x, y)) sum /= weights(x, y);
    });
    return sums;
  }

  /// The noise at each frequency of a block. Returns the block's weight.
  double find_noise(int k, Block& noisy, const Block& means, const Block& brightness, double scale) const {
    const int colour = k > 0 ? 1 : 0;
    double kept = 1;
    noisy[0][0] = 0;
    for (int place = 1; place < kBlock * kBlock; ++place) {
      const int u = place % kBlock;
      const int v = place / kBlock;
      constexpr std::array<std::array<int, kBlock>, kBlock> kPairs{
          {{-1, 0, 1, 2}, {0, 3, 4, 5}, {1, 4, 6, 7}, {2, 5, 7, 8}}};
      const double variance = scale * constant(kVariances + 9 * k + kPairs[v][u]);
      double neighbours = 0;
      for (int i = 0; i < kBlock; ++i)
        neighbours +=
            (v + i > 0 ? means[v][i] * means[v][i] : 0) + (i + u > 0 ? means[i][u] * means[i][u] : 0);
      const double detail = means[v][u] * means[v][u] + constant(kOfNeighbours + colour) * neighbours +
                            constant(kOfNoisy + colour) * noisy[v][u] * noisy[v][u] +
                            colour * constant(kOfBrightness) * brightness[v][u] * brightness[v][u] + 1e-6;
      const double share = variance / (variance + detail);
      noisy[v][u] = share * (noisy[v][u] - constant(kTrust + colour) * means[v][u]);
      kept += 1 - share;
    }
    return 1 / kept;
  }

  [[nodiscard]] Patch<Channels> denoised(const Box& box) const {
    const Box reach = grown(box, kBlock - 1);
    const Patch<Channels> means = non_local_means(reach);
    const int channels = level == 0 ? 1 : 3;
    const std::array window{constant(kEdgeWeight), 1.0, 1.0, constant(kEdgeWeight)};
    Patch<Channels> noise(reach, [](int /*x*/, int /*y*/) { return Channels{}; });
    Patch<Channels> weights = noise;
    for_each_in({reach.origin, {box.size.x + kBlock - 1, box.size.y + kBlock - 1}}, [&](int left, int top) {
      Block brightness{};
      for (int k = 0; k < channels; ++k) {
        Block noisy, mean;
        for_each_in({{}, {kBlock, kBlock}}, [&](int x, int y) {
          noisy[y][x] = lifted(left + x, top + y).channels[k];
          mean[y][x] = means(left + x, top + y)[k];
        });
        noisy = cosine_transform(noisy, false);
        mean = cosine_transform(mean, false);
        if (k == 0) brightness = mean;
        const double weight =
            find_noise(k, noisy, mean, brightness, noise_scale(brightness[0][0] / kBlock, left + 1, top + 1));
        const Block found = cosine_transform(noisy, true);
        for_each_in({{}, {kBlock, kBlock}}, [&](int x, int y) {
          noise(left + x, top + y)[k] += weight * window[x] * window[y] * found[y][x];
          weights(left + x, top + y)[k] += weight * window[x] * window[y];
        });
      }
    });
    const double smoothing = constant(kColourSmoothing) / (1 + constant(kColourSmoothing));
    return {box, [&](int x, int y) {
              Channels result = lifted(x, y).channels;
              for (int k = 0; k < 3; ++k) {
                result[k] -= k < channels ? noise(x, y)[k] / weights(x, y)[k]
                                          : smoothing * (result[k] - means(x, y)[k]);
              }
              return result;
            }};
  }
};

Merged shrunk(const Patch<Merged>& fine, int x, int y) {
  constexpr std::array kTaps{0.125, 0.375, 0.375, 0.125};
  Merged sum{.noise_left = 0};
  for_each_in({{}, {4, 4}}, [&](int across, int down) {
    const Merged& pixel = fine(2 * x - 1 + across, 2 * y - 1 + down);
    for (int k = 0; k < 3; ++k) sum.channels[k] += kTaps[across] * kTaps[down] * pixel.channels[k];
    sum.noise_left += kTaps[across] * kTaps[down] * pixel.noise_left;
  });
  return sum;
}

Channels with_tone_restored(Channels channels, const Estimate& estimate) {
  const double level = std::clamp(channels[0], 0.0, 255.0);
  const std::array curves{1.0, level / 255 - 0.4, std::exp2(-level / 24), std::exp2((level - 255) / 24)};
  const double share = std::min({level / 4, (255 - level) / 4, 1.0});
  for (int place = 0; place < 12; ++place)
    channels[place / 4] += share * curves[place % 4] * estimate.constants[kTone + place];
  return channels;
}

}  // namespace

ExactDenoiser::ExactDenoiser(const std::vector<Picture>& frames, const Filter& filter)
    : picture_(frames.front()),
      filter_(filter),
      estimate_(exact_estimate(frames, filter)),
      merger_(frames, filter, estimate_) {}

std::array<Patch<Channels>, 2> ExactDenoiser::denoised(const Box& box) const {
  const int reach = kBlock - 1 + filter_.search_radius + filter_.patch_radius;
  const bool is_halved = picture_.format.has_halved_colours();
  std::array<Extent, kLevels> sizes{picture_.format.size()};
  std::array<Box, kLevels> wanted{box};
  for (int level = 1; level < kLevels; ++level) {
    sizes[level] = divide_up(sizes[level - 1], {2, 2});
    const Box finer = grown(wanted[level - 1], reach);
    wanted[level] = clipped({{(finer.origin.x - 1) >> 1, (finer.origin.y - 1) >> 1},
                             {finer.size.x / 2 + 3, finer.size.y / 2 + 3}},
                            sizes[level]);
  }
  // What a level is shrunk from covers all that the finer level needs for itself.
  std::array<Box, kLevels> read;
  read.back() = clipped(grown(wanted.back(), reach), sizes.back());
  for (int level = kLevels - 2; level >= 0; --level) {
    const auto [corner, size] = read[level + 1];
    read[level] = clipped(grown({{2 * corner.x, 2 * corner.y}, {2 * size.x, 2 * size.y}}, 1), sizes[level]);
  }

  std::array<Patch<Merged>, kLevels> noisy{merger_.merged(0, read[0])};
  for (int level = 1; level < kLevels; ++level) {
    noisy[level] = {read[level], [&](int x, int y) { return shrunk(noisy[level - 1], x, y); }};
    if (level > 1 || !is_halved) continue;
    const Patch<Merged> colours = merger_.merged(1, read[1]);
    for_each_in(read[1], [&](int x, int y) {
      for (const int k : {1, 2}) noisy[1](x, y).channels[k] = colours(x, y).channels[k];
    });
  }

  std::array<Patch<Channels>, kLevels> results;
  for (int level = kLevels - 1; level >= 0; --level) {
    const Patch<Merged> lifted(grown(wanted[level], reach), [&](int x, int y) {
      Merged pixel = noisy[level](x, y);
      for (int k = 0; level + 1 < kLevels && k < (level == 0 && is_halved ? 1 : 3); ++k) {
        pixel.channels[k] +=
            estimate_.constants[level * kPerLevel + kLift + std::min(k, 1)] *
            enlarged(x, y, [&](int across, int down) {
              return results[level + 1](across, down)[k] - noisy[level + 1](across, down).channels[k];
            });
      }
      return pixel;
    });
    results[level] = LevelFilter{filter_, estimate_, level, lifted}.denoised(wanted[level]);
  }
  return {std::move(results[0]), std::move(results[1])};
}

void ExactDenoiser::for_each_sample(const Box& box,
                                    const std::function<void(int, Index, Expected)>& take) const {
  const Format& format = picture_.format;
  const std::array<Patch<Channels>, 2> results = denoised(box);
  const auto expect = [&](int plane, int x, int y, double levels) {
    take(plane, {x, y},
         {std::clamp<double>(levels / format.to_levels, 0, format.white()),
          0.5 + kFloatShare * format.white()});
  };
  for_each_in(box, [&](int x, int y) {
    if (format.storage < Storage::kRgb) return expect(0, x, y, results[0](x, y)[0]);
    const auto [brightness, u, v] = with_tone_restored(results[0](x, y), estimate_);
    expect(0, x, y, brightness + u + v * 2 / 3);
    expect(1, x, y, brightness - v * 4 / 3);
    expect(2, x, y, brightness - u + v * 2 / 3);
    if (format.storage == Storage::kRgba) take(3, {x, y}, {static_cast<double>(picture_.sample(3, x, y))});
  });
  if (format.storage != Storage::kYuv) return;

  const Extent each = format.subsampling;
  const Box colours{{box.origin.x / each.x, box.origin.y / each.y}, divide_up(box.size, each)};
  for_each_in(clipped(colours, format.size(1)), [&](int x, int y) {
    for (const int k : {1, 2}) {
      double sum = 0;
      for_each_in({{x * each.x, y * each.y}, each}, [&](int across, int down) {
        sum += (format.has_halved_colours() ? results[1](x, y) : results[0](across, down))[k];
      });
      expect(k, x, y, sum / static_cast<double>(each.count()));
    }
  });
}

Verdict ExactDenoiser::check_spot(const Picture& result, const Box& region, std::uint32_t seed) const {
  std::mt19937 random(seed);
  const Extent spots = divide_up(region.size, {kSpotSide, kSpotSide});
  const Index spot = index_at(random() % spots.count(), spots);
  const Box box{region.origin + Index{spot.x * kSpotSide, spot.y * kSpotSide}, {kSpotSide, kSpotSide}};
  Verdict verdict;
  for_each_sample(clipped(box, result.format.size()), [&](int plane, Index place, Expected expected) {
    ++verdict.total;
    verdict.add(result.format.bits > 8 ? Scalar::kU16 : Scalar::kU8, place, plane, expected,
                result.sample(plane, place.x, place.y));
  });
  return verdict;
}

}  // namespace clscope::camera
