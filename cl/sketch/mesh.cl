// A mesh from a sketch's `vertex`. One kernel calls it once for each vertex, and a second works out the normals
// from the neighbours.
#define CLSCOPE_SIZE float2
#include "sketch/frame.cl"

CLSCOPE_INLINE float3 vertex(float2 uv, Frame frame);

kernel void clscope_vertices(global float4* places, CLSCOPE_PARAMETERS) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (x >= width || y >= height) return;
  const Frame frame = CLSCOPE_FRAME((float2)(width, height));
  const float2 uv = (float2)(x + nudge_x, y + nudge_y) / (frame.size - 1);
  places[y * width + x] = clscope_finite((float4)(vertex(clamp(uv, 0.0f, 1.0f), frame), 0));
}

CLSCOPE_INLINE float3 clscope_direction(float3 vector) {
  const float square = dot(vector, vector);
  return square > 1e-30f && square < 1e30f ? vector * rsqrt(square) : (float3)(0, 1, 0);
}

CLSCOPE_INLINE float3 clscope_normal(global const float4* place, int side, float scale, float facing) {
  const float3 along = (place[1] - place[-1]).xyz * scale;
  const float3 across = (place[side] - place[-side]).xyz * scale;
  return clscope_direction(cross(across, along) * facing);
}

// It also moves and scales the surface into the camera's view. `facing` is 1 or -1.
kernel void clscope_normals(global float* vertices, global const float4* places, int side, float centre_x,
                            float centre_y, float centre_z, float scale, float facing) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  if (at.x >= side || at.y >= side) return;
  const int2 inner = clamp(at, 1, side - 2);
  float3 normal = clscope_normal(places + inner.y * side + inner.x, side, scale, facing);
  // On the border the normal continues those further in. That hides a torus's seam, and works at a sphere's
  // poles, where a whole row is one point.
  if (inner.x != at.x || inner.y != at.y) {
    const int2 next = 2 * inner - at;
    normal = clscope_direction(2 * normal - clscope_normal(places + next.y * side + next.x, side, scale, facing));
  }
  // No vertex may get behind the camera.
  const float3 place = (places[at.y * side + at.x].xyz - (float3)(centre_x, centre_y, centre_z)) * scale;
  vstore3(clamp(place, -1.8f, 1.8f), 2 * (at.y * side + at.x), vertices);
  vstore3(normal, 2 * (at.y * side + at.x) + 1, vertices);
}

#include "sketch/yours.cl"
