// A tile in shared memory: the BLOCK_SIDE³ voxels that a work-group blurs, and a border of one.
#include "blur/voxel.glsl"

const int kSide = BLOCK_SIDE + 2;

shared float tile[kSide * kSide * kSide];

ivec3 block_corner() { return group_id() * BLOCK_SIDE; }

void load_tile() {
  ivec3 size = textureSize(source, 0);
  for (uint i = gl_LocalInvocationIndex; i < kSide * kSide * kSide; i += kThreads) {
    ivec3 place = ivec3(i % kSide, i / kSide % kSide, i / (kSide * kSide));
    tile[i] = voxel_at(block_corner() - 1 + place, size);
  }
  barrier();
}

// `place` is counted from the block's corner, so it runs from -1 to BLOCK_SIDE.
float in_tile(ivec3 place) { return tile[((place.z + 1) * kSide + place.y + 1) * kSide + place.x + 1]; }

float box_sum(ivec3 centre) {
  float sum = 0.0;
  for (int dz = -1; dz <= 1; ++dz) {
    for (int dy = -1; dy <= 1; ++dy) {
      for (int dx = -1; dx <= 1; ++dx) sum += in_tile(centre + ivec3(dx, dy, dz));
    }
  }
  return sum;
}
