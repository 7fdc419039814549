// The second pass on one level: a Wiener filter on the cosine transform of every 4x4 block. The first pass's result
// says how much of each frequency is detail, so this brings back the texture that non-local means flattened.
//
// A column takes the blocks that start in it, from the top down. It keeps its last four rows transformed along x,
// and the noise that it has found in them. A finished row is summed with that of the three columns to its left.
//
// Macros: CHANNELS is 1 or 3.
#define TEAM 32
#include "camera/planes.cl"

// The cosine transform and its inverse, each at twice the orthonormal size.
INLINE void transform(Real* a, Real* b, Real* c, Real* d) {
  const Real outer = *a + *d, inner = *b + *c, wide = *a - *d, narrow = *b - *c;
  *a = outer + inner;
  *b = 1.30656296f * wide + 0.54119610f * narrow;
  *c = outer - inner;
  *d = 0.54119610f * wide - 1.30656296f * narrow;
}

INLINE void transform_back(Real* a, Real* b, Real* c, Real* d) {
  const Real outer = *a + *c, inner = *a - *c;
  const Real wide = 1.30656296f * *b + 0.54119610f * *d, narrow = 0.54119610f * *b - 1.30656296f * *d;
  *a = outer + wide;
  *b = inner + narrow;
  *c = inner - narrow;
  *d = outer - wide;
}

#define ALONG(row) &row[0], &row[1], &row[2], &row[3]
#define DOWN(block, u) &block[0][u], &block[1][u], &block[2][u], &block[3][u]
#define FOR_EACH_FREQUENCY UNROLL for (int v = 0; v < 4; ++v) UNROLL for (int u = 0; u < 4; ++u)

// Moves the rows up, and puts the four pixels at `row` last.
INLINE void take_row(Real rows[4][4], __global const float* row) {
  FOR_EACH_FREQUENCY rows[v][u] = v < 3 ? rows[v + 1 & 3][u] : AT(float, row + u);
  transform(ALONG(rows[3]));
}

// The noise is the same at (u, v) and at (v, u). This counts the nine pairs that are not (0, 0).
INLINE int pair_of(int u, int v) {
  const int low = u < v ? u : v;
  return low * (5 - low) / 2 + u + v - 1;
}

TEAM_KERNEL wiener(__global const float* restrict lifted, __global const float* restrict means,
                   __global float* restrict denoised, __global const float* restrict constants, int width, int height,
                   int level_number, int strip) {
  EXCHANGE_FOR(5);
  const Level level = level_of(width, height);
  const int top = get_global_id(1) * strip;
  int place = place_of(level, 0, team_number() * (TEAM - 3) - 3 + COLUMN, top - 3);
  __global const float* own_constants = constants + level_number * PER_LEVEL;
  const float edge = own_constants[EDGE_WEIGHT];

  Real noisy_rows[CHANNELS][4][4] = {0}, mean_rows[CHANNELS][4][4] = {0};
  Real noise_rows[CHANNELS][4][4] = {0}, weight_rows[CHANNELS][4] = {0};
  UNROLL for (int k = 0; k < CHANNELS; ++k) {
    UNROLL for (int i = 0; i < 3; ++i) {
      take_row(noisy_rows[k], lifted + place + k * level.plane + i * level.pitch);
      take_row(mean_rows[k], means + place + k * level.plane + i * level.pitch);
    }
  }

  NO_UNROLL for (int y = top - 3; y < min(top + strip, height); ++y, place += level.pitch) {
    Real noise_scale, brightness_energy[4][4];
    UNROLL for (int k = 0; k < CHANNELS; ++k) {
      const int own = place + k * level.plane;
      take_row(noisy_rows[k], lifted + own + 3 * level.pitch);
      take_row(mean_rows[k], means + own + 3 * level.pitch);
      Real noisy[4][4], mean[4][4];
      FOR_EACH_FREQUENCY noisy[v][u] = noisy_rows[k][v][u], mean[v][u] = mean_rows[k][v][u];
      UNROLL for (int u = 0; u < 4; ++u) transform(DOWN(noisy, u)), transform(DOWN(mean, u));
      if (k == 0) {
        noise_scale = 16 * power_of_two(log_noise_at(mean[0][0] * (1.0f / 16), constants));
        if (TEMPORAL) noise_scale *= AT(float, lifted + place - level.plane + level.pitch + 1);
      }

      // Detail at one frequency makes it likelier in the same row and column of frequencies, and in the colours.
      Real energy[4][4], in_row[4], in_column[4];
      UNROLL for (int i = 0; i < 4; ++i) in_row[i] = in_column[i] = 0;
      FOR_EACH_FREQUENCY {
        if (u + v == 0) continue;
        energy[v][u] = mean[v][u] * mean[v][u];
        in_row[v] += energy[v][u];
        in_column[u] += energy[v][u];
        if (k == 0) brightness_energy[v][u] = energy[v][u];
      }
      const float of_noisy = own_constants[OF_NOISY + (k > 0)];
      const float of_neighbours = own_constants[OF_NEIGHBOURS + (k > 0)];
      const float of_brightness = own_constants[OF_BRIGHTNESS];
      const float trust = own_constants[TRUST + (k > 0)];
      UNROLL for (int i = 0; i < 4; ++i) in_row[i] = of_neighbours * in_row[i] + 16e-6f;

      // `noisy` becomes the noise. A block that keeps few frequencies counts for more.
      Real kept = 16;
      FOR_EACH_FREQUENCY {
        if (u + v == 0) continue;
        const Real variance = noise_scale * own_constants[VARIANCES + 9 * k + pair_of(u, v)];
        Real all = energy[v][u] + in_row[v] + variance + of_neighbours * in_column[u] + of_noisy * noisy[v][u] * noisy[v][u];
        if (k > 0) all += of_brightness * brightness_energy[v][u];
        const Real share = variance * reciprocal(all);
        kept -= share;
        noisy[v][u] = share * (noisy[v][u] - trust * mean[v][u]);
      }
      noisy[0][0] = 0;
      UNROLL for (int u = 0; u < 4; ++u) transform_back(DOWN(noisy, u));
      const Real middle = reciprocal(kept), outer = middle * edge;

      Real finished[5];
      UNROLL for (int u = 0; u < 4; ++u) {
        finished[u] = noise_rows[k][0][u] + outer * noisy[0][u];
        noise_rows[k][0][u] = noise_rows[k][1][u] + middle * noisy[1][u];
        noise_rows[k][1][u] = noise_rows[k][2][u] + middle * noisy[2][u];
        noise_rows[k][2][u] = outer * noisy[3][u];
      }
      finished[4] = weight_rows[k][0] + outer;
      weight_rows[k][0] = weight_rows[k][1] + middle;
      weight_rows[k][1] = weight_rows[k][2] + middle;
      weight_rows[k][2] = outer;

      transform_back(ALONG(finished));
      publish(finished, 5, exchange);
      const Real noise = edge * (finished[0] + peer(finished, 3, -3, exchange)) +
                         peer(finished, 1, -1, exchange) + peer(finished, 2, -2, exchange);
      const Real weight = edge * (finished[4] + peer(finished, 4, -3, exchange)) +
                          peer(finished, 4, -1, exchange) + peer(finished, 4, -2, exchange);
      const Real result = AT(float, lifted + own) - noise * reciprocal(16 * weight);
      if (y >= top) store_columns(denoised + own, result, 3, TEAM);
    }
  }
}
