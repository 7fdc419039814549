// Both attributes are written by the OpenCL kernel.
layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;

uniform mat4 to_clip;
uniform vec2 cells;  // Along each side of the grid.

out vec3 normal;
out float height;
out vec2 place;  // From 0 to 1 across the grid.
// The error map is drawn at the very depths of the surface.
invariant gl_Position;

void main() {
  normal = vertex_normal;
  height = vertex_position.y;
  int columns = int(cells.x) + 1;
  place = vec2(gl_VertexID % columns, gl_VertexID / columns) / cells;
  gl_Position = to_clip * vec4(vertex_position, 1.0);
}
