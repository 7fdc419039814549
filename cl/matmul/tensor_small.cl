// The tensor variant in one launch, for products so small that the two launches which prepare tensor.cl's
// operands would take a third of the time. Each warp splits the entries that it is about to multiply.
// The pieces are TF32, which needs no scaling, and so no look at the whole line first.
//
// A group has GROUP work-items, with its warps two across. ALIGNED says that n is a multiple of 4.
#include "matmul/lines.cl"
#include "matmul/units.cl"

#define WARPS (GROUP / WARP)
// The blocks of 16 lines in a tile, and those that one warp multiplies.
#define A_BLOCKS (TILE_HEIGHT / BLOCK)
#define B_BLOCKS (TILE_WIDTH / BLOCK)
#define ROW_BLOCKS (A_BLOCKS / (WARPS / 2))
#define COLUMN_BLOCKS (B_BLOCKS / 2)
// The most blocks that one warp fetches.
#define A_SHARE ((A_BLOCKS + WARPS - 1) / WARPS)
#define B_SHARE ((B_BLOCKS + WARPS - 1) / WARPS)

// A step is 16 values of k, as two fragments. The order of k is free, and so is that of the columns, so a lane
// takes neighbours in memory: four values of k, from two rows or two columns.
INLINE float8 fetch_rows(global const float* a, int n, int row, int k) {
  float4 rows[2];
  UNROLL for (int i = 0; i < 2; ++i, row += 8) {
#if ALIGNED
    rows[i] = row < n && k < n ? *(global const float4*)(a + row * n + k) : 0.0f;
#else
    rows[i] = (float4)(entry(a, false, n, row, k), entry(a, false, n, row, k + 1), entry(a, false, n, row, k + 2),
                       entry(a, false, n, row, k + 3));
#endif
  }
  return ((float8)(rows[0], rows[1])).s04152637;
}

INLINE float8 fetch_columns(global const float* b, int n, int column, int k) {
  float2 pairs[4];
  UNROLL for (int i = 0; i < 4; ++i) {
#if ALIGNED
    pairs[i] = column < n && k < n ? *(global const float2*)(b + (k + i) * n + column) : 0.0f;
#else
    pairs[i] = (float2)(entry(b, true, n, column, k + i), entry(b, true, n, column + 1, k + i));
#endif
  }
  return ((float8)(pairs[0], pairs[1], pairs[2], pairs[3])).s02134657;
}

// Which of the tile's blocks of one factor is a warp's `i`th to fetch.
INLINE int block_to_fetch(int i) { return i * WARPS + get_local_id(0) / WARP; }

INLINE void fetch_step(float8* fetched, global const float* a, global const float* b, int n, int2 corner, int k) {
  const int quad = get_local_id(0) % WARP / 4;
  k += get_local_id(0) % 4 * 4;
  UNROLL for (int i = 0; i < A_SHARE; ++i) {
    if (block_to_fetch(i) < A_BLOCKS) fetched[i] = fetch_rows(a, n, corner.y + block_to_fetch(i) * BLOCK + quad, k);
  }
  UNROLL for (int i = 0; i < B_SHARE; ++i) {
    if (block_to_fetch(i) < B_BLOCKS)
      fetched[A_SHARE + i] = fetch_columns(b, n, corner.x + block_to_fetch(i) * BLOCK + 2 * quad, k);
  }
}

INLINE void keep_step(local uint4* slot, const float8* fetched) {
  UNROLL for (int i = 0; i < A_SHARE + B_SHARE; ++i) {
    const int block = i < A_SHARE ? block_to_fetch(i) : A_BLOCKS + block_to_fetch(i - A_SHARE);
    if (block >= (i < A_SHARE ? A_BLOCKS : A_BLOCKS + B_BLOCKS)) continue;
    local uint4* lane = slot + block * BLOCK_SIZE + get_local_id(0) % WARP;
    lane[0] = as_uint4(fetched[i].lo);
    lane[WARP] = as_uint4(fetched[i].hi);
  }
}

// A step of one block.
typedef struct {
  Fragment leading[2];
  Fragment trailing[2];
} Pieces;

INLINE void load_pieces(Pieces* pieces, local const uint4* block) {
  UNROLL_ON_UNITS for (int i = 0; i < 2; ++i) {
    pieces->leading[i] = load_fragment(block + i * WARP);
    pieces->trailing[i] = take_rest(&pieces->leading[i]);
  }
}

// The small products go first, while there is nothing large to be cut against.
INLINE float4 multiply_pieces(const Pieces* a, const Pieces* b, int eight) {
  float4 sum = 0.0f;
  UNROLL_ON_UNITS for (int i = 0; i < 2; ++i) {
    sum = multiply_add(true, a->trailing[i], b->leading[i], eight, sum);
    sum = multiply_add(true, a->leading[i], b->trailing[i], eight, sum);
  }
  UNROLL_ON_UNITS for (int i = 0; i < 2; ++i) sum = multiply_add(true, a->leading[i], b->leading[i], eight, sum);
  return sum;
}

INLINE void store_four(float4 four, global float* product, int n, int row, int column) {
  if (row >= n || column >= n) return;
  global float* place = product + row * n + column;
#if ALIGNED
  *(global float4*)place = four;
#else
  const float numbers[4] = {four.x, four.y, four.z, four.w};
  UNROLL for (int i = 0; i < 4; ++i) {
    if (column + i < n) place[i] = numbers[i];
  }
#endif
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void multiply(global const float* restrict a,
                                                                        global const float* restrict b,
                                                                        global float* restrict product, int n) {
  local uint4 slots[2][(A_BLOCKS + B_BLOCKS) * BLOCK_SIZE];
  const int2 corner = tile_place(GROUP) * (int2)(TILE_WIDTH, TILE_HEIGHT);
  if (corner.y >= n) return;
  const int item = get_local_id(0);
  const int2 warp = (int2)(item / WARP % 2 * COLUMN_BLOCKS, item / WARP / 2 * ROW_BLOCKS);

  float4 sums[ROW_BLOCKS][2 * COLUMN_BLOCKS];
  UNROLL_ON_UNITS for (int i = 0; i < ROW_BLOCKS; ++i) {
    UNROLL_ON_UNITS for (int j = 0; j < 2 * COLUMN_BLOCKS; ++j) sums[i][j] = 0.0f;
  }
  // While one step is multiplied, the next is on its way into registers.
  float8 fetched[A_SHARE + B_SHARE];
  fetch_step(fetched, a, b, n, corner, 0);
  NO_UNROLL for (int k = 0; k < n; k += BLOCK) {
    local uint4* slot = slots[k / BLOCK % 2];
    keep_step(slot, fetched);
    fetch_step(fetched, a, b, n, corner, k + BLOCK);
    barrier(CLK_LOCAL_MEM_FENCE);
    Pieces columns[COLUMN_BLOCKS];
    UNROLL_ON_UNITS for (int j = 0; j < COLUMN_BLOCKS; ++j) {
      load_pieces(&columns[j], slot + (A_BLOCKS + warp.x + j) * BLOCK_SIZE);
    }
    UNROLL_ON_UNITS for (int i = 0; i < ROW_BLOCKS; ++i) {
      Pieces rows;
      load_pieces(&rows, slot + (warp.y + i) * BLOCK_SIZE);
      UNROLL_ON_UNITS for (int j = 0; j < 2 * COLUMN_BLOCKS; ++j) {
        sums[i][j] += multiply_pieces(&rows, &columns[j / 2], j % 2);
      }
    }
  }

  // The first eight of a block's columns are its even ones.
  UNROLL_ON_UNITS for (int i = 0; i < ROW_BLOCKS; ++i) {
    UNROLL_ON_UNITS for (int j = 0; j < COLUMN_BLOCKS; ++j) {
      const float8 both = (float8)(sums[i][2 * j], sums[i][2 * j + 1]);
      const int row = corner.y + (warp.y + i) * BLOCK + item % WARP / 4;
      const int column = corner.x + (warp.x + j) * BLOCK + item % 4 * 4;
      store_four(both.s0415, product, n, row, column);
      store_four(both.s2637, product, n, row + 8, column);
    }
  }
}
