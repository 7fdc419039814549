// Draws a body's spot as a point.
#include "points/body.glsl"
#include "points/spot.glsl"

flat out vec2 centre;
flat out vec3 light;

void main() {
  bool is_drawn = place_spot(gl_VertexID, position, velocity, centre, light);
  gl_Position = is_drawn ? vec4(centre / layer_size * 2.0 - 1.0, 0.0, 1.0) : kNowhere;
  gl_PointSize = ceil(2.0 * radius);
}
