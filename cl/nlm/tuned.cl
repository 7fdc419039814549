// Neighbouring pixels compare nearly the same pairs, and the Gaussian separates. So for each offset a
// work-group measures every pair in its tile once, sums along rows, and then sums those down columns: 12
// operations a patch in place of 49 comparisons. Nothing but the result goes back to global memory.

#include "nlm/tile.cl"

// A work-item has two roles. It sums a run of one row, and it owns a strip of one column.
#define RUN (TILE_WIDTH / GROUP_HEIGHT)
#define STRIP (TILE_HEIGHT / GROUP_HEIGHT)
#if TILE_WIDTH != GROUP_WIDTH || TILE_HEIGHT + PATCH - 1 != GROUP_WIDTH || RUN % 4 != 0
#error "the tile's columns, and the rows that its patches cover, must each number GROUP_WIDTH"
#endif

// Row sums are stored four at a time. The padding keeps those stores out of each other's banks.
#define SUMS_PITCH (TILE_WIDTH + 4)

__kernel __attribute__((reqd_work_group_size(GROUP_WIDTH, GROUP_HEIGHT, 1))) void denoise(
    __global const Pixel* restrict noisy, __global Pixel* restrict denoised, int width, int height,
    float sigma) {
  __local Pixel tile[TILE_PIXELS];
  __local float4 row_sums[GROUP_WIDTH * SUMS_PITCH / 4];
  load_tile(tile, noisy, width, height);

  const int lane = get_local_id(0);
  const int part = get_local_id(1);
  __local const Pixel* run = tile + (SEARCH_RADIUS + lane) * PITCH + SEARCH_RADIUS + part * RUN;
  __local const Pixel* strip = tile + (HALO + part * STRIP) * PITCH + HALO + lane;
  __local float4* run_sums = row_sums + (lane * SUMS_PITCH + part * RUN) / 4;
  __local const float* strip_sums = (__local const float*)row_sums + part * STRIP * SUMS_PITCH + lane;

  Pixel own_run[RUN + PATCH - 1];
  UNROLL for (int i = 0; i < RUN + PATCH - 1; ++i) own_run[i] = run[i];
  float4 sums[STRIP];
  UNROLL for (int i = 0; i < STRIP; ++i) sums[i] = weighted(strip[i * PITCH], FULL_WEIGHT);
  const float slope = exponent_slope(sigma);

  NO_UNROLL for (int dy = -SEARCH_RADIUS; dy <= SEARCH_RADIUS; ++dy) {
    NO_UNROLL for (int dx = -SEARCH_RADIUS; dx <= SEARCH_RADIUS; ++dx) {
      const int offset = dy * PITCH + dx;
      if (offset == 0) continue;  // The sums started with the pixel itself.

      float distances[RUN + PATCH - 1];
      UNROLL for (int i = 0; i < RUN + PATCH - 1; ++i) {
        distances[i] = squared_distance(own_run[i], run[offset + i]);
      }
      float across[RUN];
      UNROLL for (int i = 0; i < RUN; ++i) across[i] = gaussian_sum(distances + i);

      barrier(CLK_LOCAL_MEM_FENCE);
      UNROLL for (int i = 0; i < RUN / 4; ++i) run_sums[i] = vload4(i, across);
      barrier(CLK_LOCAL_MEM_FENCE);

      float column[STRIP + PATCH - 1];
      UNROLL for (int i = 0; i < STRIP + PATCH - 1; ++i) column[i] = strip_sums[i * SUMS_PITCH];
      UNROLL for (int i = 0; i < STRIP; ++i) {
        const float exponent = FULL_WEIGHT + EXPONENT_BIAS - slope * gaussian_sum(column + i);
        sums[i] += weighted(strip[offset + i * PITCH], exponent);
      }
    }
  }

  // All reads come before the first write, so that they wait for memory together.
  const int2 top = tile_corner() + (int2)(lane, part * STRIP);
  Pixel pixels[STRIP];
  UNROLL for (int i = 0; i < STRIP; ++i) pixels[i] = pixel_at(noisy, width, height, top.x, top.y + i);
  UNROLL for (int i = 0; i < STRIP; ++i) {
    const Pixel pixel = denoised_pixel(pixels[i], totals_of(sums[i]));
    if (top.x < width && top.y + i < height) denoised[(top.y + i) * width + top.x] = pixel;
  }
}
