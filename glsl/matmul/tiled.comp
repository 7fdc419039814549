// cl/matmul/tiled.cl as a compute shader, line for line: the same tiles, layout and order of additions.
// What differs in their times is then the API and its compiler.
#include "compute.glsl"

layout(local_size_x = SIDE, local_size_y = SIDE) in;
layout(std430, binding = 0) readonly buffer Left { float a[]; };
layout(std430, binding = 1) readonly buffer Right { float b[]; };
layout(std430, binding = 2) writeonly buffer Result { float product[]; };
uniform float size;

shared float a_tile[SIDE][SIDE];
shared float b_tile[SIDE][SIDE];

void main() {
  int n = int(size);
  int x = int(gl_LocalInvocationID.x);
  int y = int(gl_LocalInvocationID.y);
  int column = group_id().x * SIDE + x;
  int row = group_id().y * SIDE + y;

  float sum = 0.0;
  for (int first = 0; first < n; first += SIDE) {
    a_tile[y][x] = row < n && first + x < n ? a[row * n + first + x] : 0.0;
    b_tile[y][x] = column < n && first + y < n ? b[(first + y) * n + column] : 0.0;
    barrier();
    for (int k = 0; k < SIDE; ++k) sum += a_tile[y][k] * b_tile[k][x];
    barrier();
  }
  if (column < n && row < n) product[row * n + column] = sum;
}
