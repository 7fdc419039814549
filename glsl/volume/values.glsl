// How voxels become values, which run from 0 to 1 over the data's usual range.
uniform sampler3D volume;
uniform float low;
uniform float scale;
uniform float gap;  // The value that stands in for a NaN or an infinity.

bool is_number(float value) { return abs(value) < 1e6; }

float value_of(float voxel) {
  float value = (voxel - low) * scale;
  return is_number(value) ? value : gap;
}

vec4 corners(ivec2 first, ivec2 last, int z) {
  return vec4(value_of(texelFetch(volume, ivec3(first, z), 0).r),
              value_of(texelFetch(volume, ivec3(last.x, first.y, z), 0).r),
              value_of(texelFetch(volume, ivec3(first.x, last.y, z), 0).r),
              value_of(texelFetch(volume, ivec3(last, z), 0).r));
}

// Trilinear filtering in full precision, at a place counted in voxels. A NaN does not spoil its neighbours.
float filtered_here(vec3 place) {
  ivec3 last_voxel = textureSize(volume, 0) - 1;
  vec3 from_first = clamp(place - 0.5, vec3(0.0), vec3(last_voxel));
  ivec3 first = ivec3(from_first);
  ivec3 last = min(first + 1, last_voxel);
  vec3 weight = from_first - vec3(first);
  vec4 square = mix(corners(first.xy, last.xy, first.z), corners(first.xy, last.xy, last.z), weight.z);
  vec2 row = mix(square.xy, square.zw, weight.y);
  return mix(row.x, row.y, weight.x);
}
