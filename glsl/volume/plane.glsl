// This pixel's place on a slice, in voxels from the volume's first corner.
#include "backdrop.glsl"

uniform vec3 voxels;
uniform vec3 right;  // The direction in the volume that runs to the right.
uniform vec3 up;
uniform vec3 point;  // A place on the slice, and where that is on the canvas.
uniform vec2 point_pixel;
uniform vec3 pixels_per_voxel;

vec3 pixel_place() {
  vec2 offset = gl_FragCoord.xy - point_pixel;
  return point + (offset.x * right + offset.y * up) / pixels_per_voxel;
}

// How much of the pixel at `place` the volume covers.
float coverage(vec3 place) {
  vec3 inside = clamp(min(place, voxels - place) * pixels_per_voxel + 0.5, 0.0, 1.0);
  return dot(inside, abs(right)) * dot(inside, abs(up));
}
