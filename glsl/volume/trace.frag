// Sends a ray through this pixel, and lays what it sees over the backdrop.
#include "pixel.glsl"
#include "backdrop.glsl"
#include "volume/maximum.glsl"
#include "volume/solid.glsl"
#include "volume/stretch.glsl"

void main() {
  Ray ray = ray_through(gl_FragCoord.xy);
  vec2 stretch = stretch_of(ray, gl_FragCoord.xy);
  vec4 seen = vec4(0.0);  // A colour that is multiplied by its opacity, and that opacity.
  if (stretch.y > stretch.x) {
#if MAXIMUM
    seen = march_maximum(ray);
#else
    seen = march_solid(ray, stretch);
#endif
  }
  colour = vec4(seen.rgb + (1.0 - seen.a) * backdrop(), 1.0);
}
