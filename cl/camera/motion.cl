// Finds where each tile of TILE x TILE pixels lies in a neighbouring frame, from coarse to fine. It works on guides:
// the brightness in 8 bits, at three sizes. Every sum is a whole number below 2^24, so all drivers agree exactly.
//
// Macros: TILE is 12. A tile is sought up to RADIUS pixels from where the coarser level puts it.
#define TEAM 16
#include "camera/samples.cl"

__kernel void make_guide(__global const SAMPLE* restrict frame, __global uchar* restrict guides, int start, int bits,
                         PICTURE_PARAMETERS) {
  const Picture picture = PICTURE;
  const Plane plane = picture.planes[0];
  const int x = get_global_id(0) * LANES;
  UNROLL for (int row = 0; row < ROWS; ++row) {
    const int y = get_global_id(1) * ROWS + row;
    if (x >= plane.width || y >= plane.height) return;
    Real samples[3];
    samples_at(frame, picture, x, y, samples);
    const Real sum = STORAGE >= RGB ? samples[0] + 2 * samples[1] + samples[2] : 4 * samples[0];
    put_uchar(guides + start + y * plane.width, x, plane.width, WITH_LANES(convert_uchar)(to_whole(sum) >> bits - 6 & 255));
  }
}

// The smaller guide follows the larger one in the buffer.
__kernel void halve_guide(__global uchar* guides, int start, int width, int height) {
  const int half_width = (width + 1) / 2;
  const int x = get_global_id(0) * LANES;
  UNROLL for (int row = 0; row < ROWS; ++row) {
    const int y = get_global_id(1) * ROWS + row;
    if (x >= half_width || 2 * y >= height) return;
    Whole sum = 2;
    UNROLL for (int i = 0; i < 4; ++i) {
      sum += to_whole(EVERY_OTHER(uchar, guides + start + min(2 * y + i / 2, height - 1) * width, 2 * x + i % 2, width));
    }
    put_uchar(guides + start + width * height + y * half_width, x, half_width, WITH_LANES(convert_uchar)(sum >> 2));
  }
}

#define SIDE (2 * RADIUS + 1)

INLINE void fetch_column(__global const uchar* guide, int width, int height, int x, int top, int count, Real* column) {
  UNROLL for (int i = 0; i < count; ++i) {
    column[i] = to_real(fetch_uchar(guide + min(max(top + i, 0), height - 1) * width, x, width));
  }
}

INLINE int cost_of(const Real* own, const Real* other, __local float* exchange) {
  Real sum = 0;
  UNROLL for (int i = 0; i < 16; ++i) sum += (own[i] - other[i]) * (own[i] - other[i]);
  return (int)team_sum(sum, exchange);
}

// Where a parabola through three costs along one axis is lowest, in eighths of a pixel from the first of SIDE. It
// stays within half a pixel of `best`, and close to it where the costs differ by little more than their noise.
INLINE int lowest_point(const int* costs, int step, int best) {
  const int middle = min(max(best, 1), SIDE - 2);
  const int before = costs[(middle - 1) * step], at = costs[middle * step], after = costs[(middle + 1) * step];
  const int curvature = before + after - 2 * at;
  if (curvature <= 0) return 8 * best;
  const int from_best = 4 * (before - after) + 8 * (middle - best) * curvature;
  return 8 * best + min(max(from_best / (curvature + costs[best * step] / 8), -4), 4);
}

// A vector is in eighths of a pixel. `coarser_start` is negative at the coarsest level. The launch has a row of
// teams for each row of tiles, of which there is an even number, and a layer for each neighbour.
TEAM_KERNEL match(__global const uchar* restrict guides, __global int2* vectors, int guide_start, int slot_bytes,
                  int width, int height, int slot, uint neighbours, int start, int coarser_start) {
  EXCHANGE_FOR(1);
  const int neighbour = get_global_id(2);
  const int2 tile = (int2)(team_number(), (int)get_global_id(1));
  const int2 tiles = ((int2)(width, height) + 2 * TILE - 1) / (2 * TILE) * 2;
  const int2 coarser_tiles = (((int2)(width, height) + 1) / 2 + 2 * TILE - 1) / (2 * TILE) * 2;
  int2 centre = 0;
  if (coarser_start >= 0)
    centre = vectors[coarser_start + (neighbour * coarser_tiles.y + tile.y / 2) * coarser_tiles.x + tile.x / 2] + 2 >> 2;

  // Tiles are compared with a margin of two pixels.
  const int x = tile.x * TILE - 2 + COLUMN, top = tile.y * TILE - 2;
  __global const uchar* other = guides + guide_start + (neighbours >> 4 * neighbour & 15) * slot_bytes;
  Real own[16], column[16 + 2 * RADIUS];
  fetch_column(guides + guide_start + slot * slot_bytes, width, height, x, top, 16, own);
  fetch_column(other, width, height, x, top, 16, column);
  const int at_rest = cost_of(own, column, exchange);

  int costs[SIDE * SIDE], least = INT_MAX;
  int2 best = 0;
  NO_UNROLL for (int across = 0; across < SIDE; ++across) {
    fetch_column(other, width, height, x + centre.x + across - RADIUS, top + centre.y - RADIUS, 16 + 2 * RADIUS, column);
    UNROLL for (int down = 0; down < SIDE; ++down) {
      const int cost = costs[down * SIDE + across] = cost_of(own, column + down, exchange);
      // Among nearly equal costs, the one nearest to the centre wins.
      const int penalised = cost + (cost / 32 + 1) * (int)(abs(across - RADIUS) + abs(down - RADIUS));
      if (penalised < least) best = (int2)(across, down);
      least = min(least, penalised);
    }
  }
  const int2 found = (int2)(lowest_point(costs + best.y * SIDE, 1, best.x), lowest_point(costs + best.x, SIDE, best.y));
  // Noise alone can make another place look this much better than standing still.
  const bool stands_still = (centre.x + best.x != RADIUS || centre.y + best.y != RADIUS) && at_rest <= least + least / 12;
  if (COLUMN == 0)
    vectors[start + (neighbour * tiles.y + tile.y) * tiles.x + tile.x] = stands_still ? 0 : found + 8 * (centre - RADIUS);
}
