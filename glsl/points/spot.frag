#include "points/spot.glsl"

flat in vec2 centre;
flat in vec3 light;

out vec4 colour;

void main() { colour = vec4(light * share_of_light(gl_FragCoord.xy - centre), 0.0); }
