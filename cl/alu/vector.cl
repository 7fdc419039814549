// One work-item for LANES pixels of a row, as one vector. A CPU driver seldom vectorises a kernel with a loop
// across work-items, so the scalar kernel uses only one lane of each instruction there.
#include "common/lanes.cl"

#include "alu/indexing.cl"
#include "alu/waves.cl"

kernel void paint(global float* picture, constant float4* waves, int width, int height, float cycle, int rounds,
                  float scale) {
  const Place place = find_place((width + LANES - 1) / LANES);
  const Coordinate first = place.column * LANES;
  if (first >= width || place.row >= height) return;
  const Lanes sums = {sum_of_waves(waves, counting_from(first), place.row, cycle, rounds, scale)};

  global float* run = picture + (int)(place.row * width + first);
  if (first + LANES <= width) {
    WITH_LANES(vstore)(sums.all, 0, run);
  } else {
    FOR_EACH_LANE((int)(width - first)) run[lane] = sums.lane[lane];
  }
}
