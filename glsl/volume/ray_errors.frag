// Shows the worst cell of an error map along each ray, so that no error hides behind the solid.
#include "volume/ray.glsl"

uniform sampler3D errors;

out vec4 colour;

const int kSteps = 48;

void main() {
  Ray ray = ray_through(gl_FragCoord.xy);
  colour = vec4(0.0);
  for (int i = 0; i < kSteps && ray.span > 0.0; ++i) {
    vec3 place = ray.start + (float(i) + 0.5) / float(kSteps) * ray.span * ray.direction;
    vec4 cell = textureLod(errors, place * per_side, 0.0);
    if (cell.a > colour.a) colour = cell;
  }
}
