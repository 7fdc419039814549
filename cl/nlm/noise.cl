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

// Two bytes of a hash, as a number from -255 to 255.
INLINE int2 bells_at(int x, int y, uint key) {
  const uint bits = scrambled((uint)x * 0x9E3779B1u + (uint)y * 0x7FEB352Du ^ key);
  const uint pairs = (bits & 0x00FF00FFu) + (bits >> 8 & 0x00FF00FFu);
  return (int2)(pairs & 0xFFFF, pairs >> 16) - 255;
}

// Noise as a webcam gives it: grain of about two pixels in the brightness, blotches of four in the colours, and
// more of both in the dark. The picture is first moved by (pan_x, pan_y), as if the camera had turned.
__kernel void add_camera_noise(__global const Pixel* restrict clean, __global Pixel* restrict noisy, int width,
                               int height, uint key, int gain, int pan_x, int pan_y) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= width) return;
  int grain = 0;
  int2 blotch = 0;
  UNROLL for (int corner = 0; corner < 4; ++corner) {
    const int right = corner % 2, below = corner / 2;
    grain += (corner == 0 ? 2 : 1) * bells_at(x + right, y + below, key).x;
    blotch += (right ? x % 4 : 4 - x % 4) * (below ? y % 4 : 4 - y % 4) * bells_at(x / 4 + right, y / 4 + below, ~key);
  }
  const Pixel pixel = pixel_at(clean, width, height, x + pan_x, y + pan_y);
  const int3 levels = levels_of(pixel);
  const int darkness = 384 - (levels.y >> DEPTH - 8);
  const int3 bell = (8 * grain + (int3)(2 * blotch.x, -blotch.x - blotch.y, 2 * blotch.y)) * 3 * darkness >> 14;
  noisy[y * width + x] = recoloured(pixel, (levels << FRACTION_BITS) + bell * gain + (1 << FRACTION_BITS - 1) >> FRACTION_BITS);
}
