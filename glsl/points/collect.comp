// Turns a layer's counts into light, and leaves them at zero for the next frame.
#include "points/counts.glsl"

layout(local_size_x = GROUP_WIDTH, local_size_y = GROUP_HEIGHT) in;
layout(binding = 0, rgba32f) writeonly uniform image2D layer;

void main() {
  ivec2 texel = ivec2(gl_GlobalInvocationID);
  if (any(greaterThanEqual(texel, texels.xy))) return;
  uvec4 sums;
  for (int plane = 0; plane <= kWraps; ++plane) sums[plane] = counts[place_of(texel, plane)];
  if (sums != uvec4(0u)) {
    for (int plane = 0; plane <= kWraps; ++plane) counts[place_of(texel, plane)] = 0u;
  }
  uvec3 wraps = uvec3(sums[kWraps]) >> ivec3(0, 1, 2) * kBitsOfWraps & (1u << kBitsOfWraps) - 1u;
  imageStore(layer, texel, vec4((vec3(wraps) * 4294967296.0 + vec3(sums.rgb)) / units_per_light, 0.0));
}
