// How a number becomes a tone, from 0 to 1 along the colour bar. Floats arrive as bits and are rescaled by a power
// of two before any arithmetic, because a driver may flush denormals to zero.
uniform bool is_logarithmic;
uniform int unit_power;  // On a linear scale, the next two count in units of 2^unit_power.
uniform float low;
uniform float width;

int exponent_of(uint bits) { return int(bits >> 23 & 255u); }

bool is_finite(uint bits) { return exponent_of(bits) < 255; }

// A float's magnitude is its significand, a whole number, times two to its power.
float significand_of(uint bits) { return float(bits & 0x7FFFFFu | (exponent_of(bits) > 0 ? 0x800000u : 0u)); }

int power_of(uint bits) { return max(exponent_of(bits), 1) - 150; }

// The float divided by 2^power. It is exact, unless it is too far from 1 to matter.
float rescaled(uint bits, int power) {
  uint factor = uint(clamp(power_of(bits) - power, -90, 90) + 127) << 23 | bits & 0x80000000u;
  return significand_of(bits) * uintBitsToFloat(factor);
}

float logarithmic_tone(float magnitude, int power) {
  return magnitude > 0.0 ? (log2(magnitude) + float(power) - low) / width : 0.0;
}

float tone_of(uint bits) {
  if (is_logarithmic) return logarithmic_tone(significand_of(bits), power_of(bits));
  return (rescaled(bits, unit_power) - low) / width;
}
