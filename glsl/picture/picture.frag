// One side of the wipe. A pixel shows the mean of the texels under it, each a little square. That one rule
// keeps texels crisp when they are magnified, and stops them shimmering when they are minified.
#include "pixel.glsl"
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

#ifdef REMOVED
uniform sampler2D before;
uniform int texels_per_tap;  // Along each axis: 2 for both sides of a seam, or 1 for only the nearer.

// What was removed, about a mid grey. The gain would magnify a filter's rounding too, so whole texels are read and
// weighed here.
vec4 mean_over_square(vec2 middle, float width) {
  vec2 seam = round(middle);
  vec2 first = texels_per_tap == 1 ? floor(middle) : seam - 1.0;
  vec2 beyond = texels_per_tap == 1 ? vec2(0.0) : clamp((middle - seam) / width + 0.5, 0.0, 1.0);
  vec3 sum = vec3(0.0);
  for (int y = 0; y < texels_per_tap; ++y) {
    for (int x = 0; x < texels_per_tap; ++x) {
      ivec2 texel = clamp(ivec2(first) + ivec2(x, y), ivec2(0), ivec2(texels) - 1);
      vec3 removed = texelFetch(before, texel, 0).rgb - texelFetch(picture, texel, 0).rgb;
      vec2 area = mix(1.0 - beyond, beyond, vec2(x, y));
      sum += area.x * area.y * clamp(0.5 + 4.0 * removed, 0.0, 1.0);
    }
  }
  return vec4(sum, 1.0);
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
