// Draws the backdrop, at a depth that keeps trace.frag away from the pixels whose rays meet nothing. A branch there
// would spare a software renderer little, since it runs both arms.
#include "backdrop.glsl"
#include "volume/stretch.glsl"

out vec4 colour;

void main() {
  vec2 stretch = stretch_of(ray_through(gl_FragCoord.xy), gl_FragCoord.xy);
  gl_FragDepth = stretch.y <= stretch.x ? 0.0 : 1.0;
  colour = vec4(backdrop(), 1.0);
}
