#pragma once

#include <cstdint>

#include "filters/nlm/filter.hpp"

namespace clscope::nlm {

/// The finaliser of MurmurHash3: each bit of the input changes about half of the output's.
constexpr std::uint32_t scrambled(std::uint32_t bits) {
  bits = (bits ^ bits >> 16) * 0x85EBCA6BU;
  bits = (bits ^ bits >> 13) * 0xC2B2AE35U;
  return bits ^ bits >> 16;
}

/// The noise that cl/nlm/noise.cl adds to one frame. The members are that kernel's arguments.
struct AddedNoise {
  /// No noise.
  AddedNoise() = default;
  /// `level` is the standard deviation, on the scale 0 to 1.
  AddedNoise(double level, std::uint32_t seed, std::int64_t frame);

  /// A pixel of an RGBA picture of 8 or 16 bits, with this noise on it.
  [[nodiscard]] Pixel on(const Array& picture, int x, int y) const;
  /// The same for all its pixels.
  [[nodiscard]] Array on(const Array& picture) const;

  std::uint32_t key = 0;
  int gain = 0;
  bool is_like_a_camera = false;  ///< Otherwise it is independent in each sample.
  Index pan;                      ///< How far a camera has turned, in pixels.
};

}  // namespace clscope::nlm
