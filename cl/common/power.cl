// 2^exponent to a relative 3e-6, at a fraction of what exp2 costs a processor. The exponent must be below 60. The
// power stops at 2^-60, because denormals are slow there.
#include "common/inline.cl"
#include "common/lanes.cl"

INLINE Real quick_exp2(Real exponent) {
  exponent = exponent > -60.0f ? exponent : -60.0f;
  // Adding 1.5 * 2^23 rounds to a whole number and leaves it in the low bits.
  const Real whole = exponent + 0x1.8p23f;
  const Real x = exponent - (whole - 0x1.8p23f);
  const Real power = 1 + x * (0.69312419f + x * (0.24024099f + x * (0.05590648f + x * 0.00958287f)));
  return WITH_LANES(as_float)(WITH_LANES(as_uint)(power) + (WITH_LANES(as_uint)(whole) << 23));
}
