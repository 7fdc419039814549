#include "pixel.glsl"
#include "backdrop.glsl"

void main() { colour = vec4(backdrop(), 1.0); }
