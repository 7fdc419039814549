// A picture from a sketch's `pixel`. Pictures are stored from the top row down, and uv counts from the bottom.
#define CLSCOPE_SIZE float2
#define CLSCOPE_PICTURE
#include "sketch/frame.cl"

CLSCOPE_INLINE float4 pixel(float2 uv, Frame frame);

// The four pixels around a place, and how far it lies towards the right and the lower ones.
typedef struct {
  int4 pixels;
  float2 weights;
} clscope_Taps;

// Places are rounded to 1/256 of a pixel, so that reading at a pixel's own uv gives exactly that pixel.
CLSCOPE_INLINE clscope_Taps clscope_taps(float2 uv, float2 size) {
  const float2 exact = (float2)(uv.x, 1 - uv.y) * size - 0.5f;
  const float2 place = floor(fmin(fmax(exact, 0.0f), size - 1) * 256 + 0.5f) * (1.0f / 256);
  const int2 sides = convert_int2(size);
  const int2 first = clamp(convert_int2(place), (int2)(0), sides - 1);
  const int2 second = min(first + 1, sides - 1);
  const clscope_Taps taps = {(int4)(first.yy, second.yy) * sides.x + (int4)(first.x, second.x, first.x, second.x),
                             place - convert_float2(first)};
  return taps;
}

CLSCOPE_INLINE float4 clscope_blend(float4 a, float4 b, float4 c, float4 d, float2 weights) {
  return mix(mix(a, b, weights.x), mix(c, d, weights.x), weights.y);
}

CLSCOPE_INLINE float4 clscope_input(float2 uv, Frame frame) {
  const clscope_Taps taps = clscope_taps(uv, frame.size);
  global const uchar4* from = frame.clscope_input;
  return clscope_blend(convert_float4(from[taps.pixels.x]), convert_float4(from[taps.pixels.y]),
                       convert_float4(from[taps.pixels.z]), convert_float4(from[taps.pixels.w]), taps.weights) *
         (1.0f / 255);
}

CLSCOPE_INLINE float4 clscope_previous(float2 uv, Frame frame) {
  const clscope_Taps taps = clscope_taps(uv, frame.size);
  global const float4* from = frame.clscope_previous;
  return clscope_blend(from[taps.pixels.x], from[taps.pixels.y], from[taps.pixels.z], from[taps.pixels.w],
                       taps.weights);
}

kernel void clscope_pixels(
#if CLSCOPE_FEEDBACK
    global float4* kept, global const float4* last_kept,
#endif
    global uchar4* picture, global const uchar4* source, CLSCOPE_PARAMETERS) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (x >= width || y >= height) return;
  Frame frame = CLSCOPE_FRAME((float2)(width, height));
  frame.clscope_input = source;
#if CLSCOPE_FEEDBACK
  frame.clscope_previous = last_kept;
#endif
  const float2 uv = (float2)(x + 0.5f + nudge_x, height - y - 0.5f + nudge_y) / frame.size;
  const float4 colour = clscope_finite(pixel(uv, frame));
#if CLSCOPE_FEEDBACK
  kept[y * width + x] = colour;
#endif
  picture[y * width + x] = convert_uchar4(clamp((float4)(colour.xyz, 1), 0.0f, 1.0f) * 255 + 0.5f);
}

#include "sketch/yours.cl"
