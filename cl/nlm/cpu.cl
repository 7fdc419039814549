// The tuned kernel's sums, shaped for a processor: one work-item takes a whole tile, as planes of floats that
// stay in its core's cache, eight pixels to an instruction. Two pixels give each other the same weight, so
// only half of the offsets are measured and each weight is used twice.
//
// Macros: TILE_WIDTH, a multiple of 8, and TILE_HEIGHT.

#define LANES 8
#define REAL float8
#include "common/power.cl"
#include "nlm/formula.cl"

// One pitch for all planes makes an offset a single number. The spare lanes let rows end on whole vectors.
#define PITCH ((TILE_WIDTH + 2 * HALO + 2 * LANES - 1) / LANES * LANES)
#define PLANE (PITCH * (TILE_HEIGHT + 2 * HALO))
#define FIRST_PIXEL (HALO * PITCH + HALO)

// Eight floats at any address. PoCL would assemble vload8's result from smaller loads.
typedef float8 __attribute__((aligned(4))) Unaligned;
#define AT(pointer) (*(Unaligned*)(pointer))

INLINE float8 weight_of(float8 exponent) { return quick_exp2(exponent < 0.0f ? exponent : 0.0f); }

// Sums squared distances down the patch's height, for `size` pixels from `colours`, into `sums`.
INLINE void sum_columns(const float* colours, int offset, int2 size, float* sums) {
  for (int x = 0; x < size.x; x += LANES) {
    float8 window[PATCH] = {0};
    for (int y = -PATCH_RADIUS; y < size.y + PATCH_RADIUS; ++y) {
      const float* own = colours + y * PITCH + x;
      const float8 red = AT(own) - AT(own + offset);
      const float8 green = AT(own + PLANE) - AT(own + PLANE + offset);
      const float8 blue = AT(own + 2 * PLANE) - AT(own + 2 * PLANE + offset);
      UNROLL for (int i = 0; i < PATCH - 1; ++i) window[i] = window[i + 1];
      window[PATCH - 1] = red * red + green * green + blue * blue;
      if (y >= PATCH_RADIUS) AT(sums + (y - PATCH_RADIUS) * PITCH + x) = gaussian_sum(window);
    }
  }
}

// Sums those along the patch's width, and turns each patch's sum into its weight.
INLINE void weigh_patches(const float* sums, int2 size, float slope, float* weights) {
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; x += LANES) {
      float8 window[PATCH];
      UNROLL for (int i = 0; i < PATCH; ++i) window[i] = AT(sums + y * PITCH + x + i);
      AT(weights + y * PITCH + x) = weight_of(EXPONENT_BIAS - slope * gaussian_sum(window));
    }
  }
}

// Adds the neighbours at +offset and -offset. A pair's weight is stored at the first of its pixels.
INLINE void add_neighbours(const float* colours, const float* weights, int offset, float8* totals) {
  for (int y = 0; y < TILE_HEIGHT; ++y) {
    for (int x = 0; x < TILE_WIDTH; x += LANES, totals += 4) {
      const int place = y * PITCH + x;
      const float8 ahead = AT(weights + place);
      const float8 behind = AT(weights + place - offset);
      UNROLL for (int channel = 0; channel < 3; ++channel) {
        const float* own = colours + channel * PLANE + place;
        totals[channel] = totals[channel] + ahead * AT(own + offset) + behind * AT(own - offset);
      }
      totals[3] += ahead + behind;
    }
  }
}

__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void denoise(__global const Pixel* restrict noisy,
                                                                     __global Pixel* restrict denoised,
                                                                     int width, int height, float sigma) {
  const int left = get_global_id(0) * TILE_WIDTH;
  const int top = get_global_id(1) * TILE_HEIGHT;

  float planes[3 * PLANE];
  for (int y = 0; y < PLANE / PITCH; ++y) {
    for (int x = 0; x < PITCH; ++x) {
      const float3 colour = colour_of(pixel_at(noisy, width, height, left - HALO + x, top - HALO + y));
      planes[y * PITCH + x] = colour.x;
      planes[y * PITCH + x + PLANE] = colour.y;
      planes[y * PITCH + x + 2 * PLANE] = colour.z;
    }
  }
  const float* colours = planes + FIRST_PIXEL;

  float8 totals[TILE_HEIGHT][TILE_WIDTH / LANES][4];
  for (int y = 0; y < TILE_HEIGHT; ++y) {
    for (int x = 0; x < TILE_WIDTH; x += LANES) {
      UNROLL for (int channel = 0; channel < 4; ++channel) {
        totals[y][x / LANES][channel] = channel < 3 ? AT(colours + channel * PLANE + y * PITCH + x) : 1;
      }
    }
  }

  float sums[PITCH * (TILE_HEIGHT + SEARCH_RADIUS)] __attribute__((aligned(32)));
  float weights[PITCH * (TILE_HEIGHT + SEARCH_RADIUS)] __attribute__((aligned(32)));
  const float slope = exponent_slope(sigma);
  for (int dy = 0; dy <= SEARCH_RADIUS; ++dy) {
    for (int dx = dy == 0 ? 1 : -SEARCH_RADIUS; dx <= SEARCH_RADIUS; ++dx) {
      // Weights are needed for the tile, and for the tile moved back by the offset.
      const int offset = dy * PITCH + dx;
      const int margin = dy * PITCH + max(dx, 0);
      const int2 size = (int2)(TILE_WIDTH + abs(dx), TILE_HEIGHT + dy);
      sum_columns(colours - margin - PATCH_RADIUS, offset, size + (int2)(PATCH - 1, 0), sums);
      weigh_patches(sums, size, slope, weights);
      add_neighbours(colours, weights + margin, offset, totals[0][0]);
    }
  }

  for (int y = 0; y < min(TILE_HEIGHT, height - top); ++y) {
    for (int x = 0; x < min(TILE_WIDTH, width - left); ++x) {
      const float* lane = (const float*)totals[y][x / LANES] + x % LANES;
      const float4 own_totals = (float4)(lane[0], lane[LANES], lane[2 * LANES], lane[3 * LANES]);
      const int place = (top + y) * width + left + x;
      denoised[place] = denoised_pixel(noisy[place], own_totals);
    }
  }
}
