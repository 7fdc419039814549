// For the energy: each body's sum of 1 / distance to bodies `first` to `end`, its own place among them.
// `axes` holds every x, then every y, then every z, each padded with bodies far away to `stride`, which like
// `first` is a multiple of 16.
#include "nbody/gravity.cl"

kernel void potential(global const float* restrict axes, global float* restrict sums, int first, int end,
                      int count, int stride) {
  const int body = get_global_id(0);
  if (body >= count) return;
  global const float *x = axes, *y = x + stride, *z = y + stride;

  // Sixteen short sums round less than a long one, and fill a CPU's vectors.
  float16 sum = 0;
  for (int source = first; source < end; source += 16) {
    const float16 apart_x = *(global const float16*)(x + source) - x[body];
    const float16 apart_y = *(global const float16*)(y + source) - y[body];
    const float16 apart_z = *(global const float16*)(z + source) - z[body];
    sum += rsqrt(apart_x * apart_x + (apart_y * apart_y + (apart_z * apart_z + SOFTENING_SQUARED)));
  }
  const float8 eight = sum.lo + sum.hi;
  const float4 four = eight.lo + eight.hi;
  sums[body] = (four.x + four.y) + (four.z + four.w) + (first > 0 ? sums[body] : 0);
}
