// A Gaussian sum along an axis is a product with a banded matrix, so NVIDIA's matrix units can do both of the
// tuned kernel's passes. The first product leaves its result in the very registers where the second wants it,
// so there are no row sums in local memory and no barriers. The price is half precision in the patch sums.
//
// A warp owns 16 columns, in BLOCKS blocks of 8 rows. Its lane 4 * quad + member
//   measures pairs in row `quad` of each block, at the 6 columns from 6 * member, and
//   owns the 2x2 pixels at column 2 * quad and row 2 * member of each block.

#include "nlm/tile.cl"

#define BLOCKS (TILE_HEIGHT / GROUP_HEIGHT / 8)
#if NVIDIA_CAPABILITY < 80 || PATCH > 9 || GROUP_WIDTH != 2 * TILE_WIDTH
#error "this needs mma.sync, patches that span at most two blocks, and a warp for each 16 columns"
#endif

// Offsets that are side by side read nearly the same pixels, so this many are done together.
#define BATCH 7

// A matrix is spread over a warp's lanes, two halves to a register.
INLINE uint halves(float low, float high) {
  uint pair;
  __asm__("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  return pair;
}

// (16x24) times (24x8), in halves.
INLINE uint2 multiply_24(const uint a[6], const uint b[3]) {
  uint2 c;
  __asm__("mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0,%1}, {%2,%3,%4,%5}, {%6,%7}, {%8,%8};"
          : "=r"(c.x), "=r"(c.y)
          : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]), "r"(0));
  __asm__("mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%0,%1}, {%2,%3}, {%4}, {%0,%1};"
          : "+r"(c.x), "+r"(c.y)
          : "r"(a[4]), "r"(a[5]), "r"(b[2]));
  return c;
}

// (16x16) times (16x8) in halves, added to `start` in floats.
INLINE void multiply_16(uint4 a, const uint b[2], float start, float c[4]) {
  __asm__(
      "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
      "{%10,%10,%10,%10};"
      : "=f"(c[0]), "=f"(c[1]), "=f"(c[2]), "=f"(c[3])
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b[0]), "r"(b[1]), "f"(start));
}

// The Gaussian at `place` along a patch, and 0 outside it.
INLINE float tap(int place) {
  float value = 0;
  UNROLL for (int k = 0; k <= PATCH_RADIUS; ++k) value = abs(place - PATCH_RADIUS) == k ? kTaps[k] : value;
  return value;
}

// Two neighbouring entries of a banded matrix.
INLINE uint band(int place, float gain) { return halves(gain * tap(place), gain * tap(place + 1)); }

// small_distance() is scaled so that a half can hold it. The gains of the two matrices make up the rest of the
// slope, so that their product is the exponent.
#if DEPTH == 8

// Times 2^-22. Read as a float, the integer is already scaled by 2^-149.
INLINE float small_distance(Pixel a, Pixel b, float slope) {
  return as_float(squared_distance(a, b)) * 0x1p127f;
}

INLINE float2 matrix_gains(float slope) { return 0x1p11f * sqrt(slope); }

#else

// No one scale fits 16 bits, so the slope goes in first. At the cap, one pair alone takes a weight to zero.
INLINE float small_distance(Pixel a, Pixel b, float slope) {
  return fmin(squared_distance(a, b) * (slope * 0x1p-8f), 0x1p14f);
}

INLINE float2 matrix_gains(float slope) { return (float2)(1, 0x1p8f); }

#endif

// What one lane keeps in registers.
typedef struct {
  __local const Pixel* run;     // The first of the pixels that it measures.
  __local const Pixel* square;  // The first of the pixels that it owns.
  uint across[6];               // Its part of the matrix that sums along rows.
  uint down[2];                 // Its part of the matrix that sums down columns.
  Pixel own_runs[BLOCKS + 1][6];
  float4 sums[BLOCKS][4];
  float slope;
} Lane;

// Adds the neighbours at `count` consecutive offsets to the lane's sums.
INLINE void add_neighbours(Lane* lane, int first_offset, int count) {
  uint2 rows_above[BATCH];
  UNROLL for (int block = 0; block <= BLOCKS; ++block) {
    UNROLL for (int step = 0; step < BATCH; ++step) {
      if (step >= count) continue;
      const Pixel* own = lane->own_runs[block];
      __local const Pixel* other = lane->run + block * 8 * PITCH + first_offset + step;
      uint distances[3];
      UNROLL for (int i = 0; i < 6; i += 2) {
        distances[i / 2] = halves(small_distance(own[i], other[i], lane->slope),
                                  small_distance(own[i + 1], other[i + 1], lane->slope));
      }
      const uint2 rows = multiply_24(lane->across, distances);

      // The patches of the block above reach into this one, and are now complete.
      if (block > 0) {
        float exponents[4];
        multiply_16((uint4)(rows_above[step], rows), lane->down, FULL_WEIGHT + EXPONENT_BIAS, exponents);
        __local const Pixel* square = lane->square + (block - 1) * 8 * PITCH + first_offset + step;
        UNROLL for (int i = 0; i < 4; ++i) {
          lane->sums[block - 1][i] += weighted(square[i % 2 * PITCH + i / 2], exponents[i]);
        }
      }
      rows_above[step] = rows;
    }
  }
}

__kernel __attribute__((reqd_work_group_size(GROUP_WIDTH, GROUP_HEIGHT, 1))) void denoise(
    __global const Pixel* restrict noisy, __global Pixel* restrict denoised, int width, int height,
    float sigma) {
  // With patches under 9, lanes measure a little beyond the halo, and the bands multiply that by zero.
  __local Pixel tile[TILE_PIXELS + (9 - PATCH) * (PITCH + 1)];
  load_tile(tile, noisy, width, height);

  const int quad = get_local_id(0) % 32 / 4;
  const int member = get_local_id(0) % 4;
  const int2 warp = (int2)(get_local_id(0) / 32 * 16, get_local_id(1) * BLOCKS * 8);
  const int2 square = warp + 2 * (int2)(quad, member);

  Lane lane;
  lane.run = tile + (SEARCH_RADIUS + warp.y + quad) * PITCH + SEARCH_RADIUS + warp.x + 6 * member;
  lane.square = tile + (HALO + square.y) * PITCH + HALO + square.x;
  lane.slope = exponent_slope(sigma);
  const float2 gain = matrix_gains(lane.slope);
  UNROLL for (int i = 0; i < 6; ++i) {
    lane.across[i] = band(6 * member + i / 2 * 2 - (2 * quad + i % 2), gain.x);
  }
  UNROLL for (int i = 0; i < 2; ++i) lane.down[i] = band(2 * member + 8 * i - quad, -gain.y);
  UNROLL for (int i = 0; i < (BLOCKS + 1) * 6; ++i) {
    lane.own_runs[i / 6][i % 6] = lane.run[i / 6 * 8 * PITCH + i % 6];
  }
  UNROLL for (int i = 0; i < BLOCKS * 4; ++i) lane.sums[i / 4][i % 4] = 0;

  NO_UNROLL for (int dy = -SEARCH_RADIUS; dy <= SEARCH_RADIUS; ++dy) {
    int offset = dy * PITCH - SEARCH_RADIUS;
    NO_UNROLL for (int batch = 0; batch < SEARCH / BATCH; ++batch, offset += BATCH) {
      add_neighbours(&lane, offset, BATCH);
    }
    add_neighbours(&lane, offset, SEARCH % BATCH);
  }

  // All reads come before the first write, so that they wait for memory together.
  int2 places[BLOCKS * 4];
  Pixel pixels[BLOCKS * 4];
  UNROLL for (int i = 0; i < BLOCKS * 4; ++i) {
    places[i] = tile_corner() + square + (int2)(i / 2 % 2, i / 4 * 8 + i % 2);
    pixels[i] = pixel_at(noisy, width, height, places[i].x, places[i].y);
  }
  UNROLL for (int i = 0; i < BLOCKS * 4; ++i) {
    const Pixel pixel = denoised_pixel(pixels[i], totals_of(lane.sums[i / 4][i % 4]));
    if (places[i].x < width && places[i].y < height) denoised[places[i].y * width + places[i].x] = pixel;
  }
}
