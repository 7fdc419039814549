// Non-local means straight from its definition: one work-item a pixel, which compares its whole patch with
// that of every neighbour. At search 7 and patch 7 that is 4,851 loads a pixel, from global memory.

#include "nlm/formula.cl"

__kernel void denoise(__global const Pixel* restrict noisy, __global Pixel* restrict denoised, int width,
                      int height, float sigma) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (x >= width || y >= height) return;

  const float slope = exponent_slope(sigma);
  float4 totals = 0;
  for (int dy = -SEARCH_RADIUS; dy <= SEARCH_RADIUS; ++dy) {
    for (int dx = -SEARCH_RADIUS; dx <= SEARCH_RADIUS; ++dx) {
      float patch_sum = 0;
      for (int j = -PATCH_RADIUS; j <= PATCH_RADIUS; ++j) {
        float distances[PATCH];
        UNROLL for (int i = -PATCH_RADIUS; i <= PATCH_RADIUS; ++i) {
          const Pixel own = pixel_at(noisy, width, height, x + i, y + j);
          const Pixel other = pixel_at(noisy, width, height, x + dx + i, y + dy + j);
          distances[PATCH_RADIUS + i] = squared_distance(own & COLOUR_BITS, other & COLOUR_BITS);
        }
        patch_sum += kTaps[abs(j)] * gaussian_sum(distances);
      }
      const float weight = patch_weight(patch_sum, slope);
      totals += weight * (float4)(colour_of(pixel_at(noisy, width, height, x + dx, y + dy)), 1);
    }
  }
  denoised[y * width + x] = denoised_pixel(noisy[y * width + x], totals);
}
