// Copies both factors into panels, as [panel][k][line], with k padded to `depth`. All that a tile needs of a
// factor is then one aligned stream, whatever n is. This moves n^2 numbers to speed up n^3 operations.
#include "matmul/lines.cl"

// A work-item moves four neighbouring lines at one k.
INLINE void pack_factor(global const float* factor, bool of_b, global float4* panels, int n, int depth) {
  const int line = 4 * get_global_id(0);
  const int k = get_global_id(1);
  if (line >= padded_lines(of_b, n) || k >= depth) return;
  const int lines = panel_lines(of_b);
  panels[((size_t)(line / lines) * depth + k) * (lines / 4) + line % lines / 4] =
      (float4)(entry(factor, of_b, n, line, k), entry(factor, of_b, n, line + 1, k),
               entry(factor, of_b, n, line + 2, k), entry(factor, of_b, n, line + 3, k));
}

kernel void pack(global const float* restrict a, global const float* restrict b,
                 global float4* restrict a_panels, global float4* restrict b_panels, int n, int depth) {
  if (get_global_id(2) == 0) {
    pack_factor(a, false, a_panels, n, depth);
  } else {
    pack_factor(b, true, b_panels, n, depth);
  }
}
