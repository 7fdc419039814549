// A pixel is the sum of WAVES plane waves, each put through a long chain of the operation under test. The chains
// are independent, so they hide each other's latency, and they forget nothing, so every operation shows in the sum.
// `Real` is a float or a vector of them.
#include "alu/maths.cl"

#if OPERATION == 0
#define MULTIPLY_ADD fma
#elif OPERATION == 1
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))
#elif OPERATION == 2
#define MULTIPLY_ADD mad
#elif OPERATION == 3
#define SINE sin
#elif OPERATION == 4
#define SINE half_sin
#elif OPERATION == 5
#define SINE native_sin
#endif

#define INLINE static inline __attribute__((always_inline))
#define FOR_EACH_WAVE _Pragma("unroll") for (int wave = 0; wave < WAVES; ++wave)

// How far through its period a wave is, from 0 to 1. All terms are multiples of 2^-16, so this is exact.
INLINE Real turn_of(float4 wave, Real x, float y, float cycle) {
  const Real turns = wave.x * x + (wave.y * y + (wave.z + cycle));
  return turns - floor(turns);
}

INLINE Real sum_of_waves(constant float4* waves, Real x, float y, float cycle, int rounds, float scale) {
  Real sum = 0.0f;
#if defined(MULTIPLY_ADD)
  // Each wave's height is a point on an axis, which pairs of shears turn about the origin. All share one angle,
  // `scale`, since an NVIDIA GPU reads only two registers a cycle, and a third operand would have to wait.
  Real height[WAVES], depth[WAVES];
  FOR_EACH_WAVE {
    const Real crest = fabs(2.0f * turn_of(waves[wave], x, y, cycle) - 1.0f);
    height[wave] = crest * crest * (9.0f - 6.0f * crest) - 1.5f;
    depth[wave] = 0.0f;
  }
#pragma unroll 1
  for (int left = rounds; left > 0; --left) {
#pragma unroll
    for (int step = 0; step < STEPS; ++step) {
      FOR_EACH_WAVE depth[wave] = MULTIPLY_ADD(height[wave], scale, depth[wave]);
      FOR_EACH_WAVE height[wave] = MULTIPLY_ADD(-depth[wave], scale, height[wave]);
    }
  }
  FOR_EACH_WAVE sum += height[wave];
#elif defined(SINE)
  // The mean sine of angles that differ too little to blur the wave. They are exact, and stay within ±pi.
  Real angle[WAVES], total[WAVES];
  FOR_EACH_WAVE {
    angle[wave] = (turn_of(waves[wave], x, y, cycle) - 0.5f) * 6.28125f;
    total[wave] = 0.0f;
  }
  for (int left = rounds; left > 0; --left) {
    FOR_EACH_WAVE {
      total[wave] += SINE(angle[wave]);
      angle[wave] += 0x1p-19f;
    }
  }
  FOR_EACH_WAVE sum += total[wave];
  sum *= scale;
#else
  // With no rounds, little is left to time but the indexing.
  sum = 4.0f * (turn_of(waves[1], x, y, cycle) - turn_of(waves[WAVES - 1], x, y, cycle));
#endif
  return sum;
}
