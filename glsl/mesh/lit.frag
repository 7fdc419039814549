#include "mesh/lighting.glsl"

out vec4 colour;

void main() { colour = to_display(light()); }
