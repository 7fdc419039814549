// One pixel's totals, a row of neighbours at a time. Their patches overlap, so each row of pixels is loaded
// once and then compared SEARCH times.
//
// The variant defines `Window`, `Pixel fetch(Window, dx, dy)`, which gives a pixel near its own with no
// alpha, and ROW_LOOP as UNROLL or NO_UNROLL.

INLINE float4 totals_by_rows(Window window, float slope) {
  float4 totals = 0;
  NO_UNROLL for (int dy = -SEARCH_RADIUS; dy <= SEARCH_RADIUS; ++dy) {
    float patch_sums[SEARCH];
    ROW_LOOP for (int n = 0; n < SEARCH; ++n) patch_sums[n] = 0;

    NO_UNROLL for (int j = -PATCH_RADIUS; j <= PATCH_RADIUS; ++j) {
      Pixel own[PATCH];
      Pixel others[SEARCH + PATCH - 1];
      ROW_LOOP for (int i = 0; i < PATCH; ++i) own[i] = fetch(window, i - PATCH_RADIUS, j);
      ROW_LOOP for (int i = 0; i < SEARCH + PATCH - 1; ++i) others[i] = fetch(window, i - HALO, dy + j);
      ROW_LOOP for (int n = 0; n < SEARCH; ++n) {
        float distances[PATCH];
        ROW_LOOP for (int i = 0; i < PATCH; ++i) distances[i] = squared_distance(own[i], others[n + i]);
        patch_sums[n] += kTaps[abs(j)] * gaussian_sum(distances);
      }
    }
    ROW_LOOP for (int n = 0; n < SEARCH; ++n) {
      const float3 colour = colour_of(fetch(window, n - SEARCH_RADIUS, dy));
      totals += patch_weight(patch_sums[n], slope) * (float4)(colour, 1);
    }
  }
  return totals;
}
