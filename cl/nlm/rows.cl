// Neighbours that are side by side have nearly the same patches. So rows are preloaded into private arrays
// and used for a whole row of neighbours: 1,029 loads a pixel in place of 4,851. The loops stay rolled, though,
// and an array that is indexed by a variable lives in memory, not in registers.

#include "nlm/formula.cl"

#ifndef ROW_LOOP
#define ROW_LOOP NO_UNROLL
#endif

typedef struct {
  __global const Pixel* picture;
  int width, height, x, y;
} Window;

INLINE Pixel fetch(Window window, int dx, int dy) {
  return pixel_at(window.picture, window.width, window.height, window.x + dx, window.y + dy) & COLOUR_BITS;
}

#include "nlm/by_rows.cl"

__kernel void denoise(__global const Pixel* restrict noisy, __global Pixel* restrict denoised, int width,
                      int height, float sigma) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (x >= width || y >= height) return;
  const Window window = {noisy, width, height, x, y};
  denoised[y * width + x] = denoised_pixel(noisy[y * width + x], totals_by_rows(window, exponent_slope(sigma)));
}
