// Makes the tensor kernel's operands. Each entry becomes a leading and a trailing piece of 11 bits, in the
// order of the lanes that will hold them: [panel][step][block of 16 lines][piece][lane].
//
// The pieces are halves if every line, scaled by a power of two, fits a half's range. Otherwise the factors
// are "wide", and the pieces are TF32, which has a float's range but takes twice the steps.
#include "matmul/lines.cl"
#include "matmul/units.cl"

// A line's largest exponent is scaled to this, one below a half's largest, so that rounding cannot overflow.
#define TOP_EXPONENT 14
// Scaled so, an entry loses at most 2^-25 to underflow. A sum of magnitudes is at least n times the product
// of the two lines' geometric means. If each mean is within this many bits of the top, under 2^-25 of it is
// lost.
#define MOST_SPREAD 6
// Beyond this, the product of two scales might not be a float.
#define MOST_EXPONENT 40

INLINE int steps_of(bool is_wide, int n) { return (n + BLOCK - 1) / BLOCK * (is_wide ? 2 : 1); }

// `exponents` holds the largest of each row of a, and then of each column of b.
INLINE float scale_of(global const int* exponents, bool of_b, int n, int line, int power) {
  return as_float((127 + power * (exponents[(of_b ? n : 0) + min(line, n - 1)] - TOP_EXPONENT)) << 23);
}

// Finds each line's largest exponent, and whether any line is wide. A group takes 16 lines, with 16 work-items
// on each. `is_wide` starts as 0, and may stay set from an earlier step, since wide pieces suit any factors.
kernel __attribute__((reqd_work_group_size(BLOCK, BLOCK, 1))) void find_exponents(
    global const float* restrict a, global const float* restrict b, global int* restrict exponents,
    global int* restrict is_wide, int n) {
  local int2 parts[BLOCK][BLOCK + 1];
  const bool of_b = get_global_id(1) >= BLOCK;
  // Neighbours in the group read neighbours in memory. PoCL 7 cannot link a choice between two get_local_id.
  const int2 item = (int2)(get_local_id(0), get_local_id(1));
  const int place = of_b ? item.x : item.y;
  const int part = of_b ? item.y : item.x;
  const int line = get_global_id(0) / BLOCK * BLOCK + place;

  int largest = 0;
  int sum = 0;
  for (int first = part; first < n; first += BLOCK * BLOCK) {
    UNROLL for (int i = 0; i < BLOCK; ++i) {
      const int biased = as_uint(entry(of_b ? b : a, of_b, n, line, first + i * BLOCK)) >> 23 & 0xFF;
      largest = max(largest, biased);
      sum += biased;
    }
  }
  parts[place][part] = (int2)(largest, sum);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (part != 0 || line >= n) return;

  for (int other = 1; other < BLOCK; ++other) {
    largest = max(largest, parts[place][other].x);
    sum += parts[place][other].y;
  }
  exponents[(of_b ? n : 0) + line] = largest - 127;
  if (sum < (largest - MOST_SPREAD) * n || abs(largest - 127) > MOST_EXPONENT) atomic_or(is_wide, 1);
}

INLINE float4 nearest_tf32(float4 numbers) { return as_float4(NEAREST_TF32(as_uint4(numbers))); }

// Returns what the rounding left out, which is exact.
INLINE float take_half(float number, uint* bits) {
  ushort rounded;
  vstore_half_rte(number, 0, (half*)&rounded);
  *bits = rounded;
  return number - vload_half(0, (const half*)&rounded);
}

// The leading word and the trailing word of two numbers.
INLINE uint2 split_pair(float first, float second) {
  uint bits[4];
  take_half(take_half(first, &bits[0]), &bits[1]);
  take_half(take_half(second, &bits[2]), &bits[3]);
  return (uint2)(bits[0] | bits[2] << 16, bits[1] | bits[3] << 16);
}

// A work-item is a lane of one block, for 16 values of k. Their order is free, since both factors share it.
INLINE void split_factor(global const float* factor, bool of_b, global uint4* panels,
                         global const int* exponents, bool is_wide, int n) {
  const int lane = get_global_id(0) % WARP;
  const int sixteen = of_b ? get_global_id(1) : get_global_id(0) / WARP;
  const int block = of_b ? get_global_id(0) / WARP : get_global_id(1);
  if (sixteen * BLOCK >= n || block * BLOCK >= padded_lines(of_b, n)) return;

  // The lane's four words, in the order of units.cl, at the first eight values of k and at the second.
  float early[4], late[4], scales[4];
  UNROLL for (int i = 0; i < 4; ++i) {
    const int line = block * BLOCK + lane / 4 + 8 * (of_b ? i / 2 : i % 2);
    const int k = sixteen * BLOCK + lane % 4 + 4 * (of_b ? i % 2 : i / 2);
    early[i] = entry(factor, of_b, n, line, k);
    late[i] = entry(factor, of_b, n, line, k + 8);
    scales[i] = scale_of(exponents, of_b, n, line, -1);
  }

  const int blocks = panel_lines(of_b) / BLOCK;
  const size_t step = (size_t)(block / blocks) * steps_of(is_wide, n) + steps_of(is_wide, sixteen * BLOCK);
  global uint4* pieces = panels + (step * blocks + block % blocks) * BLOCK_SIZE + lane;
  if (is_wide) {
    UNROLL for (int i = 0; i < 2; ++i, pieces += blocks * BLOCK_SIZE) {
      const float* words = i == 0 ? early : late;
      const float4 whole = (float4)(words[0], words[1], words[2], words[3]);
      pieces[0] = as_uint4(nearest_tf32(whole));
      pieces[WARP] = as_uint4(nearest_tf32(whole - nearest_tf32(whole)));
    }
  } else {
    uint2 words[4];
    UNROLL for (int i = 0; i < 4; ++i) words[i] = split_pair(early[i] * scales[i], late[i] * scales[i]);
    pieces[0] = (uint4)(words[0].x, words[1].x, words[2].x, words[3].x);
    pieces[WARP] = (uint4)(words[0].y, words[1].y, words[2].y, words[3].y);
  }
}

kernel void split(global const float* restrict a, global const float* restrict b,
                  global uint4* restrict a_panels, global uint4* restrict b_panels,
                  global const int* restrict exponents, global const int* restrict is_wide, int n) {
  if (get_global_id(2) == 0) {
    split_factor(a, false, a_panels, exponents, *is_wide, n);
  } else {
    split_factor(b, true, b_panels, exponents, *is_wide, n);
  }
}
