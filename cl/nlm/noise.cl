// Adds near-Gaussian noise to red, green and blue. The four bytes of a hash add up to a bell curve, and it is
// all integer arithmetic, so every driver gives the same picture to the bit.

#include "nlm/pixel.cl"

uint scrambled(uint bits) {
  bits = (bits ^ bits >> 16) * 0x85EBCA6Bu;
  bits = (bits ^ bits >> 13) * 0xC2B2AE35u;
  return bits ^ bits >> 16;
}

#define FRACTION_BITS (24 - DEPTH)

// `gain` is in units of 2^-FRACTION_BITS levels for each step of the sum of bytes.
int with_noise(int level, uint number, uint key, int gain) {
  const uint bits = scrambled(number * 0x9E3779B1u ^ key);
  const uint pairs = (bits & 0x00FF00FFu) + (bits >> 8 & 0x00FF00FFu);
  const int bell = (int)((pairs & 0xFFFF) + (pairs >> 16)) - 510;
  return ((level << FRACTION_BITS) + bell * gain + (1 << (FRACTION_BITS - 1))) >> FRACTION_BITS;
}

__kernel void add_noise(__global const Pixel* restrict clean, __global Pixel* restrict noisy, int count,
                        uint key, int gain) {
  const uint place = get_global_id(0);
  if (place >= (uint)count) return;
  const Pixel pixel = clean[place];
  const int3 levels = levels_of(pixel);
  noisy[place] = recoloured(pixel, (int3)(with_noise(levels.x, 3 * place, key, gain),
                                          with_noise(levels.y, 3 * place + 1, key, gain),
                                          with_noise(levels.z, 3 * place + 2, key, gain)));
}
