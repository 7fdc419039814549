// The colour bar, which spans the window from bottom to top, in a frame one pixel wide.
#include "colour_map.glsl"

uniform vec2 corner;
uniform vec2 size;

out vec4 colour;

void main() {
  vec2 share = (gl_FragCoord.xy - corner) / size;
  bool is_inside = share == clamp(share, 0.0, 1.0);
  colour = vec4(is_inside ? colour_map(window_low + 7.0 * share.y / stops_per_value) : vec3(0.5), 1.0);
}
