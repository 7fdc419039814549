// The statistics from which the noise is estimated. Up to MOST_CELLS cells of 16x16 pixels are measured and ranked
// by their detail. The summary holds their mean features in four ranges of rank, from the flattest to the busiest.
// Ranks and ranges have soft edges, so that the estimate never jumps from one frame or driver to the next.
//
// Macros: MOST_CELLS and FEATURES, besides those of camera/samples.cl.
#define TEAM 16
#include "camera/samples.cl"

#define BANDS 6
// A table of cells has a row for each feature, and then these.
#define WEIGHTS FEATURES
#define DETAILS (FEATURES + 1)
#define SHARES (FEATURES + 2)

// The largest u^2 + v^2 of each band of frequencies, and how many frequencies it has.
__constant int kBandEnds[BANDS + 1] = {0, 6, 16, 40, 90, 200, 450};
__constant float kBandSizes[BANDS] = {7, 9, 22, 44, 90, 83};

INLINE int start_of_cell(int cell, int count, int length) { return (2 * cell + 1) * max(length / 16, 1) / (2 * count) * 16; }

INLINE float from_0_to_1(float number) { return fmin(fmax(number, 0.0f), 1.0f); }

// `cosines` holds the orthonormal transform, as 16 frequencies for each place. Cells past the last get no weight.
TEAM_KERNEL measure_cells(__global const SAMPLE* restrict frame, __global const float* restrict cosines,
                          __global float* restrict table, int across, int down, PICTURE_PARAMETERS) {
  EXCHANGE_FOR(1);
  __local float all_columns[2][16 * 16];
  __local float* columns = all_columns[get_local_id(1)];
  const Picture picture = PICTURE;
  const int cell = get_global_id(1);
  const int left = start_of_cell(cell % across, across, picture.planes[0].width);
  const int top = start_of_cell(cell / across % down, down, picture.planes[0].height);
  Real pixels[16][3], of_place[16];
  UNROLL for (int i = 0; i < 16; ++i) {
    samples_at(frame, picture, left + COLUMN, top + i, pixels[i]);
    to_channels(pixels[i], to_levels);
    of_place[i] = AT(float, cosines + 16 * i + COLUMN);
  }

  const Whole u = COLUMN + LANE_NUMBERS;
  float features[FEATURES], coarse_energy = 0, brightness = 0;
  UNROLL for (int k = 0; k < 3; ++k) {
    // Without the mean, the rounding errors of a bright, plain cell stay small.
    Real sum = 0;
    UNROLL for (int i = 0; i < 16; ++i) sum += pixels[i][k];
    const float mean = team_sum(sum, exchange) * (1.0f / 256);
    if (k == 0) brightness = mean * (1.0f / 255);
    UNROLL for (int i = 0; i < 16; ++i) pixels[i][k] -= mean;

    TEAM_BARRIER();
    for (int v = 0; v < 16; ++v) {
      Real down_column = 0;
      UNROLL for (int i = 0; i < 16; ++i) down_column += cosines[16 * i + v] * pixels[i][k];
      *(__local Unaligned_float*)(columns + 16 * v + COLUMN) = down_column;
    }
    TEAM_BARRIER();
    Real energies[BANDS] = {0}, magnitudes[2] = {0};
    for (int v = 0; v < 16; ++v) {
      Real amplitude = 0;
      UNROLL for (int i = 0; i < 16; ++i) amplitude += columns[16 * v + i] * of_place[i];
      const Whole radius = u * u + v * v;
      UNROLL for (int band = 0; band < BANDS; ++band) {
        const Real inside = radius > kBandEnds[band] && radius <= kBandEnds[band + 1] ? amplitude : 0;
        energies[band] += inside * inside;
        if (k == 0 && band / 2 == 1) magnitudes[band % 2] += inside < 0 ? -inside : inside;
      }
    }
    UNROLL for (int band = 0; band < BANDS; ++band) {
      const float energy = team_sum(energies[band], exchange) / kBandSizes[band];
      features[BANDS * k + band] = log2(energy + 0.02f);
      if (k == 0 && band < 3) coarse_energy += energy;
      if (k == 0 && band / 2 == 1) {
        // Edges put their energy into a few frequencies, and noise into all.
        const float magnitude = team_sum(magnitudes[band % 2], exchange) / kBandSizes[band];
        features[3 * BANDS + band % 2] = 4 * (features[band] - log2(magnitude * magnitude + 0.02f));
      }
    }
  }
  features[FEATURES - 1] = 8 * from_0_to_1(brightness);

  if (COLUMN > 0) return;
  UNROLL for (int i = 0; i < FEATURES; ++i) table[i * MOST_CELLS + cell] = features[i];
  // Clipped and perfectly plain cells say next to nothing of the noise.
  const float unclipped = fmax(from_0_to_1(fmin(brightness - 0.01f, 0.98f - brightness) * 25), 0.02f);
  table[WEIGHTS * MOST_CELLS + cell] = cell < across * down ? unclipped * from_0_to_1(4 * coarse_energy) + 0.001f : 0;
  float detail = 0;
  UNROLL for (int band = 0; band < 5; ++band) detail += features[band] * (1.0f / 5);
  UNROLL for (int band = 0; band < 3; ++band) detail += (features[BANDS + band] + features[2 * BANDS + band]) * (1.0f / 24);
  table[DETAILS * MOST_CELLS + cell] = detail;
}

__constant float kRankEnds[5] = {0, 0.06f, 0.2f, 0.5f, 1};

// Gives each cell its share in each range of rank. `cells` is a multiple of 16.
TEAM_KERNEL rank_cells(__global float* table, int cells) {
  EXCHANGE_FOR(1);
  const int cell = get_global_id(1);
  const float detail = table[DETAILS * MOST_CELLS + cell];
  Real flatter = 0, all = 0;
  for (int start = 0; start < cells; start += TEAM) {
    const Real weights = AT(float, table + WEIGHTS * MOST_CELLS + start + COLUMN);
    const Real lead = detail - AT(float, table + DETAILS * MOST_CELLS + start + COLUMN);
    flatter += weights * at_most(at_least(0.5f + 4 * lead, 0), 1);
    all += weights;
  }
  const float rank = team_sum(flatter, exchange) / team_sum(all, exchange);
  if (COLUMN > 0) return;
  UNROLL for (int range = 0; range < 4; ++range) {
    const float start = kRankEnds[range], end = kRankEnds[range + 1];
    const float distance = (rank - (start + end) / 2) / (end - start);
    const float fading = 1 + 16 * (distance * distance) * (distance * distance);
    table[(SHARES + range) * MOST_CELLS + cell] = table[WEIGHTS * MOST_CELLS + cell] / (fading * fading);
  }
}

TEAM_KERNEL summarise(__global const float* restrict table, __global float* restrict summaries, int cells, int slot) {
  EXCHANGE_FOR(1);
  const int range = get_global_id(1) / FEATURES, feature = get_global_id(1) % FEATURES;
  Real sum = 0, all = 0;
  for (int start = 0; start < cells; start += TEAM) {
    const Real shares = AT(float, table + (SHARES + range) * MOST_CELLS + start + COLUMN);
    sum += shares * AT(float, table + feature * MOST_CELLS + start + COLUMN);
    all += shares;
  }
  const float mean = team_sum(sum, exchange) / team_sum(all, exchange);
  if (COLUMN == 0) summaries[slot * 4 * FEATURES + get_global_id(1)] = mean;
}
