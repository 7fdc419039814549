// Copies whole slices of a buffer into a 2D or 3D texture, as integers, so that every bit arrives. An invocation
// takes RUN rows of one column, to have that many loads under way.
layout(local_size_x = GROUP_WIDTH, local_size_y = GROUP_HEIGHT) in;
layout(binding = 0) uniform usamplerBuffer source;
#if AXES == 3
layout(binding = 0) writeonly uniform uimage3D target;
#define Texel ivec3
#else
layout(binding = 0) writeonly uniform uimage2D target;
#define Texel ivec2
#endif

uniform ivec3 size;
uniform int first_slice;
// Where that slice starts in `source`.
uniform int first_texel;

void main() {
  ivec3 place = ivec3(gl_GlobalInvocationID) * ivec3(1, RUN, 1);
  if (place.x >= size.x) return;
  uvec4 texels[RUN];
  for (int row = 0; row < RUN; ++row) {
    texels[row] = texelFetch(source, first_texel + (place.z * size.y + min(place.y + row, size.y - 1)) * size.x + place.x);
  }
  // OpenGL drops a store that lies outside the image.
  for (int row = 0; row < RUN; ++row) imageStore(target, Texel(place + ivec3(0, row, first_slice)), texels[row]);
}
