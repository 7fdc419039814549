// An error map, where the slice cuts it.
#include "volume/plane.glsl"

uniform sampler3D errors;

out vec4 colour;

void main() {
  vec3 place = pixel_place();
  colour = textureLod(errors, place / voxels, 0.0) * vec4(1.0, 1.0, 1.0, coverage(place));
}
