// Adds up the plates, and squeezes their light, which spans thousands to one, into what a screen can show.
#include "backdrop.glsl"

uniform sampler2D plates[3];
uniform vec2 scales[3];
uniform vec2 corners[3];

out vec4 colour;

#define PLATE(n) textureLod(plates[n], gl_FragCoord.xy * scales[n] + corners[n], 0.0).rgb

void main() {
  vec3 light = PLATE(0) + PLATE(1) + PLATE(2);
  // As on film, strong light of any colour spills into the others, and burns out to white.
  light += 0.03 * (light.r + light.g + light.b) * light.g / (1.0 + light.g);
  vec3 sky = 0.5 * backdrop();
  colour = vec4(sqrt(mix(sky * sky, vec3(1.0), light / (1.0 + light))), 1.0);
}
