// A work-group's pixels all read the same few rows. So it copies its tile and the halo around it to local
// memory once, and each of the unrolled kernel's loads is one instruction, with no edges to clamp at.

#include "nlm/tile.cl"

#define ROW_LOOP UNROLL

typedef __local const Pixel* Window;

INLINE Pixel fetch(Window window, int dx, int dy) { return window[dy * PITCH + dx]; }

#include "nlm/by_rows.cl"

__kernel __attribute__((reqd_work_group_size(GROUP_WIDTH, GROUP_HEIGHT, 1))) void denoise(
    __global const Pixel* restrict noisy, __global Pixel* restrict denoised, int width, int height,
    float sigma) {
  __local Pixel tile[TILE_PIXELS];
  load_tile(tile, noisy, width, height);

  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (x >= width || y >= height) return;
  const Window window = tile + (HALO + get_local_id(1)) * PITCH + HALO + get_local_id(0);
  denoised[y * width + x] = denoised_pixel(noisy[y * width + x], totals_by_rows(window, exponent_slope(sigma)));
}
