// Non-local means on one level. As in nlm/tuned.cl, each pair of pixels is compared once for each offset, and the
// patches' sums are shared: down a column in registers, and sideways through the team. Each channel's differences
// count against that channel's own noise.
//
// Macros: CHANNELS is 1 or 3. SEARCH_RADIUS and PATCH_RADIUS. A column takes STRIP rows.
#define TEAM 32
#include "camera/planes.cl"

#define PATCH (2 * PATCH_RADIUS + 1)
#define OWN_ROWS (STRIP + 2 * PATCH_RADIUS)

// It goes three pixels beyond the picture, as far as wiener.cl's blocks reach.
TEAM_KERNEL non_local_means(__global const float* restrict lifted, __global float* restrict means,
                            __global const float* restrict constants, int width, int height, int level_number) {
  EXCHANGE_FOR(STRIP);
  const Level level = level_of(width, height);
  const int first = place_of(level, 0, team_number() * (TEAM - 2 * PATCH_RADIUS) - 3 - PATCH_RADIUS + COLUMN,
                             (int)get_global_id(1) * STRIP - 3);
  __global const float* own_constants = constants + level_number * PER_LEVEL;
  const float bias = own_constants[BIAS];
  const float falloff = own_constants[FALLOFF];

  // With each channel in units of its noise, a distance is a plain sum of squares.
  float to_noise[CHANNELS];
  Real own[CHANNELS][OWN_ROWS];
  UNROLL for (int k = 0; k < CHANNELS; ++k) {
    to_noise[k] = own_constants[INVERSE_NOISE + k] * (3.0f / PATCH);
    UNROLL for (int i = 0; i < OWN_ROWS; ++i) {
      own[k][i] = AT(float, lifted + first + k * level.plane + (i - PATCH_RADIUS) * level.pitch) * to_noise[k];
    }
  }
  Real slopes[STRIP], weights[STRIP], sums[CHANNELS][STRIP];
  UNROLL for (int i = 0; i < STRIP; ++i) {
    const int place = first + i * level.pitch;
    slopes[i] = -power_of_two(-log_noise_at(AT(float, lifted + place), constants));
    if (TEMPORAL) slopes[i] *= reciprocal(AT(float, lifted + place - level.plane));
    weights[i] = 0;
    UNROLL for (int k = 0; k < CHANNELS; ++k) sums[k][i] = 0;
  }

  NO_UNROLL for (int dx = -SEARCH_RADIUS; dx <= SEARCH_RADIUS; ++dx) {
    Real other[CHANNELS][OWN_ROWS + 2 * SEARCH_RADIUS];
    __global const float* column = lifted + first + dx - (PATCH_RADIUS + SEARCH_RADIUS) * level.pitch;
    UNROLL for (int k = 0; k < CHANNELS; ++k) {
      UNROLL for (int i = 0; i < OWN_ROWS + 2 * SEARCH_RADIUS; ++i) {
        other[k][i] = AT(float, column + k * level.plane + i * level.pitch);
      }
    }
    UNROLL for (int down = 0; down <= 2 * SEARCH_RADIUS; ++down) {
      Real distances[OWN_ROWS];
      UNROLL for (int i = 0; i < OWN_ROWS; ++i) {
        UNROLL for (int k = 0; k < CHANNELS; ++k) {
          const Real difference = other[k][down + i] * to_noise[k] - own[k][i];
          distances[i] = k == 0 ? difference * difference : distances[i] + difference * difference;
        }
      }
      UNROLL for (int i = 0; i < STRIP; ++i) {
        UNROLL for (int below = 1; below < PATCH; ++below) distances[i] += distances[i + below];
      }
      sum_sideways(distances, STRIP, PATCH_RADIUS, exchange);

      const int dy = down - SEARCH_RADIUS;
      const float most = -falloff * (dx * dx + dy * dy);
      // The pixel itself has full weight.
      const float start = dx == 0 && dy == 0 ? 1e9f : most + bias;
      UNROLL for (int i = 0; i < STRIP; ++i) {
        const Real weight = power_of_two(at_most(start + slopes[i] * distances[i], most));
        weights[i] += weight;
        UNROLL for (int k = 0; k < CHANNELS; ++k) sums[k][i] += weight * other[k][down + PATCH_RADIUS + i];
      }
    }
  }

  // At the finest level no Wiener filter follows for the colours, so a share of their noise is left in here.
  const float left_in = level_number == 0 ? 1 / (1 + own_constants[COLOUR_SMOOTHING]) : 0;
  UNROLL for (int i = 0; i < STRIP; ++i) {
    const Real to_mean = reciprocal(weights[i]);
    UNROLL for (int k = 0; k < CHANNELS; ++k) {
      const int place = first + k * level.plane + i * level.pitch;
      Real mean = sums[k][i] * to_mean;
      if (k > 0) mean += left_in * (AT(float, lifted + place) - mean);
      store_columns(means + place, mean, PATCH_RADIUS, TEAM - PATCH_RADIUS);
    }
  }
}
