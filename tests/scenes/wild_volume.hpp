#pragma once

#include <cmath>
#include <random>
#include <vector>

#include "core/array.hpp"

namespace clscope::volume {

/// Numbers of both signs and many magnitudes, down to subnormal halves.
inline Array wild_volume(const Layout& layout, std::mt19937& random) {
  std::vector<float> numbers(layout.numbers());
  for (float& number : numbers) {
    number = std::ldexp(std::uniform_real_distribution<float>(-1, 1)(random),
                        static_cast<int>(random() % 32) - 20);
  }
  Array volume(layout);
  volume.write({}, numbers);
  return volume;
}

}  // namespace clscope::volume
