// Triangle edges, drawn from each pixel's place in the grid. Unlike line primitives these are smooth, and
// where the triangles are smaller than a few pixels they give way to every eighth grid line instead of moire.
#include "mesh/lighting.glsl"

uniform vec2 cells;  // Along each side of the grid.

in vec2 place;

out vec4 colour;

// How much of the pixel is covered by lines at each whole number of `coordinate`.
float lines(float coordinate) {
  float per_pixel = length(vec2(dFdx(coordinate), dFdy(coordinate)));
  float pixels_away = abs(fract(coordinate + 0.5) - 0.5) / per_pixel;
  return (1.0 - smoothstep(0.1, 1.1, pixels_away)) * (1.0 - smoothstep(0.15, 0.5, per_pixel));
}

float edges(vec2 grid) { return max(max(lines(grid.x), lines(grid.y)), 0.5 * lines(grid.x + grid.y)); }

void main() {
  vec2 grid = place * cells;
  float wire = max(edges(grid), max(lines(grid.x / 8.0), lines(grid.y / 8.0)));
  colour = to_display(light() * (0.05 + 1.2 * wire * wire) + (paint() + 0.1) * wire * wire);
}
