// Sums whose results tell how a driver computes. Every operand comes from memory and is used once, so the compiler
// can neither work a result out itself nor share one between two spellings.
#include "alu/maths.cl"

kernel void probe_arithmetic(global const float* in, global float* out) {
  out[0] = in[0] * in[1] + in[2];
  out[1] = mad(in[3], in[4], in[5]);
  out[2] = fma(in[6], in[7], in[8]);
  out[3] = in[9] * in[10];
  out[4] = in[11] * in[12];
}

kernel void probe_sines(global const float* angles, global float* out) {
  const int first = 3 * get_global_id(0);
  out[first] = sin(angles[first]);
  out[first + 1] = half_sin(angles[first + 1]);
  out[first + 2] = native_sin(angles[first + 2]);
}
