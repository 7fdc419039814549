// Two bodies pull each other equally, so each pair is worked out once and used twice: 15 instructions for two
// pulls, where `tiled` spends 13 on one. A work-group takes one pair of tiles, not a tile against all, so even
// a few thousand bodies fill a large GPU. Every sum has one owner and a fixed order, so nothing is atomic.
//
// The tiles stand in a ring, and each meets those up to half way round. Dimension 0 counts tiles, LANES
// work-items each, and dimension 1 the rows of this launch, one for each distance round the ring. A row has two
// arrays in `sums`, of the pulls from ahead and from behind, to which later launches add.
#include "nbody/gravity.cl"

// As many as run in lockstep on most GPUs, where the barriers then cost next to nothing.
#define LANES 32
#define HELD (TILE / LANES)

INLINE void add_to(global float4* sum, float3 pull, bool is_first) {
  *sum = (float4)(is_first ? pull : pull + sum->xyz, 0);
}

kernel __attribute__((reqd_work_group_size(LANES, 1, 1))) void meet(
    global const Body* restrict before, global float4* restrict sums, int first_distance, int tiles, int count) {
  local float4 guests[LANES];
  local float4 reactions[LANES];
  const int lane = get_local_id(0);
  const int row = get_global_id(1);
  const int distance = first_distance + row;
  const int own_tile = get_global_id(0) / LANES;
  const int own = own_tile * TILE + lane;
  const int other = (own_tile + distance) % tiles * TILE + lane;
  global float4* from_ahead = sums + 2 * row * tiles * TILE;
  global float4* from_behind = from_ahead + tiles * TILE;
  // A tile that meets itself, or the one straight across the ring, sees each pair from both sides anyway.
  const bool is_met_twice = distance == 0 || 2 * distance == tiles;

  // The own tile stays in registers.
  float3 targets[HELD];
  float3 pulls[HELD];
#pragma unroll
  for (int held = 0; held < HELD; ++held) {
    targets[held] = position_of(before, own + held * LANES, count).xyz;
    pulls[held] = 0;
  }

  // The other passes through local memory, LANES guests at a time.
#pragma unroll 1
  for (int guest = other; guest < other + TILE; guest += LANES) {
    guests[lane] = position_of(before, guest, count);
    reactions[lane] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 4
    for (int turn = 0; turn < LANES; ++turn) {
      // In each turn every work-item has a different guest, and may add to its sum.
      const int seat = lane ^ turn;
      const float3 source = guests[seat].xyz;
      float4 reaction = reactions[seat];
#pragma unroll
      for (int held = 0; held < HELD; ++held) {
        const float3 apart = source - targets[held];
        const float3 strength = strength_at(apart);
        pulls[held] = mad(apart, strength, pulls[held]);
        reaction.xyz = mad(-apart, strength, reaction.xyz);
      }
      reactions[seat] = reaction;
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    add_to(from_behind + guest, is_met_twice ? (float3)0 : reactions[lane].xyz, first_distance == 0);
  }

#pragma unroll
  for (int held = 0; held < HELD; ++held) add_to(from_ahead + own + held * LANES, pulls[held], first_distance == 0);
}

// One work-item a body, which adds up its place in each of the arrays.
kernel void advance(global const Body* restrict before, global Body* restrict after, global float4* restrict sums,
                    int arrays, int tiles, int count, float kick) {
  const int body = get_global_id(0);
  if (body >= count) return;
  float3 pull = 0;
#pragma unroll 16
  for (int array = 0; array < arrays; ++array) pull += sums[array * tiles * TILE + body].xyz;
  after[body] = moved(before[body], pull, kick);
  // Or a work-group that the device dropped from a repeated step would hide behind its earlier sums.
  for (int array = 0; array < arrays; ++array) sums[array * tiles * TILE + body] = NAN;
}
