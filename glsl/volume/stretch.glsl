// The stretch of a ray outside which there is only empty space. find_stretches.comp finds it for tiles of pixels.
#include "volume/ray.glsl"

uniform usamplerBuffer stretches;
uniform int tile_side;  // In pixels. It is 0 if empty space is not skipped.
uniform int tile_columns;

// Two distances from the ray's start. The second is the greater only if there may be something to see.
vec2 stretch_of(Ray ray, vec2 pixel) {
  if (tile_side == 0) return vec2(0.0, ray.span);
  ivec2 tile = ivec2(pixel) / tile_side;
  uvec2 bits = texelFetch(stretches, tile.y * tile_columns + tile.x).xy;
  if (bits.y == 0u) return vec2(0.0);
  vec2 from_start = uintBitsToFloat(uvec2(~bits.x, bits.y)) - ray.entry;
  return vec2(max(from_start.x, 0.0), min(from_start.y, ray.span));
}
