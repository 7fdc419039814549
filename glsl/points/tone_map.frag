// Adds up the layers, and tone-maps their light, which spans thousands to one, to what a screen can show.
#include "pixel.glsl"
#include "backdrop.glsl"

uniform sampler2D layers[3];
uniform vec2 scales[3];
uniform vec2 corners[3];

#define LAYER(n) textureLod(layers[n], gl_FragCoord.xy * scales[n] + corners[n], 0.0).rgb

void main() {
  vec3 light = LAYER(0) + LAYER(1) + LAYER(2);
  // As on film, strong light of any colour spills into the others, and burns out to white.
  light += 0.03 * (light.r + light.g + light.b) * light.g / (1.0 + light.g);
  vec3 sky = 0.5 * backdrop();
  colour = vec4(sqrt(mix(sky * sky, vec3(1.0), light / (1.0 + light))), 1.0);
}
