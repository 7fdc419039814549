// The stress load: rounds of sin, cos and sqrt for each vertex. Each round needs the one before it and a new
// angle, and the last is stored and checked, so no compiler can drop or shorten the loop.
#include "deformer/trigonometry.cl"

// A vertex's state is the running value, a 24-bit generator, and a total. The generator steps once a round, so
// it proves how many rounds ran. The value soon forgets an error, but the total adds up the exact bits of every
// round's value, and so never does. Floats hold all of these exactly: the total as its bits above `split`,
// which tell the mean value, and those below. A long loop is several launches, each resuming from the state.
kernel void burn(global float4* states, int side, uint salt, int resume, int rounds, int split) {
  const int column = get_global_id(0);
  const int row = get_global_id(1);
  if (column >= side || row >= side) return;

  const int vertex = row * side + column;
  const float4 state = resume ? states[vertex] : (float4)(1.0f, (float)((vertex + salt) & 0xFFFFFF), 0.0f, 0.0f);
  float value = state.x;
  uint generator = (uint)state.y;
  ulong total = (ulong)(uint)(state.z * 0x1p23f) << split | (uint)state.w;
  for (int trip = 0; trip < rounds; ++trip) {
    generator = (generator * 1664525u + 1013904223u) & 0xFFFFFF;
    const float angle = (float)generator * 0x1p-23f - 1.0f;
    value = SQRT(2.0f + SIN(value + angle) * COS(value - angle));
    // Between 0.5 and 2, where the value lies, its bits rise with it.
    total += as_uint(value) - as_uint(0.5f);
  }
  states[vertex] = (float4)(value, (float)generator, (float)(uint)(total >> split) * 0x1p-23f,
                            (float)((uint)total & ((1u << split) - 1)));
}
