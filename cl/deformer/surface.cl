// One work-item a vertex: its height is a sum of travelling sine waves, and its normal comes from their
// derivatives, so no vertex reads another.
#include "deformer/trigonometry.cl"

// A wave's height, and its slope along x and z.
typedef float3 Wave;

// The angle is wrapped before it is scaled, because the fast sines are only accurate near zero.
float2 sine_and_cosine(float turns) {
  const float angle = (turns - rint(turns)) * (2.0f * M_PI_F);
  return (float2)(SIN(angle), COS(angle));
}

Wave swell(float2 place, float2 turns_per_unit, float amplitude, float phase) {
  const float2 wave = amplitude * sine_and_cosine(dot(place, turns_per_unit) - phase);
  return (Wave)(wave.x, wave.y * (2.0f * M_PI_F) * turns_per_unit);
}

// Rings that spread from `centre` and fade with distance. The softened radius keeps the centre smooth.
Wave ripple(float2 place, float2 centre, float turns_per_unit, float amplitude, float phase) {
  const float2 outward = place - centre;
  const float radius = sqrt(dot(outward, outward) + 0.004f);
  const float fade = 1.0f / (1.0f + 5.0f * radius * radius);
  const float2 wave = amplitude * fade * sine_and_cosine(radius * turns_per_unit - phase);
  const float slope = wave.y * (2.0f * M_PI_F) * turns_per_unit - wave.x * 10.0f * radius * fade;
  return (Wave)(wave.x, slope / radius * outward);
}

// `cycle` runs from 0 to 1, and each wave travels a whole number of wavelengths in that time.
// A vertex is a position and then a normal: one buffer, since OpenCL pays for each that it takes from OpenGL.
kernel void deform(global float* vertices, int side, float cycle) {
  const int column = get_global_id(0);
  const int row = get_global_id(1);
  if (column >= side || row >= side) return;

  const float2 place = (float2)(2 * column - (side - 1), 2 * row - (side - 1)) / (float)(side - 1);
  const Wave surface = swell(place, (float2)(0.55f, 0.3f), 0.075f, cycle) +
                       ripple(place, (float2)(-0.1f, -0.05f), 4.25f, 0.085f, 4.0f * cycle) +
                       ripple(place, (float2)(0.55f, 0.5f), 9.0f, 0.012f, 7.0f * cycle);

  const int vertex = row * side + column;
  const float3 normal = (float3)(-surface.y, 1.0f, -surface.z);
  vstore3((float3)(place.x, surface.x, place.y), 2 * vertex, vertices);
  vstore3(normal * rsqrt(dot(normal, normal)), 2 * vertex + 1, vertices);
}
