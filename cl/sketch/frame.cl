// What every sketch is compiled with. All names but Frame and SLIDER start with clscope_, so none can clash with
// the sketch's own.

// A function that returns nothing would draw whatever a register held.
#pragma clang diagnostic ignored "-Weverything"
#pragma clang diagnostic error "-Wreturn-type"

#include "sketch/sliders.cl"

// The host reads these lines. Their values arrive as kernel arguments, so moving a slider compiles nothing.
#define SLIDER(name, initial, least, most)

typedef struct {
  float time;
  int number;
  CLSCOPE_SIZE size;
  float2 mouse;
  CLSCOPE_SLIDER_FIELDS
#ifdef CLSCOPE_PICTURE
  global const uchar4* clscope_input;
  global const float4* clscope_previous;
#endif
} Frame;

// The last parameters of a kernel that calls the sketch. A nudge moves every sample by that share of an element,
// which shows how much rounding could change each result.
#define CLSCOPE_PARAMETERS                                                                                 \
  int width, int height, int depth, float nudge_x, float nudge_y, float nudge_z, float time, int number, \
      float mouse_x, float mouse_y CLSCOPE_SLIDER_PARAMETERS
#define CLSCOPE_FRAME(size) {time, number, size, (float2)(mouse_x, mouse_y) CLSCOPE_SLIDER_VALUES}

#define CLSCOPE_INLINE static inline __attribute__((always_inline))

// Only integers are used, so every driver gives the same bits.
CLSCOPE_INLINE uint clscope_scramble(int3 cell) {
  uint bits = (uint)cell.x * 0x9E3779B1u + (uint)cell.y * 0x85EBCA77u + (uint)cell.z * 0xC2B2AE3Du + 1u;
  bits = (bits ^ bits >> 16) * 0x7FEB352Du;
  bits = (bits ^ bits >> 15) * 0x846CA68Bu;
  return bits ^ bits >> 16;
}

// Three numbers from 0 to 1, which are the same all over a unit cube and unrelated to those of any other.
CLSCOPE_INLINE float3 clscope_hash(float3 place) {
  const uint bits = clscope_scramble(convert_int3(floor(place)));
  return (float3)(bits & 1023, bits >> 10 & 1023, bits >> 20 & 1023) * (1.0f / 1024);
}

CLSCOPE_INLINE float clscope_slope(int3 cell, float3 inside, int x, int y, int z) {
  const uint bits = clscope_scramble(cell + (int3)(x, y, z));
  return ((bits & 1023) - 511.5f) * (inside.x - x) + ((bits >> 10 & 1023) - 511.5f) * (inside.y - y) +
         ((bits >> 20 & 1023) - 511.5f) * (inside.z - z);
}

// Gradient noise: smooth, from about -1 to 1, with hills about 1 apart.
static float clscope_noise(float3 place) {
  const float3 corner = floor(place);
  const int3 cell = convert_int3(corner);
  const float3 at = place - corner;
  const float3 fade = at * at * at * (at * (at * 6 - 15) + 10);
  const float4 left = (float4)(clscope_slope(cell, at, 0, 0, 0), clscope_slope(cell, at, 0, 0, 1),
                               clscope_slope(cell, at, 0, 1, 0), clscope_slope(cell, at, 0, 1, 1));
  const float4 right = (float4)(clscope_slope(cell, at, 1, 0, 0), clscope_slope(cell, at, 1, 0, 1),
                                clscope_slope(cell, at, 1, 1, 0), clscope_slope(cell, at, 1, 1, 1));
  const float4 across = left + (right - left) * fade.x;
  const float2 up = across.lo + (across.hi - across.lo) * fade.y;
  return (up.x + (up.y - up.x) * fade.z) * (1.0f / 360);
}

// A NaN or an infinity becomes 0.
CLSCOPE_INLINE float4 clscope_finite(float4 value) { return isfinite(value) ? value : (float4)(0); }
