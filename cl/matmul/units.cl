// NVIDIA's matrix instruction, with a portable twin, so that the tensor kernel also runs where there are no
// such units.
//
// One instruction multiplies 16 rows by 8 columns, over 8 words of k. A word is two halves or, if `is_wide`,
// one TF32: a float with only a half's 11 bits. Lane 4 * quad + member of a warp holds
//   of 16 rows, in x and y: word `member` of rows quad and quad + 8; in z and w: the same for member + 4
//   of 16 columns, in x and y: words `member` and member + 4 of column quad; in z and w: of column quad + 8
//   of the result, in x and y: columns 2 * member and the next, of row quad; in z and w: of row quad + 8
#include "common/inline.cl"

#define WARP 32

// The bits of a float that the units read as a TF32.
#define TF32_BITS 0xFFFFE000u
#define NEAREST_TF32(words) (((words) + 0x1000u) & TF32_BITS)

#if NVIDIA_CAPABILITY >= 80

#define UNROLL_ON_UNITS UNROLL

typedef uint4 Fragment;

INLINE Fragment load_fragment(local const uint4* lanes) { return lanes[get_local_id(0) % WARP]; }

// Leaves the floats' nearest TF32 in `floats`, and returns the rest.
INLINE Fragment take_rest(Fragment* floats) {
  const float4 whole = as_float4(*floats);
  *floats = NEAREST_TF32(*floats);
  return as_uint4(whole - as_float4(*floats));
}

#define MMA(shape_and_types)                                                                               \
  __asm__("mma.sync.aligned." shape_and_types " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%10,%11,%12,%13};" \
          : "=f"(d[0]), "=f"(d[1]), "=f"(d[2]), "=f"(d[3])                                                 \
          : "r"(rows.x), "r"(rows.y), "r"(rows.z), "r"(rows.w), "r"(b.x), "r"(b.y), "f"(start.x),          \
            "f"(start.y), "f"(start.z), "f"(start.w))

// start + rows * columns, for the first or the second `eight` of the columns.
INLINE float4 multiply_add(bool is_wide, Fragment rows, Fragment columns, int eight, float4 start) {
  const uint2 b = eight == 0 ? columns.xy : columns.zw;
  float d[4];
  if (is_wide) {
    MMA("m16n8k8.row.col.f32.tf32.tf32.f32");
  } else {
    MMA("m16n8k16.row.col.f32.f16.f16.f32");
  }
  return (float4)(d[0], d[1], d[2], d[3]);
}

#else

#define UNROLL_ON_UNITS NO_UNROLL

// A work-item cannot read its neighbours' registers, so it loads all the lines that its results need. A line is
// spread over the four lanes of a quad.
typedef struct {
  uint16 as_rows;
  uint16 as_columns[2];
} Fragment;

INLINE Fragment load_fragment(local const uint4* lanes) {
  local const uint* words = (local const uint*)lanes;
  const int quad = get_local_id(0) % WARP / 4;
  const int member = get_local_id(0) % 4;
  return (Fragment){vload16(quad, words), {vload16(2 * member, words), vload16(2 * member + 1, words)}};
}

INLINE uint16 take_rest_of_line(uint16* floats) {
  const float16 whole = as_float16(*floats);
  *floats = NEAREST_TF32(*floats);
  return as_uint16(whole - as_float16(*floats));
}

INLINE Fragment take_rest(Fragment* floats) {
  return (Fragment){take_rest_of_line(&floats->as_rows),
                    {take_rest_of_line(&floats->as_columns[0]), take_rest_of_line(&floats->as_columns[1])}};
}

INLINE float16 numbers_of(bool is_wide, uint8 words) {
  if (is_wide) return (float16)(as_float8(words & TF32_BITS), (float8)0.0f);
  // Moved to a float's place, a half's bits are its value times 2^-112. Its subnormals count in 2^-24.
  const uint16 halves = (uint16)(words & 0xFFFFu, words >> 16);
  const uint16 bits = halves & 0x7FFFu;
  const float16 size =
      select(as_float16((bits << 13) + (112u << 23)), convert_float16(bits) * 0x1p-24f, bits < 0x400u);
  return as_float16(as_uint16(size) | (halves & 0x8000u) << 16);
}

// Products are exact. As on Hopper, they and `start` are cut to 25 bits below the leading bit of the largest,
// and their sum is cut to a float. Both cuts are toward zero.
INLINE float truncated_sum(float16 products, float start) {
  const uint16 sizes = as_uint16(products) & 0x7F800000u;
  const uint8 size8 = max(sizes.lo, sizes.hi);
  const uint4 size4 = max(size8.lo, size8.hi);
  const uint largest = max(max(max(size4.x, size4.y), max(size4.z, size4.w)), as_uint(start) & 0x7F800000u);
  const uint unit = max(largest, 26u << 23) - (25u << 23);
  const float per_unit = as_float((254u << 23) - unit);
  const int16 units = convert_int16(products * per_unit);
  const int8 sum8 = units.lo + units.hi;
  const int4 sum4 = sum8.lo + sum8.hi;
  const int sum = sum4.x + sum4.y + sum4.z + sum4.w + (int)(start * per_unit);
  const int spare_bits = max(8 - (int)clz(abs(sum)), 0);
  return copysign((float)(abs(sum) >> spare_bits << spare_bits), (float)sum) * as_float(unit);
}

INLINE float4 multiply_add(bool is_wide, Fragment rows, Fragment columns, int eight, float4 start) {
  float d[4] = {start.x, start.y, start.z, start.w};
  NO_UNROLL for (int i = 0; i < 4; ++i) {
    const uint16 a = rows.as_rows;
    const uint16 b = columns.as_columns[i % 2];
    const uint8 row = i < 2 ? a.s048c26ae : a.s159d37bf;
    const uint8 column = eight == 0 ? b.s048c159d : b.s26ae37bf;
    d[i] = truncated_sum(numbers_of(is_wide, row) * numbers_of(is_wide, column), d[i]);
  }
  return (float4)(d[0], d[1], d[2], d[3]);
}

#endif
