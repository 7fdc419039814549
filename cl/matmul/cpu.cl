// For CPU devices: one work-item fills the core's vector registers with a tile of the product, and streams
// two packed panels past it. There is no local memory and no barrier, which a CPU could only imitate. The
// items of a group run in turn on one core, down a column of tiles, so their panel of b stays in its cache.
//
// A vector has LANES floats.
#include "matmul/pack.cl"

#if LANES == 16
typedef float16 Vector;
#else
typedef float8 Vector;
#endif
#define VECTORS (TILE_WIDTH / LANES)

kernel void multiply(global const float* restrict a_panels, global const Vector* restrict b_panels,
                     global float* restrict product, int n, int depth) {
  const int2 tile = tile_place(1);
  const int2 corner = tile * (int2)(TILE_WIDTH, TILE_HEIGHT);
  if (corner.y >= n) return;
  global const float* a = a_panels + (size_t)tile.y * depth * TILE_HEIGHT;
  global const Vector* b = b_panels + (size_t)tile.x * depth * VECTORS;

  Vector sums[TILE_HEIGHT * VECTORS];
  UNROLL for (int i = 0; i < TILE_HEIGHT * VECTORS; ++i) sums[i] = 0.0f;
  for (int k = 0; k < depth; ++k, a += TILE_HEIGHT, b += VECTORS) {
    UNROLL for (int i = 0; i < TILE_HEIGHT * VECTORS; ++i) sums[i] += a[i / VECTORS] * b[i % VECTORS];
  }

  // The edges need an index that varies, which would keep `sums` out of registers.
  union {
    Vector vectors[TILE_HEIGHT * VECTORS];
    float entries[TILE_HEIGHT][TILE_WIDTH];
  } done;
  UNROLL for (int i = 0; i < TILE_HEIGHT * VECTORS; ++i) done.vectors[i] = sums[i];
  const int2 size = min(n - corner, (int2)(TILE_WIDTH, TILE_HEIGHT));
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) product[(corner.y + y) * n + corner.x + x] = done.entries[y][x];
  }
}
