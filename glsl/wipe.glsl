// The line between "before" on the left and "after" on the right.
#include "backdrop.glsl"

uniform float wipe_x;  // In whole pixels.

bool is_before() { return gl_FragCoord.x < wipe_x; }

vec3 with_wipe_line(vec3 colour) {
  bool on_line = wipe_x > 0.0 && wipe_x < canvas.x && abs(gl_FragCoord.x - wipe_x) < 1.0;
  return on_line ? vec3(0.95) : colour;
}
