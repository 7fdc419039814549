// A fragment shader that includes this first, in place of declaring `colour`, may be run as a compute shader. It
// must then use no derivatives, depth or blending, and may discard only in main. See ScreenShader.
#ifdef PIXEL_GROUP_WIDTH
layout(local_size_x = PIXEL_GROUP_WIDTH, local_size_y = PIXEL_GROUP_HEIGHT) in;
layout(binding = 0, rgba8) writeonly uniform image2D pixel_target;

uniform ivec3 pixel_origin;
uniform ivec3 pixel_count;

vec4 colour;
vec4 pixel_centre;
bool pixel_is_kept;

void shade_pixel();

void main() {
  if (any(greaterThanEqual(ivec2(gl_GlobalInvocationID), pixel_count.xy))) return;
  ivec2 pixel = pixel_origin.xy + ivec2(gl_GlobalInvocationID);
  pixel_centre = vec4(vec2(pixel) + 0.5, 1.0, 1.0);
  pixel_is_kept = true;
  shade_pixel();
  if (pixel_is_kept) imageStore(pixel_target, pixel, colour);
}

#define main shade_pixel
#define gl_FragCoord pixel_centre
#define discard { pixel_is_kept = false; return; }
#else
out vec4 colour;
#endif
