// Adds the bodies' spots to a layer's counts. LANES invocations share a body, and take its columns in turn.
#include "points/counts.glsl"
#include "points/spot.glsl"

layout(local_size_x = LANES, local_size_y = GROUP_BODIES) in;
layout(std430, binding = 0) readonly buffer Bodies { vec4 body_vectors[]; };

uniform int bodies;

void add_light(ivec2 texel, vec3 light) {
  uvec3 units = uvec3(clamp(light * units_per_light + 0.5, 0.0, 4.0e9));
  if (units == uvec3(0u)) return;
  uint wraps = 0u;
  for (int plane = 0; plane < kWraps; ++plane) {
    if (atomicAdd(counts[place_of(texel, plane)], units[plane]) > ~units[plane]) wraps += 1u << plane * kBitsOfWraps;
  }
  if (wraps != 0u) atomicAdd(counts[place_of(texel, kWraps)], wraps);
}

void main() {
  int body = int(gl_WorkGroupID.x * gl_WorkGroupSize.y + gl_LocalInvocationID.y);
  if (body >= bodies) return;
  vec2 centre;
  vec3 light;
  if (!place_spot(body, body_vectors[2 * body], body_vectors[2 * body + 1], centre, light)) return;
  // This also drops a body whose place is not a number.
  if (!all(lessThan(abs(2.0 * centre - layer_size), layer_size))) return;

  ivec2 first = clamp(ivec2(ceil(centre - 0.5 - radius)), ivec2(0), texels.xy);
  ivec2 last = min(ivec2(floor(centre - 0.5 + radius)), texels.xy - 1);
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x + int(gl_LocalInvocationID.x); x <= last.x; x += LANES) {
      add_light(ivec2(x, y), light * share_of_light(vec2(x, y) + 0.5 - centre));
    }
  }
}
