// One part of a heat map: the values, or with ERRORS their distance from exact ones on a coarse grid.
// `validate` compares it with the CPU reference in app/graphics/heat/heat_painter.cpp.
#include "pixel.glsl"
#include "colour_map.glsl"
#include "heat/place.glsl"
#include "heat/tone.glsl"

uniform usamplerBuffer values;  // Its first texel is value number first_value.
uniform int first_value;
uniform int end_value;

#ifdef ERRORS
uniform usamplerBuffer guide;  // An exact value's leading and trailing floats, and the error's scale.
uniform ivec3 grid;

ivec2 cell_at(vec2 place) { return min(ivec2(place * vec2(grid.xy) / vec2(map.xy)), grid.xy - 1); }

ivec2 element_at(vec2 place) { return (2 * cell_at(place) + 1) * map.xy / (2 * grid.xy); }

float tone_at(vec2 place, uint value) {
  ivec2 cell = cell_at(place);
  uvec4 exact = texelFetch(guide, cell.y * grid.x + cell.x);
  int power = power_of(exact.z);
  // The clamp keeps a compiler from adding the exact value's two parts first, which would lose the second.
  float error = clamp(rescaled(value, power) - rescaled(exact.x, power), -1e30, 1e30) - rescaled(exact.y, power);
  return logarithmic_tone(abs(error) / max(significand_of(exact.z), 1e-6), 0);
}
#else
ivec2 element_at(vec2 place) { return ivec2(place); }

float tone_at(vec2 place, uint value) { return tone_of(value); }
#endif

void main() {
  vec2 place = pixel_place();
  ivec2 element = element_at(place);
  int position = element.y * map.x + element.x;
  if (!is_on_map(place) || position < first_value || position >= end_value) discard;
  uint value = texelFetch(values, position - first_value).r;
  colour = vec4(is_finite(value) ? colour_map(tone_at(place, value)) : vec3(1.0, 0.0, 1.0), 1.0);
}
