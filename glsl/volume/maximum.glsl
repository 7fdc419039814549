// The maximum-intensity projection: the colour of the highest value along a ray.
// Its CPU reference is app/graphics/volume/volume_painter.cpp.
#include "colour_map.glsl"
#include "volume/probe.glsl"

uniform float voxels_per_step;

vec4 march_maximum(Ray ray) {
  float stride = voxels_per_step / length(ray.direction / spacing);
  float highest = value_at(ray.start);
  for (float taken = 0.0; taken * stride < ray.span; ++taken) {
    highest = max(highest, value_at(ray.start + min((taken + 1.0) * stride, ray.span) * ray.direction));
  }
  return vec4(colour_map(highest), 1.0);
}
