// The camera denoiser's kernels are written for a team of TEAM neighbouring columns, which walk down the picture
// together and pass numbers sideways. On a GPU each column is a work-item, and a work-group has 32. On a CPU one
// work-item is the whole team, with a column in each of the 16 lanes of its vectors.
//
// Macros: LANES is 1 or 16. A kernel defines TEAM, and how many numbers a column may PUBLISH at once.
#include "common/inline.cl"
#include "common/lanes.cl"

typedef WITH_LANES(int) Whole;
#define as_real WITH_LANES(as_float)
#define to_real WITH_LANES(convert_float)
#define to_whole WITH_LANES(convert_int)

// A column calls publish() on some numbers, and then peer() gives what the column `by` places to its right has in
// one of them. Beyond the team's ends that is arbitrary. Every column of a work-group must make the same calls.
#if LANES > 1

#undef TEAM
#define TEAM LANES
#define TEAM_KERNEL __kernel __attribute__((reqd_work_group_size(1, 1, 1))) void
#define LANE_NUMBERS ((int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
#define COLUMN 0
#define TEAM_BARRIER()

INLINE void publish(const Real* numbers, int count, __local float* exchange) {}
INLINE Real peer(const Real* numbers, int which, int by, __local float* exchange) {
  return shuffle(numbers[which], as_uint16(LANE_NUMBERS + by));
}
INLINE float team_sum(Real numbers, __local float* exchange) {
  const float8 eight = numbers.lo + numbers.hi;
  const float4 four = eight.lo + eight.hi;
  return (four.x + four.z) + (four.y + four.w);
}

#else

#define TEAM_KERNEL __kernel __attribute__((reqd_work_group_size(TEAM, 32 / TEAM, 1))) void
#define LANE_NUMBERS 0
#define COLUMN ((int)get_local_id(0))
#define TEAM_BARRIER() barrier(CLK_LOCAL_MEM_FENCE)

#if NVIDIA_CAPABILITY >= 70
INLINE void publish(const Real* numbers, int count, __local float* exchange) {}
INLINE Real peer(const Real* numbers, int which, int by, __local float* exchange) {
  float result;
  const int lane = get_local_id(1) * TEAM + (COLUMN + by & TEAM - 1);
  __asm__ volatile("shfl.sync.idx.b32 %0, %1, %2, 31, -1;" : "=f"(result) : "f"(numbers[which]), "r"(lane));
  return result;
}
INLINE float team_sum(Real number, __local float* exchange) {
  UNROLL for (int by = TEAM / 2; by > 0; by /= 2) number += peer(&number, 0, by, exchange);
  return number;
}
#else
INLINE void publish(const Real* numbers, int count, __local float* exchange) {
  TEAM_BARRIER();
  UNROLL for (int i = 0; i < count; ++i) exchange[32 * i + get_local_id(1) * TEAM + COLUMN] = numbers[i];
  TEAM_BARRIER();
}
INLINE Real peer(const Real* numbers, int which, int by, __local float* exchange) {
  return exchange[32 * which + get_local_id(1) * TEAM + (COLUMN + by & TEAM - 1)];
}
INLINE float team_sum(Real number, __local float* exchange) {
  publish(&number, 1, exchange);
  float sum = 0;
  for (int column = 0; column < TEAM; ++column) sum += exchange[get_local_id(1) * TEAM + column];
  return sum;
}
#endif

#endif

// What the `exchange` of the functions above is declared with.
#define EXCHANGE_FOR(count) __local float exchange[32 * (count)]

// The team's place in its row of teams.
INLINE int team_number(void) { return (int)get_global_id(0) / (TEAM / LANES); }

// Each column's sum of `numbers` over the columns within `radius` of it.
INLINE void sum_sideways(Real* numbers, int count, int radius, __local float* exchange) {
  publish(numbers, count, exchange);
  UNROLL for (int i = 0; i < count; ++i) {
    Real sum = numbers[i];
    UNROLL for (int by = 1; by <= radius; ++by) {
      sum += peer(numbers, i, -by, exchange) + peer(numbers, i, by, exchange);
    }
    numbers[i] = sum;
  }
}

// A work-item's numbers at any address. PoCL would assemble vload16's result from smaller loads.
#define DEFINE_UNALIGNED(type) typedef WITH_LANES(type) __attribute__((aligned(sizeof(type)))) Unaligned_##type;
#define AT(type, pointer) (*(__global Unaligned_##type*)(pointer))

// fetch_TYPE gives a work-item's numbers from place `x` of a row, whose ends repeat. put_TYPE stores those that fit.
#define DEFINE_ROW_ACCESS(type)                                                              \
  DEFINE_UNALIGNED(type)                                                                     \
  INLINE WITH_LANES(type) fetch_##type(__global const type* row, int x, int width) {         \
    if (LANES > 1 && x >= 0 && x + LANES <= width) return AT(type, row + x);                 \
    LANES_OF(type) numbers;                                                                  \
    NO_UNROLL FOR_EACH_LANE(LANES) numbers.lane[lane] = row[min(max(x + lane, 0), width - 1)]; \
    return numbers.all;                                                                      \
  }                                                                                          \
  INLINE void put_##type(__global type* row, int x, int width, WITH_LANES(type) all) {       \
    if (x + LANES <= width) {                                                                \
      AT(type, row + x) = all;                                                               \
    } else if (LANES > 1) {                                                                  \
      const LANES_OF(type) numbers = {all};                                                  \
      NO_UNROLL FOR_EACH_LANE(width - x) row[x + lane] = numbers.lane[lane];                 \
    }                                                                                        \
  }
DEFINE_ROW_ACCESS(uchar)
DEFINE_ROW_ACCESS(ushort)
DEFINE_ROW_ACCESS(uint)
DEFINE_ROW_ACCESS(float)

#if LANES > 1
// Like fetch_TYPE, but each lane is two places past the one before.
#define EVERY_OTHER(type, row, x, width) \
  (type##16)(fetch_##type(row, x, width).even, fetch_##type(row, (x) + LANES, width).even)
// Like fetch_TYPE, from a row in which each number stands for 2^shift places.
#define STRETCHED(type, row, x, width, shift)       \
  shuffle(to_real(fetch_##type(row, (x) >> (shift), width)), as_uint16(LANE_NUMBERS + ((x) & (1 << (shift)) - 1) >> (shift)))

// Stores the team's columns from `first` to before `end`, which are at least 8.
INLINE void store_columns(__global float* place, Real numbers, int first, int end) {
  typedef float8 __attribute__((aligned(4))) Eight;
  *(__global Eight*)(place + first) = shuffle(numbers, as_uint8(LANE_NUMBERS.lo + first));
  *(__global Eight*)(place + end - 8) = shuffle(numbers, as_uint8(LANE_NUMBERS.lo + end - 8));
}
#else
#define EVERY_OTHER(type, row, x, width) fetch_##type(row, x, width)
#define STRETCHED(type, row, x, width, shift) to_real(fetch_##type(row, (x) >> (shift), width))

INLINE void store_columns(__global float* place, Real number, int first, int end) {
  if (COLUMN >= first && COLUMN < end) *place = number;
}
#endif

// On a CPU these are one instruction each, where fmin and fmax also look for NaN.
INLINE Real at_most(Real numbers, float most) { return LANES > 1 ? (numbers < most ? numbers : most) : fmin(numbers, most); }
INLINE Real at_least(Real numbers, float least) { return LANES > 1 ? (numbers > least ? numbers : least) : fmax(numbers, least); }

// 2^exponent and 1/number, to a relative 3e-6, for exponents below 60. The power may stop at 2^-60.
#if NVIDIA_CAPABILITY
INLINE Real power_of_two(Real exponent) {
  float power;
  __asm__("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(exponent));
  return power;
}
INLINE Real reciprocal(Real number) {
  float result;
  __asm__("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(number));
  return result;
}
#else
#include "common/power.cl"
INLINE Real power_of_two(Real exponent) { return LANES > 1 ? quick_exp2(exponent) : exp2(exponent); }
INLINE Real reciprocal(Real number) { return 1 / number; }
#endif
