// The depth test keeps this behind the mesh, so it is always a fragment shader.
#include "backdrop.glsl"

out vec4 colour;

void main() { colour = vec4(backdrop(), 1.0); }
