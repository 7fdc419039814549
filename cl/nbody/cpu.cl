// For CPU devices, whose compilers leave most of each vector register empty in the kernels above.
// A work-item holds 16 bodies, one in each lane of its vectors, and every source pulls all of them at once.
#include "nbody/gravity.cl"

#define LANES 16

kernel void advance(global const Body* restrict before, global Body* restrict after, int first, int end,
                    int count, float kick) {
  const int own = get_global_id(0) * LANES;
  if (own >= count) return;
  float axes[3][LANES];
  for (int lane = 0; lane < LANES; ++lane) {
    const float4 position = position_of(before, own + lane, count);
    axes[0][lane] = position.x;
    axes[1][lane] = position.y;
    axes[2][lane] = position.z;
  }
  const float16 x = vload16(0, axes[0]), y = vload16(0, axes[1]), z = vload16(0, axes[2]);

  float16 pull_x = 0, pull_y = 0, pull_z = 0;
  for (int start = first; start < end; start += TILE) {
    float16 part_x = 0, part_y = 0, part_z = 0;
    for (int source = start; source < min(start + TILE, end); ++source) {
      global const float* position = (global const float*)&before[source].position;
      const float16 apart_x = position[0] - x, apart_y = position[1] - y, apart_z = position[2] - z;
      const float16 square = apart_x * apart_x + (apart_y * apart_y + (apart_z * apart_z + SOFTENING_SQUARED));
      const float16 inverse = rsqrt(square);
      const float16 strength = inverse * inverse * inverse;
      part_x += apart_x * strength;
      part_y += apart_y * strength;
      part_z += apart_z * strength;
    }
    pull_x += part_x;
    pull_y += part_y;
    pull_z += part_z;
  }

  vstore16(pull_x, 0, axes[0]);
  vstore16(pull_y, 0, axes[1]);
  vstore16(pull_z, 0, axes[2]);
  for (int lane = 0; lane < min(LANES, count - own); ++lane) {
    const float3 pull = (float3)(axes[0][lane], axes[1][lane], axes[2][lane]);
    finish_batch(before + own + lane, after + own + lane, pull, first, end, count, kick);
  }
}
