#include "filters/nlm/noise.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/progress.hpp"

namespace clscope::nlm {
namespace {

/// The sum of two of a hash's bytes, about its mean. `pair` is 0 or 1.
int bell_at(int x, int y, std::uint32_t key, int pair) {
  const std::uint32_t bits =
      scrambled((static_cast<std::uint32_t>(x) * 0x9E3779B1U + static_cast<std::uint32_t>(y) * 0x7FEB352DU) ^
                key) >>
      16 * pair;
  return static_cast<int>(bits % 256 + bits / 256 % 256) - 255;
}

/// For red, green and blue, in the steps of white noise.
std::array<double, 3> camera_bells(int x, int y, std::uint32_t key, int green) {
  const int grain = 2 * bell_at(x, y, key, 0) + bell_at(x + 1, y, key, 0) + bell_at(x, y + 1, key, 0) +
                    bell_at(x + 1, y + 1, key, 0);
  const auto blotch = [&](int pair) {
    const auto along = [&](int row) {
      return std::lerp(bell_at(x / 4, row, ~key, pair), bell_at(x / 4 + 1, row, ~key, pair), x % 4 / 4.0);
    };
    return 4 * std::lerp(along(y / 4), along(y / 4 + 1), y % 4 / 4.0);
  };
  const double red = blotch(0);
  const double blue = blotch(1);
  const auto steps = [&](double colour) { return std::floor((grain + colour) * (384 - green) * 3 / 2048); };
  return {steps(red), steps(-(red + blue) / 2), steps(blue)};
}

}  // namespace

AddedNoise::AddedNoise(double level, std::uint32_t seed, std::int64_t frame)
    : key(scrambled(scrambled(seed) + static_cast<std::uint32_t>(frame))) {
  const double deviation_of_four_bytes = std::sqrt(4 * (256.0 * 256 - 1) / 12);
  gain = static_cast<int>(std::lround(level * 255 / deviation_of_four_bytes * 0x1p16));
}

Pixel AddedNoise::on(const Array& picture, int x, int y) const {
  const std::size_t place = static_cast<std::size_t>(y) * picture.size().x + x;
  const Scalar scalar = picture.layout().scalar;
  const double levels_per_step = gain * (scalar == Scalar::kU8 ? 0x1p-16 : 0x1p-8);
  Pixel pixel = pixel_at(picture, std::clamp(x + pan.x, 0, picture.size().x - 1),
                         std::clamp(y + pan.y, 0, picture.size().y - 1));
  std::array<double, 3> bells{};
  if (is_like_a_camera) bells = camera_bells(x, y, key, pixel[1] >> (depth_of(scalar) - 8));
  for (int channel = 0; channel < 3; ++channel) {
    double& bell = bells[channel];
    std::uint32_t bits = scrambled(static_cast<std::uint32_t>(3 * place + channel) * 0x9E3779B1U ^ key);
    for (int byte = 0; byte < 4 && !is_like_a_camera; ++byte, bits >>= 8) bell += bits % 256 - 127.5;
    pixel[channel] = std::clamp(static_cast<int>(std::lround(pixel[channel] + bell * levels_per_step)), 0,
                                white_of(scalar));
  }
  return pixel;
}

Array AddedNoise::on(const Array& picture) const {
  Array noisy(picture.layout());
  parallel_for(picture.size().y, [&](int y) {
    std::vector<float> row;
    for (int x = 0; x < picture.size().x; ++x) {
      for (const int level : on(picture, x, y)) row.push_back(static_cast<float>(level));
    }
    noisy.write({0, y}, row);
  });
  return noisy;
}

}  // namespace clscope::nlm
