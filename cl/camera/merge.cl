// Non-local means through time. Each neighbouring frame offers a pixel one candidate, where its tile has moved to.
// That counts in full if their patches of 5x5 differ by no more than noise does, and fades out beyond.
// What noise is left, the pyramid's filters remove, so they are told how much that is.
//
// Macros: with COLOURS_ONLY it takes U and V at their own size, which is the pyramid's second level.
#define TEAM 16
#include "camera/planes.cl"
#include "camera/samples.cl"

#define FIRST (COLOURS_ONLY ? 1 : 0)
#define END (COLOURS_ONLY || !(STORAGE == GREY || HALVED) ? 3 : 1)
#define FOR_EACH_CHANNEL UNROLL for (int k = FIRST; k < END; ++k)

INLINE void stored_at(__global const SAMPLE* frame, Picture picture, int x, int y, Real* samples) {
  if (COLOURS_ONLY) {
    samples[0] = 0;
    FOR_EACH_CHANNEL samples[k] = plane_samples(frame, picture.planes[k], x, y);
  } else {
    samples_at(frame, picture, x, y, samples);
  }
}

// The weights of four samples, for a point `eighths` past the second. It is a cubic that keeps fine detail well.
INLINE void cubic_weights(int eighths, float* weights) {
  const float t = eighths * 0.125f, s = 1 - t;
  weights[0] = -0.75f * t * s * s;
  weights[1] = (1.25f * t - 2.25f) * t * t + 1;
  weights[2] = (1.25f * s - 2.25f) * s * s + 1;
  weights[3] = -0.75f * s * t * t;
}

// Each row's sum over the 5x5 patch that starts two columns to its left.
INLINE void sum_patches(Real* rows, __local float* exchange) {
  Real pairs[TILE + 2];
  UNROLL for (int i = 0; i < TILE + 2; ++i) pairs[i] = rows[i] + rows[i + 1];
  UNROLL for (int i = 0; i < TILE; ++i) rows[i] = pairs[i] + pairs[i + 2] + rows[i + 4];
  sum_sideways(rows, TILE, 2, exchange);
}

TEAM_KERNEL merge(__global const SAMPLE* restrict frame, __global const SAMPLE* frame0, __global const SAMPLE* frame1,
                  __global const SAMPLE* frame2, __global const SAMPLE* frame3, __global const SAMPLE* frame4,
                  __global const SAMPLE* frame5, __global const SAMPLE* frame6, __global const SAMPLE* frame7,
                  __global const int2* restrict vectors, __global const float* restrict constants,
                  __global float* restrict merged, int count, int start, float luma, float chroma, PICTURE_PARAMETERS) {
  EXCHANGE_FOR(TILE);
  const Picture picture = PICTURE;
  const Level finest = level_of(picture.planes[0].width, picture.planes[0].height);
  const Level level = COLOURS_ONLY ? coarser(finest) : finest;
  const int2 tile = (int2)(team_number(), (int)get_global_id(1));
  const int2 tiles = ((int2)(level.width, level.height) + 2 * TILE - 1) / (2 * TILE) * 2;
  const int x = tile.x * TILE - 2 + COLUMN, top = tile.y * TILE - 2;

  Real own[TILE + 4][3];
  UNROLL for (int i = 0; i < TILE + 4; ++i) {
    stored_at(frame, picture, x, top + i, own[i]);
    to_channels(own[i], to_levels);
  }
  // Two frames that differ by noise alone are 1 apart, by either measure.
  float to_distance[3];
  FOR_EACH_CHANNEL to_distance[k] = 1 / (2 * 25 * (END - FIRST) * constants[PIXEL_VARIANCES + k]);
  const float to_shift = 1 / (2 * 25 * 25 * constants[PATCH_VARIANCES + FIRST]);

  Real changes[TILE][3] = {0}, weights[TILE] = {0}, squared_weights[TILE] = {0}, weighted_distances[TILE] = {0};
  NO_UNROLL for (int n = 0; n < count; ++n) {
    __global const SAMPLE* other = n < 4 ? (n < 2 ? (n == 0 ? frame0 : frame1) : (n == 2 ? frame2 : frame3))
                                         : (n < 6 ? (n == 4 ? frame4 : frame5) : (n == 6 ? frame6 : frame7));
    const int2 vector = vectors[start + (n * tiles.y + tile.y) * tiles.x + tile.x];
    float across[4], down[4];
    cubic_weights(vector.x & 7, across);
    cubic_weights(vector.y & 7, down);

    Real rows[TILE + 7][3], differences[TILE + 4][3], distances[TILE + 4], shifts[TILE + 4];
    UNROLL for (int i = 0; i < TILE + 7; ++i) {
      UNROLL for (int tap = 0; tap < 4; ++tap) {
        Real samples[3];
        stored_at(other, picture, x + (vector.x >> 3) - 1 + tap, top + (vector.y >> 3) - 1 + i, samples);
        UNROLL for (int k = 0; k < 3; ++k) rows[i][k] = across[tap] * samples[k] + (tap == 0 ? 0 : rows[i][k]);
      }
      if (i < 3) continue;
      Real* difference = differences[i - 3];
      UNROLL for (int k = 0; k < 3; ++k) {
        difference[k] = down[0] * rows[i - 3][k] + down[1] * rows[i - 2][k] + down[2] * rows[i - 1][k] + down[3] * rows[i][k];
      }
      to_channels(difference, to_levels);
      distances[i - 3] = 0;
      FOR_EACH_CHANNEL {
        difference[k] -= own[i - 3][k];
        distances[i - 3] += difference[k] * difference[k] * to_distance[k];
      }
      shifts[i - 3] = difference[FIRST];
    }
    sum_patches(distances, exchange);
    sum_patches(shifts, exchange);

    UNROLL for (int i = 0; i < TILE; ++i) {
      // A faint thing that moves changes the patch's mean, long before it stands out from the noise in one pixel.
      const Real weight = power_of_two(-0.7f * at_least(distances[i] - 1.25f, 0) -
                                       0.15f * at_least(shifts[i] * shifts[i] * to_shift - 3, 0));
      weights[i] += weight;
      squared_weights[i] += weight * weight;
      weighted_distances[i] += weight * distances[i];
      FOR_EACH_CHANNEL changes[i][k] += weight * differences[i + 2][k];
    }
  }

  UNROLL for (int i = 0; i < TILE; ++i) {
    const Real own_share = reciprocal(1 + weights[i]);
    const int place = place_of(level, 0, x, top + 2 + i);
    FOR_EACH_CHANNEL {
      const Real result = own[i + 2][k] + changes[i][k] * own_share * fmin(k == 0 ? luma : chroma, 1.0f);
      store_columns(merged + place + k * level.plane, result, 2, TEAM - 2);
    }
    if (COLOURS_ONLY) continue;
    // Frames that differ by less than their noise have it in common, as repeated and compressed ones do.
    const Real independence = at_most(weighted_distances[i] * reciprocal(weights[i] + 1e-3f) * 1.67f, 1);
    const Real left = (1 + squared_weights[i]) * own_share * own_share;
    store_columns(merged + place - level.plane, 1 - independence * (1 - left), 2, TEAM - 2);
  }
}
