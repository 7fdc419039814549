// Loads the arithmetic units, the matrix units and the memory at once. Every work-item does all three kinds of
// work in one loop, so the power is steady from the start of a launch to its end. The host starts one group of
// GROUP work-items for each compute unit that is to be busy.
//
// A trip asks for VECTORS vectors of memory, computes some rounds while they are on their way, and then checks
// and rewrites them. A round solves one problem for each kind of unit, and compares every word of both answers
// with what the CPU got. The answers are exact, so they must match bit for bit.
#include "matmul/units.cl"
#include "stress/pattern.cl"

// app/stress/mixed_problems.hpp describes the table of problems. A field has 16 words for each of WARP rows.
enum { kStartX, kStartY, kEndX, kEndY, kFirstProduct };
enum { kFactors, kSums = 2, kFieldsPerProduct = 4 };
#define FIELD_SIZE (4 * WARP)
#define TABLE_SIZE ((kFirstProduct + 2 * kFieldsPerProduct) * FIELD_SIZE)

// As MixedLoad::Unit and Fault.
enum { kArithmetic, kMatrix, kMemory };
enum { kNoFault, kBitflip, kNan, kStale, kSkip };

// As MixedLoad::Findings.
typedef struct {
  uint checks, sample, wrong_words, place, word, actual, expected;
} Findings;

typedef union {
  uint16 all;
  uint4 quarters[4];
  uint words[16];
} Words;

// Neighbouring work-items read neighbouring vectors.
INLINE uint16 load_field(local const uint4* field, uint row) {
  return (uint16)(field[row], field[row + WARP], field[row + 2 * WARP], field[row + 3 * WARP]);
}

// --inject sets FAULT, and a bit of FAULTY_UNITS for each kind of unit whose work it damages.
INLINE bool has_fault(int unit, int fault) { return FAULT == fault && (FAULTY_UNITS >> unit & 1) != 0; }
INLINE bool is_left_out(int unit) { return has_fault(unit, kStale) || has_fault(unit, kSkip); }

INLINE void compare(int unit, Findings* own, uint16 result, uint16 answer, uint place) {
  const bool is_first = get_global_id(0) == 0 && own->checks == 0;
  if (has_fault(unit, kBitflip) && is_first) result.s1 ^= 0x40000000u;
  if (has_fault(unit, kNan) && is_first) result.s1 = 0xFFFFFFFFu;
  ++own->checks;
  const uint16 differences = result ^ answer;
  const uint8 eight = differences.lo | differences.hi;
  const uint4 four = eight.lo | eight.hi;
  if ((four.x | four.y | four.z | four.w) == 0) return;
  const Words actual = {result};
  const Words expected = {answer};
  UNROLL for (int word = 0; word < 16; ++word) {
    if (actual.words[word] != expected.words[word] && own->wrong_words++ == 0) {
      own->place = place;
      own->word = word;
      own->actual = actual.words[word];
      own->expected = expected.words[word];
    }
  }
}

// Adds the product of one work-item's share of two factors to its 32 sums.
INLINE void add_product(local const uint4* factors, uint row, float16* low, float16* high) {
#if USES_MATRIX_UNITS
  // 32 rows by 32 columns, over 16 values of k, for the whole warp.
  const Fragment columns[2] = {load_fragment(factors + 2 * WARP), load_fragment(factors + 3 * WARP)};
  UNROLL_ON_UNITS for (int block = 0; block < 2; ++block) {
    const Fragment rows = load_fragment(factors + block * WARP);
    float16* sums = block == 0 ? low : high;
    *sums = (float16)(multiply_add(false, rows, columns[0], 0, sums->s0123),
                      multiply_add(false, rows, columns[0], 1, sums->s4567),
                      multiply_add(false, rows, columns[1], 0, sums->s89ab),
                      multiply_add(false, rows, columns[1], 1, sums->scdef));
  }
#else
  // 4 rows by 8 columns, over one value of k, for this work-item alone.
  const float16 both = as_float16(load_field(factors, row));
  const float16 columns = (float16)(both.hi, both.hi);
  *low = fma((float16)((float8)both.s0, (float8)both.s1), columns, *low);
  *high = fma((float16)((float8)both.s2, (float8)both.s3), columns, *high);
#endif
}

INLINE void run_round(local const uint4* table, uint round, Findings* arithmetic, Findings* matrix) {
  // Each round has other problems than the one before it, so that no compiler can reuse an answer.
  const uint row = (get_local_id(0) + round) % WARP;
  const uint matrix_row = USES_MATRIX_UNITS ? get_local_id(0) % WARP : row;
  local const uint4* product = table + (kFirstProduct + round % 2 * kFieldsPerProduct) * FIELD_SIZE;
  const float shear = as_float(FIRST_SHEAR + row * SHEAR_STEP);
  float16 x = as_float16(load_field(table + kStartX * FIELD_SIZE, row));
  float16 y = as_float16(load_field(table + kStartY * FIELD_SIZE, row));
  float16 low = 1.0f;
  float16 high = 1.0f;
  UNROLL_ON_UNITS for (int pair = 0; pair < STEPS / 2; ++pair) {
    UNROLL for (int step = 0; step < 2; ++step) {
      if (!is_left_out(kMatrix)) add_product(product + (kFactors + step) * FIELD_SIZE, matrix_row, &low, &high);
      // Two shears move a point along an ellipse, so its bits keep changing, and an error does not fade.
      UNROLL for (int turn = 0; turn < (is_left_out(kArithmetic) ? 0 : SHEARS); ++turn) {
        x = fma(shear, y, x);
        y = fma(-shear, x, y);
      }
    }
  }
  const uint group = get_group_id(0);
  compare(kArithmetic, arithmetic, as_uint16(x), load_field(table + kEndX * FIELD_SIZE, row), group);
  compare(kArithmetic, arithmetic, as_uint16(y), load_field(table + kEndY * FIELD_SIZE, row), group);
  compare(kMatrix, matrix, as_uint16(low), load_field(product + kSums * FIELD_SIZE, matrix_row), group);
  compare(kMatrix, matrix, as_uint16(high), load_field(product + (kSums + 1) * FIELD_SIZE, matrix_row), group);
  arithmetic->sample = as_uint(x.s0);
  matrix->sample = as_uint(low.s0);
}

// The host counts the checks and looks at the sample, so that work that never ran cannot pass.
INLINE void publish(const Findings* own, global Findings* all) {
  atomic_add(&all->checks, own->checks);
  if (get_global_id(0) == 0) all->sample = own->sample;
  if (own->wrong_words == 0 || atomic_add(&all->wrong_words, own->wrong_words) != 0) return;
  all->place = own->place;
  all->word = own->word;
  all->actual = own->actual;
  all->expected = own->expected;
}

// Passes `sweeps` times over the vectors from `first` up to `end`, which hold the pattern of `key`.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void load_all(
    global const uint4* restrict problems, global uint4* restrict memory, uint first, uint end, uint key,
    int sweeps, int rounds, global Findings* restrict findings) {
  local uint4 table[TABLE_SIZE];
  for (int place = get_local_id(0); place < TABLE_SIZE; place += GROUP) table[place] = problems[place];
  barrier(CLK_LOCAL_MEM_FENCE);

  Findings arithmetic = {0}, matrix = {0}, stored = {0};
  uint round = 0;
  for (int sweep = 0; sweep < sweeps; ++sweep, key += KEY_STEP) {
    const uint held_key = is_left_out(kMemory) ? key + KEY_STEP : key;
    // All groups make the same number of trips, even if the memory runs out in the last.
    for (uint start = first; start < end; start += get_global_size(0) * VECTORS) {
      const uint own_start = start + get_group_id(0) * GROUP * VECTORS + get_local_id(0);
      uint4 held[VECTORS];
      UNROLL for (int i = 0; i < VECTORS; ++i) {
        held[i] = own_start + i * GROUP < end ? memory[own_start + i * GROUP] : 0;
      }

      NO_UNROLL for (int left = rounds; left > 0; --left) run_round(table, round++, &arithmetic, &matrix);

      if (start == first) stored.sample = held[0].x;
      UNROLL for (int four = 0; four < VECTORS; four += 4) {
        Words actual, expected;
        UNROLL for (int i = 0; i < 4; ++i) {
          const uint vector = own_start + (four + i) * GROUP;
          expected.quarters[i] = pattern(vector, held_key);
          actual.quarters[i] = vector < end ? held[four + i] : expected.quarters[i];
          if (vector < end) memory[vector] = pattern(vector, key + KEY_STEP);
        }
        compare(kMemory, &stored, actual.all, expected.all, own_start + four * GROUP);
      }
    }
  }
  publish(&arithmetic, findings + kArithmetic);
  publish(&matrix, findings + kMatrix);
  publish(&stored, findings + kMemory);
}
