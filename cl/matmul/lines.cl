// What the packed variants share. Entry (row, column) of the product pairs a row of a with a column of b.
// Both are called lines here, and k runs along them. A tile of the product, TILE_WIDTH by TILE_HEIGHT, needs
// one panel of lines from each factor.
#include "common/inline.cl"

// The lines that a warp of the tensor kernels takes together, and the uint4 in one step of them.
#define BLOCK 16
#define BLOCK_SIZE (2 * WARP)

INLINE int panel_lines(bool of_b) { return of_b ? TILE_WIDTH : TILE_HEIGHT; }

// With the padding that makes whole panels.
INLINE int padded_lines(bool of_b, int n) {
  return (n + panel_lines(of_b) - 1) / panel_lines(of_b) * panel_lines(of_b);
}

// Zeros lie beyond the matrix, so that the loops that multiply need no bounds.
INLINE float entry(global const float* factor, bool of_b, int n, int line, int k) {
  return line < n && k < n ? factor[of_b ? k * n + line : line * n + k] : 0.0f;
}

// The column and row of the tile of a group of this many work-items. Tiles go out in bands of BAND rows, down
// before across, so that those that run together share panels in the cache. The last band may overhang.
INLINE int2 tile_place(int group) {
  return (int2)((int)get_global_id(1), (int)get_global_id(2) * BAND + (int)get_global_id(0) / group);
}
