// One work-item for LANES pixels of a row, as one vector. A CPU driver seldom vectorises a kernel with a loop
// across work-items, so the scalar kernel uses only one lane of each instruction there.
#define JOINED(name, number) name##number
#define WITH_LANES(name, number) JOINED(name, number)
typedef WITH_LANES(float, LANES) Real;

#include "alu/indexing.cl"
#include "alu/waves.cl"

constant float kLaneNumbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

kernel void paint(global float* picture, constant float4* waves, int width, int height, float cycle, int rounds,
                  float scale) {
  const Place place = find_place((width + LANES - 1) / LANES);
  const Coordinate first = place.column * LANES;
  if (first >= width || place.row >= height) return;
  const Real x = (float)first + WITH_LANES(vload, LANES)(0, kLaneNumbers);
  const Real sums = sum_of_waves(waves, x, place.row, cycle, rounds, scale);

  global float* run = picture + (int)(place.row * width + first);
  if (first + LANES <= width) {
    WITH_LANES(vstore, LANES)(sums, 0, run);
  } else {
    float lanes[LANES];
    WITH_LANES(vstore, LANES)(sums, 0, lanes);
    for (int lane = 0; lane < (int)(width - first); ++lane) run[lane] = lanes[lane];
  }
}
