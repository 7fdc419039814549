// Each work-item walks a patch along z with its sums in registers (see patch.cl), and reads each row of the
// patch in one 16-byte load. That turns the naive kernel's 27 loads a voxel into about one, which leaves
// only the memory to wait for.
//
// LANES is a power of two that divides the width, and LOOKAHEAD is how many planes early memory is
// requested. Dimension 0 counts the patches of a plane, row by row.
#include "volume/patch.cl"

#define RUN_BYTES (LANES * (HALF ? 2 : 4))
#if LANES == 8 && !NVIDIA_CAPABILITY
// Through words the lanes would become one 128-bit integer, which Oclgrind lacks.
typedef ushort8 Bits;
#elif RUN_BYTES == 16
typedef uint4 Bits;
#elif RUN_BYTES == 8
typedef uint2 Bits;
#elif RUN_BYTES == 4
typedef uint Bits;
#else
typedef ushort Bits;
#endif

// One row of a patch.
typedef union {
  Bits bits;
  Voxel lane[LANES];
} Run;

INLINE void write_run(global Voxel* to, Bits bits) {
#if NVIDIA_CAPABILITY && RUN_BYTES == 16
  // Marked as a stream, the output leaves the cache to the rows that neighbours will read again.
  __asm__ volatile("st.global.cs.v4.u32 [%0], {%1, %2, %3, %4};"
                   :
                   : "l"(to), "r"(bits.x), "r"(bits.y), "r"(bits.z), "r"(bits.w));
#else
  *(global Bits*)to = bits;
#endif
}

// All of a tile's loads go out before the first is waited for.
INLINE Tile read_tile(global const Voxel* in, int x, int y, int z, int width, int height, int depth) {
  global const Voxel* plane = in + (long)clamp(z, 0, depth - 1) * (width * height);
  Bits runs[ROWS + 2];
  Voxel left[ROWS + 2];
  Voxel right[ROWS + 2];
#pragma unroll
  for (int r = 0; r < ROWS + 2; ++r) {
    global const Voxel* row = plane + (clamp(y + r - 1, 0, height - 1) * width + x);
    const bool row_counts = counts(y + r - 1, height) && counts(z, depth);
    runs[r] = row_counts ? *(global const Bits*)row : (Bits)0;
    left[r] = row_counts && counts(x - 1, width) ? row[x > 0 ? -1 : 0] : 0;
    right[r] = row_counts && counts(x + LANES, width) ? row[x + LANES < width ? LANES : LANES - 1] : 0;
  }
  Tile tile;
#pragma unroll
  for (int r = 0; r < ROWS + 2; ++r) {
    const Run run = {.bits = runs[r]};
    tile.at[r][0] = decode(left[r]);
#pragma unroll
    for (int i = 0; i < LANES; ++i) tile.at[r][i + 1] = decode(run.lane[i]);
    tile.at[r][LANES + 1] = decode(right[r]);
  }
  return tile;
}

kernel void blur(global const Voxel* restrict in, global Voxel* restrict out, int width, int height,
                 int depth, int long_walks, int long_slices, int short_slices) {
  const uint patch = get_global_id(0);
  const uint runs = WIDTH / LANES;
  const int x = patch % runs * LANES;
  const int y = patch / runs * ROWS;
  if (y >= HEIGHT) return;
  const int area = WIDTH * HEIGHT;
  const Walk walk = choose_walk(long_walks, long_slices, short_slices, depth);

  // Between them, the patches request every part of a plane.
  global const Voxel* share = in + min((int)patch * LANES * ROWS, area - 1);
  for (int i = 0; i < LOOKAHEAD - 1; ++i) request(share, walk.start + i * walk.step, area, depth);

  // The first two rounds only fill these.
  Sums behind = {{{0}}};
  Sums here = {{{0}}};
  int z = walk.start - 2 * walk.step;
#if NVIDIA_CAPABILITY
  // After three rounds the sums are back in their own registers, so none has to move.
#pragma unroll 3
#endif
  for (int done = -2; done < walk.count; ++done, z += walk.step) {
    if (done + LOOKAHEAD < walk.count) request(share, z + (1 + LOOKAHEAD) * walk.step, area, depth);
    const Tile tile = read_tile(in, x, y, z + walk.step, WIDTH, HEIGHT, depth);
    const Sums ahead = plane_sums(&tile);
#pragma unroll
    for (int r = 0; r < ROWS; ++r) {
      Run run;
#pragma unroll
      for (int i = 0; i < LANES; ++i) run.lane[i] = box_mean(behind.at[r][i], here.at[r][i], ahead.at[r][i]);
      if (done >= 0 && (HEIGHT % ROWS == 0 || y + r < HEIGHT)) {
        write_run(out + (long)z * area + ((y + r) * WIDTH + x), run.bits);
      }
    }
    behind = here;
    here = ahead;
  }
}
