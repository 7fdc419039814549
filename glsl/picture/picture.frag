// One side of the wipe. A pixel shows the mean of the texels under it, each a little square. That one rule
// keeps texels crisp when they are magnified, and stops them shimmering when they are minified.
#include "wipe.glsl"

uniform sampler2D picture;  // Top row first, with straight alpha.
uniform vec2 texels;        // Its size.
uniform vec2 corner;        // Its top left, on the canvas.
uniform float texels_per_pixel;

// Taps along each axis. A constant unrolls the loops, which halves a software renderer's time.
#ifdef TAPS
const int taps = TAPS;
#else
uniform int taps;
#endif

out vec4 colour;

#ifdef REMOVED
uniform sampler2D before;

// What was removed, about a mid grey. The gain would magnify a filter's rounding too, so whole texels are read.
vec4 mean_over_square(vec2 middle, float width) {
  ivec2 texel = clamp(ivec2(middle), ivec2(0), ivec2(texels) - 1);
  vec3 removed = texelFetch(before, texel, 0).rgb - texelFetch(picture, texel, 0).rgb;
  return vec4(clamp(0.5 + 4.0 * removed, 0.0, 1.0), 1.0);
}
#else
// The mean over a square no wider than a texel. It straddles at most one seam along each axis, so one
// bilinear tap gives it, if the tap is moved to weigh the two sides of the seam by their areas.
vec4 mean_over_square(vec2 middle, float width) {
  vec2 seam = round(middle);
  return textureLod(picture, (seam + clamp((middle - seam) / width, -0.5, 0.5)) / texels, 0.0);
}
#endif

vec3 checkerboard(vec2 pixel) {
  ivec2 square = ivec2(pixel / 12.0);
  return vec3(((square.x + square.y) & 1) == 0 ? 0.4 : 0.3);
}

vec3 picture_at(vec2 pixel) {
  float spacing = texels_per_pixel / float(taps);
  vec2 first = (pixel - 0.5) * texels_per_pixel + 0.5 * spacing;
  vec3 beneath = checkerboard(pixel);
  vec3 sum = vec3(0.0);
  for (int y = 0; y < taps; ++y) {
    for (int x = 0; x < taps; ++x) {
      vec4 tap = mean_over_square(first + vec2(x, y) * spacing, min(spacing, 1.0));
      sum += mix(beneath, tap.rgb, tap.a);
    }
  }
  return sum / float(taps * taps);
}

void main() {
  vec2 pixel = (gl_FragCoord.xy - corner) * vec2(1.0, -1.0);
  bool inside = all(greaterThan(pixel, vec2(0.0))) && all(lessThan(pixel * texels_per_pixel, texels));
  colour = vec4(with_wipe_line(inside ? picture_at(pixel) : backdrop()), 1.0);
}
