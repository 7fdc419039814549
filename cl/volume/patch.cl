// The arithmetic of the tuned kernels. A work-item owns a patch of LANES x ROWS voxels and walks along z.
// It keeps the 3x3 sums of the last two planes in registers, so each new plane finishes one slice.
#include "volume/walk.cl"

// A patch in one plane, with a border of one voxel.
typedef struct {
  float at[ROWS + 2][LANES + 2];
} Tile;

typedef struct {
  float at[ROWS][LANES];
} Sums;

INLINE Sums plane_sums(const Tile* tile) {
  Sums sums;
#pragma unroll
  for (int r = 0; r < ROWS; ++r) {
    float column[LANES + 2];
#pragma unroll
    for (int i = 0; i < LANES + 2; ++i) {
      column[i] = ADD_THREE(tile->at[r][i], tile->at[r + 1][i], tile->at[r + 2][i], r);
    }
#pragma unroll
    for (int i = 0; i < LANES; ++i) sums.at[r][i] = ADD_THREE(column[i], column[i + 1], column[i + 2], i);
  }
  return sums;
}

// The outer planes come first, so that the result does not depend on the direction of the walk.
INLINE Voxel box_mean(float behind, float here, float ahead) {
  return encode(BOX_WEIGHT * ((behind + ahead) + here));
}
