// One plane of voxels, flat on the canvas.
// `validate` compares it with the CPU reference in app/graphics/volume/volume_painter.cpp.
#include "pixel.glsl"
#include "colour_map.glsl"
#include "volume/plane.glsl"
#include "volume/values.glsl"

uniform float marks;  // 1 to show where the other two slices cross this one.
uniform vec2 pane_corner;

// Two hairlines, which stop short of the point.
float crosshair() {
  vec2 away = abs(gl_FragCoord.xy - point_pixel);
  return clamp(1.0 - min(away.x, away.y), 0.0, 1.0) * clamp(max(away.x, away.y) - 8.0, 0.0, 1.0);
}

void main() {
  vec3 place = pixel_place();
  // Magnified voxels stay flat squares, blended over one pixel where they meet.
  vec3 seam = floor(place + 0.5);
  vec3 sharp = seam + clamp((place - seam) * max(pixels_per_voxel, 1.0), -0.5, 0.5);
  float value = (textureLod(volume, sharp / voxels, 0.0).r - low) * scale;
  if (!is_number(value)) value = filtered_here(sharp);
  vec3 voxel = mix(colour_map(value), vec3(0.6, 1.0, 0.9), 0.6 * marks * crosshair());
  vec3 seen = mix(backdrop(), voxel, coverage(place));
  bool on_border = any(lessThan(gl_FragCoord.xy, pane_corner + step(1.0, pane_corner)));
  colour = vec4(on_border ? vec3(0.16, 0.18, 0.26) : seen, 1.0);
}
