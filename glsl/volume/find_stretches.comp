// For each tile of pixels, finds the least and the greatest distance from the eye of the occupied bricks behind it.
// With HAS_LIST, an invocation takes one brick from a list of them. Without, it searches one column of a brick.
#include "volume/ray.glsl"

layout(local_size_x = GROUP_WIDTH, local_size_y = GROUP_HEIGHT) in;
// For each tile, the bits of the two distances. Those of the first are inverted, so that both start at 0 and only rise.
layout(std430, binding = 0) buffer Stretches { uint stretches[]; };

uniform ivec3 first_pixel;  // Only this rectangle will be drawn.
uniform ivec3 end_pixel;
uniform int tile_side;
uniform int tile_columns;

// Bounds on where a brick appears.
struct Footprint {
  ivec2 first_tile;
  ivec2 last_tile;
  vec2 distances;
  bool is_seen;
};

Footprint footprint_of(ivec3 brick) {
  // Filtering spreads a voxel half a voxel beyond its faces. The rest of the margin is for rounding.
  vec3 low = max((vec3(brick * BRICK_SIDE) - 0.6) * spacing, near_corner - 0.1);
  vec3 high = min((vec3((brick + 1) * BRICK_SIDE) + 0.6) * spacing, far_corner + 0.1);
  vec3 reach = (high - low) / 2.0;
  vec3 centre = low + reach - eye;

  // A place lies at eye + depth * (forward + x * right + y * up), and those three are at right angles.
  vec3 to_depth = forward / dot(forward, forward);
  vec3 to_x = right / dot(right, right);
  vec3 to_y = up / dot(up, up);
  float depth = dot(centre, to_depth);
  vec2 offset = vec2(dot(centre, to_x), dot(centre, to_y)) / depth;
  vec2 radius = vec2(dot(reach, abs(to_x - offset.x * to_depth)), dot(reach, abs(to_y - offset.y * to_depth))) /
                (depth - dot(reach, abs(to_depth)));
  vec2 first = max(middle + offset - radius, vec2(first_pixel.xy) + 0.5);
  vec2 last = min(middle + offset + radius, vec2(end_pixel.xy) - 0.5);

  return Footprint(ivec2(first) / tile_side, ivec2(last) / tile_side,
                   vec2(length(max(abs(centre) - reach, 0.0)), length(abs(centre) + reach)),
                   all(lessThan(low, high)) && all(lessThanEqual(first, last)));
}

void add_to_tiles(Footprint footprint) {
  uvec2 bits = floatBitsToUint(footprint.distances);
  for (int y = footprint.first_tile.y; y <= footprint.last_tile.y; ++y) {
    for (int x = footprint.first_tile.x; x <= footprint.last_tile.x; ++x) {
      int tile = y * tile_columns + x;
      atomicMax(stretches[2 * tile], ~bits.x);
      atomicMax(stretches[2 * tile + 1], bits.y);
    }
  }
}

#if HAS_LIST
layout(std430, binding = 1) readonly buffer Occupied { int occupied[]; };  // Positions in the grid of bricks.

uniform int occupied_count;
uniform ivec3 bricks;

void main() {
  int entry = int(gl_GlobalInvocationID.x);
  if (entry >= occupied_count) return;
  int position = occupied[entry];
  Footprint footprint = footprint_of(ivec3(position % bricks.x, position / bricks.x % bricks.y, position / (bricks.x * bricks.y)));
  if (footprint.is_seen) add_to_tiles(footprint);
}
#else
uniform sampler3D volume;
uniform float threshold;  // A brick is occupied if it has a voxel above this.

// A work-group takes a row of bricks.
shared bool is_occupied[GROUP_WIDTH / BRICK_SIDE];

void main() {
  ivec3 column = ivec3(gl_GlobalInvocationID) * ivec3(1, 1, BRICK_SIDE);
  uint own = gl_LocalInvocationID.x / BRICK_SIDE;
  bool leads = gl_LocalInvocationID.x % BRICK_SIDE == 0u && gl_LocalInvocationID.y == 0u;
  if (leads) is_occupied[own] = false;
  memoryBarrierShared();
  barrier();

  Footprint footprint = footprint_of(column / BRICK_SIDE);
  if (footprint.is_seen) {
    ivec3 last_voxel = textureSize(volume, 0) - 1;
    bool is_above = false;
    for (int z = 0; z < BRICK_SIDE; ++z) {
      float voxel = texelFetch(volume, min(column + ivec3(0, 0, z), last_voxel), 0).r;
      is_above = is_above || voxel > threshold;
    }
    if (is_above) is_occupied[own] = true;
  }
  memoryBarrierShared();
  barrier();
  if (leads && is_occupied[own]) add_to_tiles(footprint);
}
#endif
