// The colour bar.
#include "colour_map.glsl"

uniform float left;
uniform float width;

out vec4 colour;

void main() { colour = vec4(colour_map((gl_FragCoord.x - left) / width), 1.0); }
