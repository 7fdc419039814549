#include "features/builtins/reference_math.hpp"

#include <cmath>

namespace clscope::features::builtins::reference {
namespace {

/// An angle of `quadrant` right angles plus `rest` radians, which is at most π/4 either way.
struct ReducedAngle {
  int quadrant = 0;
  Real rest = 0;
};

/// 32 binary places of 1/π, from the one that is worth 2^-first.
Bits places_of_inverse_pi(int first) {
  static constexpr std::array<std::uint32_t, 38> kWords{
      0x517CC1B7, 0x27220A94, 0xFE13ABE8, 0xFA9A6EE0, 0x6DB14ACC, 0x9E21C820, 0xFF28B1D5, 0xEF5DE2B0,
      0xDB92371D, 0x2126E970, 0x03249775, 0x04E8C90E, 0x7F0EF58E, 0x5894D39F, 0x74411AFA, 0x975DA242,
      0x74CE3813, 0x5A2FBF20, 0x9CC8EB1C, 0xC1A99CFA, 0x4E422FC5, 0xDEFC941D, 0x8FFC4BFF, 0xEF02CC07,
      0xF79788C5, 0xAD05368F, 0xB69B3F67, 0x93E584DB, 0xA7A31FB3, 0x4F2FF516, 0xBA93DD63, 0xF5F2F8BD,
      0x9E839CFB, 0xC5294975, 0x35FDAFD8, 0x8FC6AE84, 0x2B019823, 0x7E3DB5D5};
  const auto word = [](int index) { return index < 0 ? Bits{0} : Bits{kWords[index]}; };
  const int index = (first - 1) >> 5;
  return (word(index) << 32 | word(index + 1)) << ((first - 1) & 31) >> 32;
}

/// Payne and Hanek's reduction. Earlier places of 1/π give only whole turns, and 192 are enough for the
/// double that is nearest to a multiple of π/2.
ReducedAngle reduce_radians(Real x) {
  if (!std::isfinite(x)) return {0, kNan};
  if (std::fabs(x) <= kPi / 4) return {0, x};
  const int exponent = std::ilogb(x) - 52;
  const auto significand = static_cast<UnsignedWide>(std::scalbn(std::fabs(x), -exponent));
  const auto places = [&](int index) {
    return places_of_inverse_pi(exponent + 64 * index) << 32 |
           places_of_inverse_pi(exponent + 64 * index + 32);
  };
  const UnsignedWide low = significand * places(2);
  const UnsignedWide high = (significand * places(0) << 64) + significand * places(1) + (low >> 64);
  const auto quadrant = static_cast<int>((high + (UnsignedWide{1} << 125)) >> 126);
  const auto fraction = static_cast<Wide>(high << 2 | static_cast<Bits>(low) >> 62);
  const Real rest = static_cast<Real>(fraction) * 0x1p-129L * kPi;
  return x > 0 ? ReducedAngle{quadrant, rest} : ReducedAngle{-quadrant, -rest};
}

ReducedAngle reduce_half_turns(Real x) {
  if (!std::isfinite(x)) return {0, kNan};
  if (std::fabs(x) >= 0x1p54L) return {};
  const Real quadrants = std::rint(2 * x);
  return {static_cast<int>(static_cast<std::int64_t>(quadrants) & 3), (x - quadrants / 2) * kPi};
}

Real sine_of(ReducedAngle angle) {
  const Real value = (angle.quadrant & 1) != 0 ? std::cos(angle.rest) : std::sin(angle.rest);
  return (angle.quadrant & 2) != 0 ? -value : value;
}

Real cosine_of(ReducedAngle angle) { return sine_of({angle.quadrant + 1, angle.rest}); }

}  // namespace

Real sin(Real x) { return sine_of(reduce_radians(x)); }

Real cos(Real x) { return cosine_of(reduce_radians(x)); }

Real tan(Real x) {
  const ReducedAngle angle = reduce_radians(x);
  return sine_of(angle) / cosine_of(angle);
}

Real sinpi(Real x) {
  const Real value = sine_of(reduce_half_turns(x));
  return value == 0 ? std::copysign(Real{0}, x) : value;
}

Real cospi(Real x) {
  const Real value = cosine_of(reduce_half_turns(x));
  return value == 0 ? 0 : value;
}

// The signs of the zeros above give the signs that the specification wants here.
Real tanpi(Real x) { return sinpi(x) / cospi(x); }

Real atan2pi(Real y, Real x) {
  const Real value = std::atan2(y, x) / kPi;
  const bool is_multiple_of_quarter = x == 0 || y == 0 || std::isinf(x) || std::isinf(y);
  return is_multiple_of_quarter ? std::rint(4 * value) / 4 : value;
}

Real pow(Real x, Real y) {
  const bool is_long_product = y == std::rint(y) && std::fabs(y) > 2048 && std::fabs(y) <= 0x1p31L;
  if (!is_long_product || !std::isfinite(x) || x == 0) return std::pow(x, y);
  const Real size = std::exp2(y * std::log2(std::fabs(x)));
  return x < 0 && std::fmod(y, 2) != 0 ? -size : size;
}

Real powr(Real x, Real y) {
  if (x < 0 || std::isnan(x) || std::isnan(y)) return kNan;
  if (y == 0 && (x == 0 || std::isinf(x))) return kNan;
  if (x == 1 && std::isinf(y)) return kNan;
  return pow(std::fabs(x), y);
}

Real rootn(Real x, Real n) {
  const auto degree = static_cast<std::int64_t>(n);
  const bool is_odd = degree % 2 != 0;
  if (degree == 0 || std::isnan(x) || (x < 0 && !is_odd)) return kNan;
  Real root = degree > 0 ? std::fabs(x) : 1 / std::fabs(x);
  if (x != 0 && !std::isinf(x)) {
    // Whole powers of two are taken out first, or they would magnify the error of the division.
    const int exponent = std::ilogb(x);
    const Real rest = static_cast<Real>(exponent % degree) + std::log2(std::scalbn(std::fabs(x), -exponent));
    root = std::scalbn(std::exp2(rest / n), static_cast<int>(exponent / degree));
  }
  return is_odd ? std::copysign(root, x) : root;
}

int remquo_quotient(Real x, Real y) {
  if (!std::isfinite(x) || !std::isfinite(y) || y == 0) return 0;
  const Real reduced = std::fmod(x, 128 * y);
  return static_cast<int>(std::rint((reduced - std::remainder(reduced, y)) / y)) % 128;
}

}  // namespace clscope::features::builtins::reference
