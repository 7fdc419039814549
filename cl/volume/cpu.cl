// For CPU devices: a work-item streams along a row, eight voxels an instruction. It adds the nine rows
// around it into a line in the first-level cache, then adds each column to its two neighbours.
// Long runs along x are what a CPU's prefetcher follows; the tuned kernel's walk along z defeats it.
//
// SEGMENT is the most voxels of a row that one work-item takes.
#include "volume/voxel.cl"

INLINE float8 load8(global const Voxel* voxels) {
#if HALF
  return vload_half8(0, (global const half*)voxels);
#else
  return vload8(0, voxels);
#endif
}

INLINE void store8(float8 values, global Voxel* voxels) {
#if HALF
  vstore_half8_rte(values, 0, (global half*)voxels);
#else
  vstore8(values, 0, voxels);
#endif
}

// PoCL's prefetch() does nothing.
INLINE void request(global const Voxel* voxels, int count) {
#if defined(__x86_64__) || defined(__aarch64__)
  for (int i = 0; i < count; i += 64 / sizeof(Voxel)) __builtin_prefetch(voxels + i);
#else
  prefetch(voxels, count);
#endif
}

// The 3x3 rows around an output row.
typedef struct {
  global const Voxel* start[9];
  bool counts[9];
} Rows;

INLINE float column_sum(const Rows* rows, int x, int width) {
  float sum = 0.0f;
#pragma unroll
  for (int i = 0; i < 9; ++i) {
    if (rows->counts[i] && counts(x, width)) sum += decode(rows->start[i][clamp(x, 0, width - 1)]);
  }
  return sum;
}

INLINE float8 column_sums(const Rows* rows, int x) {
  float8 sums = 0.0f;
#pragma unroll
  for (int i = 0; i < 9; ++i) {
    if (rows->counts[i]) sums += load8(rows->start[i] + x);
  }
  return sums;
}

kernel void blur(global const Voxel* restrict in, global Voxel* restrict out, int width, int height,
                 int depth) {
  const int first = get_global_id(0) * SEGMENT;
  const int y = get_global_id(1);
  const int z = get_global_id(2);
  if (first >= width || y >= height || z >= depth) return;
  const int length = min(SEGMENT, width - first);
  const int whole = length / 8 * 8;

  Rows rows;
#pragma unroll
  for (int i = 0; i < 9; ++i) {
    const int near_y = y + i % 3 - 1;
    const int near_z = z + i / 3 - 1;
    rows.start[i] =
        in + ((size_t)clamp(near_z, 0, depth - 1) * height + clamp(near_y, 0, height - 1)) * width;
    rows.counts[i] = counts(near_y, height) && counts(near_z, depth);
  }

  // Of the nine rows only the last is new to the cache, so that of a later work-item is requested now.
  if (y + 3 < height) request(rows.start[8] + 2 * width + first, length);

  float padded[SEGMENT + 2];
  float* line = padded + 1;
  line[-1] = column_sum(&rows, first - 1, width);
  for (int i = 0; i < whole; i += 8) vstore8(column_sums(&rows, first + i), 0, line + i);
  for (int i = whole; i <= length; ++i) line[i] = column_sum(&rows, first + i, width);

  out += ((size_t)z * height + y) * width + first;
  for (int i = 0; i < whole; i += 8) {
    store8(BOX_WEIGHT * (vload8(0, line + i - 1) + vload8(0, line + i) + vload8(0, line + i + 1)), out + i);
  }
  for (int i = whole; i < length; ++i) out[i] = encode(BOX_WEIGHT * (line[i - 1] + line[i] + line[i + 1]));
}
