// The stress load: rounds of sin, cos and sqrt for each vertex. Each round needs the one before it and a new
// angle, and the last is stored and checked, so no compiler can drop or shorten the loop.
#include "common/lanes.cl"
#include "deformer/trigonometry.cl"

// A vertex's state is the running value, a 24-bit generator, and a total. The generator steps once a round, so
// it proves how many rounds ran. The value soon forgets an error, but the total adds up the exact bits of every
// round's value, and so never does. Floats hold all of these exactly: the total as its bits above `split`,
// which tell the mean value, and those below. A long loop is several launches, each resuming from the state.
kernel void burn(global float4* states, int side, uint salt, int resume, int rounds, int split) {
  const int column = get_global_id(0) * LANES;
  const int row = get_global_id(1);
  if (column >= side || row >= side) return;

  const int first = row * side + column;
  LANES_OF(float) value = {1.0f};
  LANES_OF(uint) generator = {0};
  LANES_OF(ulong) total = {0};
  FOR_EACH_LANE(side - column) {
    const int vertex = first + lane;
    const float4 state = resume ? states[vertex] : (float4)(1.0f, (float)((vertex + salt) & 0xFFFFFF), 0.0f, 0.0f);
    value.lane[lane] = state.x;
    generator.lane[lane] = (uint)state.y;
    total.lane[lane] = (ulong)(uint)(state.z * 0x1p23f) << split | (uint)state.w;
  }
  for (int trip = 0; trip < rounds; ++trip) {
    generator.all = (generator.all * 1664525u + 1013904223u) & 0xFFFFFFu;
    const Real angle = WITH_LANES(convert_float)(generator.all) * 0x1p-23f - 1.0f;
    value.all = SQRT(2.0f + SIN(value.all + angle) * COS(value.all - angle));
    // Between 0.5 and 2, where the value lies, its bits rise with it.
    total.all += WITH_LANES(convert_ulong)(WITH_LANES(as_uint)(value.all) - as_uint(0.5f));
  }
  FOR_EACH_LANE(side - column) {
    const ulong sum = total.lane[lane];
    states[first + lane] = (float4)(value.lane[lane], (float)generator.lane[lane], (float)(uint)(sum >> split) * 0x1p-23f,
                                    (float)((uint)sum & ((1u << split) - 1)));
  }
}
