// Two passes for one trip through memory. A work-item walks a patch of 4 x ROWS voxels along z, and feeds
// each plane of the first pass straight to the second, in registers. It computes the rows above and below its
// patch itself, and gets the columns on either side from the next work-items of its team of 32.
//
// A team's two outer work-items only serve their neighbours. A work-group is TEAMS teams, in stacks of STACK
// one below the other, which then share rows through the cache. Needs a width that 4 divides.
#include "volume/walk.cl"

#define TEAM 32
#define LOOKAHEAD 3
#define GROUP (TEAM * TEAMS)
// A constant bound lets the compiler unroll these before it inlines them.
#define FOR_ROWS(count) _Pragma("unroll") for (int r = 0; r < ROWS + 4; ++r) if (r < (count))
// After three rounds the sums are back in their own registers, so none has to move.
#define ROUNDS_AT_ONCE (NVIDIA_CAPABILITY ? 3 : 1)

#if HALF
typedef uint2 Run;
#else
typedef float4 Run;
#endif

INLINE float4 decode_run(Run run) {
#if HALF
  return (float4)(decode(run.x), decode(run.x >> 16), decode(run.y), decode(run.y >> 16));
#else
  return run;
#endif
}

INLINE Run encode_run(float4 values) {
#if HALF && NVIDIA_CAPABILITY >= 80
  uint low, high;
  __asm__("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(low) : "f"(values.x), "f"(values.y));
  __asm__("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(high) : "f"(values.z), "f"(values.w));
  return (Run)(low, high);
#elif HALF
  return as_uint2((ushort4)(encode(values.x), encode(values.y), encode(values.z), encode(values.w)));
#else
  return values;
#endif
}

// One plane of a patch. Each pass leaves two rows fewer.
typedef struct {
  float4 row[ROWS + 4];
} Plane;

typedef struct {
  global const Run* in;
  int offset[ROWS + 4];  // Of each row in its plane, in runs.
  int area;              // In runs.
  int y;
  int height;
  int depth;
  bool has_left;
  bool has_right;
  local float2* slots;
} Patch;

// Blurring a mirrored volume keeps it mirrored, so the first pass leaves the second the nearest voxel beyond
// each face.
INLINE int mirror(int place, int size) {
  return clamp(place < 0 ? -1 - place : min(place, 2 * size - 1 - place), 0, size - 1);
}

INLINE void fetch(Run* runs, const Patch* patch, int z) {
  global const Run* plane = patch->in + (long)mirror(z, patch->depth) * patch->area;
  FOR_ROWS(ROWS + 4) runs[r] = plane[patch->offset[r]];
}

// For each row, the last column of the work-item before this one, and the first of the one after.
INLINE void trade_sides(float2* sides, const Plane* plane, int rows, local float2* slots) {
#if NVIDIA_CAPABILITY
  FOR_ROWS(rows) {
    float left, right;
    __asm__ volatile("shfl.sync.up.b32 %0, %1, 1, 0, -1;" : "=f"(left) : "f"(plane->row[r].w));
    __asm__ volatile("shfl.sync.down.b32 %0, %1, 1, 31, -1;" : "=f"(right) : "f"(plane->row[r].x));
    sides[r] = (float2)(left, right);
  }
#else
  const int item = get_local_id(0);
  FOR_ROWS(rows) slots[r * GROUP + item] = plane->row[r].wx;
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_ROWS(rows) {
    sides[r] = (float2)(slots[r * GROUP + max(item - 1, 0)].x, slots[r * GROUP + min(item + 1, GROUP - 1)].y);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

// The 3x3 sums of plane z, over 27, for the patch and `margin` rows above and below it.
INLINE Plane plane_sums(const Run* runs, const Patch* patch, int margin, int z) {
  const int rows = ROWS + 2 * margin;
  Plane plane;
  FOR_ROWS(rows + 2) {
    const bool row_counts = counts(patch->y - margin - 1 + r, patch->height) && counts(z, patch->depth);
    plane.row[r] = row_counts ? decode_run(runs[r]) : (float4)0.0f;
  }
  FOR_ROWS(rows) plane.row[r] = ADD_THREE(plane.row[r], plane.row[r + 1], plane.row[r + 2], r);
  float2 sides[ROWS + 2];
  trade_sides(sides, &plane, rows, patch->slots);
  FOR_ROWS(rows) {
    const float4 own = plane.row[r];
    const float left = patch->has_left ? sides[r].x : ZERO_EDGE ? 0.0f : own.x;
    const float right = patch->has_right ? sides[r].y : ZERO_EDGE ? 0.0f : own.w;
    const float2 pairs = BOX_WEIGHT * (own.even + own.odd);
    plane.row[r] = fma((float4)BOX_WEIGHT, (float4)(left, own.z, own.y, right), pairs.xxyy);
  }
  return plane;
}

typedef struct {
  Plane behind;
  Plane here;
} Pass;

// Gives a pass its next plane, and `means` the slice that this finishes, rounded as memory would hold it.
INLINE void advance(Pass* pass, Plane ahead, Run* means, int rows) {
  FOR_ROWS(rows) {
    means[r] = encode_run((pass->behind.row[r] + ahead.row[r]) + pass->here.row[r]);
    pass->behind.row[r] = pass->here.row[r];
    pass->here.row[r] = ahead.row[r];
  }
}

kernel void blur(global const Run* restrict in, global Run* restrict out, int width, int height, int depth,
                 int long_walks, int long_slices, int short_slices) {
  local float2 slots[NVIDIA_CAPABILITY ? 1 : (ROWS + 2) * GROUP];
  const int runs = WIDTH / 4;
  const int team = (int)get_global_id(0) / TEAM;
  const int member = get_local_id(0) % TEAM;
  // Teams run on from the end of one band of rows to the start of the next, so no width wastes any.
  const int places = runs * ((HEIGHT + STACK * ROWS - 1) / (STACK * ROWS));
  const int place = team / STACK * (TEAM - 2) + member - 1;
  const uint nearest = clamp(place, 0, places - 1);
  const int y = (nearest / runs * STACK + team % STACK) * ROWS;
  const int run = nearest % runs;
  const bool writes = member > 0 && member < TEAM - 1 && place < places && y < HEIGHT;

  Patch patch = {.in = in, .area = runs * HEIGHT, .y = y, .height = HEIGHT, .depth = depth,
                 .has_left = run > 0, .has_right = run < runs - 1, .slots = slots};
  FOR_ROWS(ROWS + 4) patch.offset[r] = mirror(y - 2 + r, HEIGHT) * runs + run;
  // Between them, the patches request every part of a plane.
  global const Voxel* share = (global const Voxel*)(in + (min(y + run % ROWS, HEIGHT - 1) * runs + run));

  const Walk walk = choose_walk(long_walks, long_slices, short_slices, depth);
  const int step = walk.step;
  for (int i = -1; i < LOOKAHEAD - 2; ++i) request(share, walk.start + i * step, 4 * patch.area, depth);
  Run next[ROWS + 4];
  fetch(next, &patch, walk.start - 2 * step);

  // The first four rounds only fill these.
  Pass first = {0};
  Pass second = {0};
#pragma unroll 1
  for (int batch = -4; batch < walk.count; batch += ROUNDS_AT_ONCE) {
#pragma unroll
    for (int round = 0; round < ROUNDS_AT_ONCE; ++round) {
      const int done = batch + round;
      const int z = walk.start + done * step;
      request(share, walk.start + min(done + 2 + LOOKAHEAD, walk.count + 1) * step, 4 * patch.area, depth);
      const Plane ahead = plane_sums(next, &patch, 1, z + 2 * step);
      fetch(next, &patch, z + 3 * step);
      Run between[ROWS + 2];
      advance(&first, ahead, between, ROWS + 2);
      Run means[ROWS];
      advance(&second, plane_sums(between, &patch, 0, z + step), means, ROWS);

      global Run* slice = out + (long)z * patch.area + patch.offset[2];
      const bool is_due = writes && (uint)done < (uint)walk.count;
      FOR_ROWS(ROWS) {
        if (is_due && (HEIGHT % ROWS == 0 || y + r < HEIGHT)) slice[r * runs] = means[r];
      }
    }
  }
}
