// A layer's light in whole units, so that its sums do not depend on the order in which bodies arrive. There is a
// plane of counts for each of red, green and blue. A fourth holds how often each of them has wrapped around.
layout(std430, binding = 1) buffer Counts { uint counts[]; };

uniform ivec3 texels;
uniform float units_per_light;

const int kWraps = 3;
const int kBitsOfWraps = 10;

int place_of(ivec2 texel, int plane) { return (plane * texels.y + texel.y) * texels.x + texel.x; }
