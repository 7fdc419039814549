// A volume of halves from a sketch's `voxel`.
#define CLSCOPE_SIZE float3
#include "sketch/frame.cl"

CLSCOPE_INLINE float voxel(float3 place, Frame frame);

kernel void clscope_voxels(global half* volume, CLSCOPE_PARAMETERS) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  const int z = get_global_id(2);
  if (x >= width || y >= height || z >= depth) return;
  const Frame frame = CLSCOPE_FRAME((float3)(width, height, depth));
  const float value = voxel(((float3)(x + nudge_x, y + nudge_y, z + nudge_z) + 0.5f) / frame.size, frame);
  vstore_half(isnan(value) ? 0 : clamp(value, -60000.0f, 60000.0f), (z * height + y) * width + x, volume);
}

#include "sketch/yours.cl"
