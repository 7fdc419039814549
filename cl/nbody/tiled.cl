// A work-group copies TILE bodies to local memory, one for each work-item, and then all read them from there.
// That leaves one global load of every TILE, and an inner loop of fixed length with no bounds to test.
// glsl/nbody/tiled.comp is the same program in GLSL.
#include "nbody/gravity.cl"

kernel __attribute__((reqd_work_group_size(TILE, 1, 1))) void advance(
    global const Body* restrict before, global Body* restrict after, int first, int end, int count, float kick) {
  local float4 tile[TILE];
  const int body = get_global_id(0);
  const int item = get_local_id(0);
  const float3 target = position_of(before, body, count).xyz;

  float3 pull = 0;
  for (int start = first; start < end; start += TILE) {
    tile[item] = position_of(before, start + item, end);
    barrier(CLK_LOCAL_MEM_FENCE);
    float3 part = 0;
    for (int source = 0; source < TILE; ++source) part = add_pull(part, target, tile[source].xyz);
    pull += part;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (body < count) finish_batch(before + body, after + body, pull, first, end, count, kick);
}
