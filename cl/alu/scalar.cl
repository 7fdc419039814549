// One work-item a pixel. A GPU fills its lanes with work-items, so this can reach its peak: the loop is hundreds of
// multiply-adds on registers, a count and a branch.
typedef float Real;

#include "alu/indexing.cl"
#include "alu/waves.cl"

kernel void paint(global float* picture, constant float4* waves, int width, int height, float cycle, int rounds,
                  float scale) {
  const Place place = find_place(width);
  if (place.column >= width || place.row >= height) return;
  picture[(int)(place.row * width + place.column)] =
      sum_of_waves(waves, place.column, place.row, cycle, rounds, scale);
}
