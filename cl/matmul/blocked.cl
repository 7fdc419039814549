// A work-item keeps a block of the product in registers. With 16 rows by 8 columns, six loads from local
// memory feed 128 multiply-adds, where the tiled kernel needs two loads for one. The next slab of the panels
// arrives from global memory while this one is multiplied, into a second buffer, so a slab costs one barrier.
//
// A slab is DEPTH values of k. A group has GROUP work-items, 16 across.
#include "matmul/pack.cl"

#define ACROSS 16
#define DOWN (GROUP / ACROSS)
// An item's rows and columns come in fours, which are spread out so that its neighbours' lie beside them.
#define ROWS (TILE_HEIGHT / DOWN)
#define COLUMNS (TILE_WIDTH / ACROSS)
// In float4.
#define A_SLAB (DEPTH * TILE_HEIGHT / 4)
#define B_SLAB (DEPTH * TILE_WIDTH / 4)
#define SLAB (A_SLAB + B_SLAB)
#if A_SLAB % GROUP != 0 || B_SLAB % GROUP != 0
#error "each work-item must carry the same share of a slab"
#endif

INLINE void fetch_share(float4* share, global const float4* a, global const float4* b, int slab) {
  UNROLL for (int i = 0; i < SLAB; i += GROUP) {
    share[i / GROUP] = i < A_SLAB ? a[slab * A_SLAB + i] : b[slab * B_SLAB + i - A_SLAB];
  }
}

INLINE void publish_share(const float4* share, local float4* slab) {
  UNROLL for (int i = 0; i < SLAB; i += GROUP) slab[i] = share[i / GROUP];
}

INLINE void spread_four(float4 four, float* numbers) {
  numbers[0] = four.x;
  numbers[1] = four.y;
  numbers[2] = four.z;
  numbers[3] = four.w;
}

INLINE void add_slab(float sums[ROWS][COLUMNS], local const float4* a, local const float4* b) {
  UNROLL for (int k = 0; k < DEPTH; ++k) {
    float left[ROWS], right[COLUMNS];
    UNROLL for (int i = 0; i < ROWS; i += 4) spread_four(a[(k * TILE_HEIGHT + i * DOWN) / 4], left + i);
    UNROLL for (int j = 0; j < COLUMNS; j += 4) spread_four(b[(k * TILE_WIDTH + j * ACROSS) / 4], right + j);
    // Down one column and up the next, so that each multiply-add shares an operand with the one before.
    UNROLL for (int j = 0; j < COLUMNS; ++j) {
      UNROLL for (int step = 0; step < ROWS; ++step) {
        const int i = j % 2 == 0 ? step : ROWS - 1 - step;
        sums[i][j] += left[i] * right[j];
      }
    }
  }
}

INLINE void store_four(const float* sums, global float* product, int n, int row, int column) {
  if (row >= n || column >= n) return;
  global float* place = product + row * n + column;
  if (n % 4 == 0) {
    // The addition makes a copy. Stored as they are, the sums would be tied to registers whose banks collide.
    *(global float4*)place = (float4)(sums[0], sums[1], sums[2], sums[3]) + 0.0f;
    return;
  }
  UNROLL for (int i = 0; i < 4; ++i) {
    if (column + i < n) place[i] = sums[i];
  }
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void multiply(
    global const float4* a_panels, global const float4* b_panels, global float* product, int n, int depth) {
  local float4 buffers[2][SLAB];
  const int2 tile = tile_place(GROUP);
  if (tile.y * TILE_HEIGHT >= n) return;
  // Four neighbouring items make a 2x2 square. Each load then serves a pair, in half the cycles.
  const int item = get_local_id(0);
  const int x = item / 2 % ACROSS;
  const int y = item / (2 * ACROSS) * 2 + item % 2;
  const int slabs = depth / DEPTH;
  global const float4* a = a_panels + (size_t)tile.y * slabs * A_SLAB + item;
  global const float4* b = b_panels + (size_t)tile.x * slabs * B_SLAB + item;

  float sums[ROWS][COLUMNS];
  UNROLL for (int i = 0; i < ROWS * COLUMNS; ++i) sums[i / COLUMNS][i % COLUMNS] = 0.0f;
  float4 share[SLAB / GROUP];
  fetch_share(share, a, b, 0);
  NO_UNROLL for (int slab = 0; slab < slabs; ++slab) {
    local float4* buffer = buffers[slab % 2];
    publish_share(share, buffer + item);
    // The barrier keeps these loads a whole slab ahead of their use. With `restrict`, they would sink past
    // it.
    fetch_share(share, a, b, min(slab + 1, slabs - 1));
    barrier(CLK_LOCAL_MEM_FENCE);
    add_slab(sums, buffer + y, buffer + A_SLAB + x);
  }

  UNROLL for (int i = 0; i < ROWS; ++i) {
    UNROLL for (int j = 0; j < COLUMNS; j += 4) {
      store_four(&sums[i][j], product, n, tile.y * TILE_HEIGHT + 4 * (i / 4 * DOWN + y) + i % 4,
                 tile.x * TILE_WIDTH + j * ACROSS + 4 * x);
    }
  }
}
