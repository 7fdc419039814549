// The way down the pyramid, and the way back up. A camera's noise is blotches as well as grain, and at a coarser
// level blotches are grain. The third dimension of each launch counts the planes.
#define TEAM 32
#include "camera/planes.cl"

// Halves a level, with the weights 1, 3, 3, 1 each way.
__kernel void shrink(__global const float* restrict fine, __global float* restrict coarse, int width, int height) {
  const Level from = level_of(width, height);
  const Level to = coarser(from);
  const int x = get_global_id(0) * LANES;
  const int top = get_global_id(1) * ROWS;
  const int channel = (int)get_global_id(2) - TEMPORAL;
  if (x >= to.width || top >= to.height) return;
  Real across[2 * ROWS + 2];
  UNROLL for (int i = 0; i < 2 * ROWS + 2; ++i) {
    __global const float* row = fine + row_of(from, channel, 2 * top - 1 + i);
    across[i] = EVERY_OTHER(float, row, 2 * x - 1, width) + EVERY_OTHER(float, row, 2 * x + 2, width) +
                3 * (EVERY_OTHER(float, row, 2 * x, width) + EVERY_OTHER(float, row, 2 * x + 1, width));
  }
  UNROLL for (int i = 0; i < ROWS; ++i) {
    const Real sum = across[2 * i] + across[2 * i + 3] + 3 * (across[2 * i + 1] + across[2 * i + 2]);
    AT(float, coarse + place_of(to, channel, x, top + i)) = sum * (1.0f / 64);
  }
}

// Takes from a level the noise that the coarser one has found, and fills in its border.
__kernel void lift(__global const float* restrict noisy, __global const float* restrict coarse_noisy,
                   __global const float* restrict coarse_denoised, __global float* restrict lifted,
                   __global const float* restrict constants, int width, int height, int level_number) {
  const Level level = level_of(width, height);
  const Level below = coarser(level);
  const int x = (int)get_global_id(0) * LANES - BORDER;
  const int top = (int)get_global_id(1) * ROWS - BORDER;
  const int channel = (int)get_global_id(2) - TEMPORAL;
  if (x >= width + BORDER || top >= height + BORDER) return;

  Real changes[ROWS / 2 + 2] = {0};
  if (channel >= 0 && level_number < LEVELS - 1) {
    const float share = constants[level_number * PER_LEVEL + LIFT + (channel > 0)];
    const Real right = to_real(x + LANE_NUMBERS & 1) * -0.5f + 0.75f;
    UNROLL for (int i = 0; i < ROWS / 2 + 2; ++i) {
      const int row = row_of(below, channel, top / 2 - 1 + i);
#define CHANGE_AT(x) \
  (STRETCHED(float, coarse_denoised + row, x, below.width, 1) - STRETCHED(float, coarse_noisy + row, x, below.width, 1))
      changes[i] = share * ((1 - right) * CHANGE_AT(x - 1) + right * CHANGE_AT(x + 1));
    }
  }
  UNROLL for (int i = 0; i < ROWS; ++i) {
    const Real change = 0.75f * changes[1 + i / 2] + 0.25f * changes[i / 2 + i % 2 * 2];
    const Real own = fetch_float(noisy + row_of(level, channel, top + i), x, width);
    AT(float, lifted + place_of(level, channel, x, top + i)) = own + change;
  }
}
