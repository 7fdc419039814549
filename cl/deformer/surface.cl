// A vertex's height is a sum of travelling sine waves, and its normal comes from their derivatives, so no vertex
// reads another. A work-item has one vertex, or on a CPU as many as a vector has lanes.
#include "common/lanes.cl"
#include "deformer/trigonometry.cl"

// The height of the surface, and its slope along x and z.
typedef struct {
  Real height, slope_x, slope_z;
} Surface;

// The angle is wrapped before it is scaled, because the fast sines are only accurate near zero.
Real angle_of(Real turns) { return (turns - rint(turns)) * (2.0f * M_PI_F); }

Surface swell(Real x, float z, float2 turns_per_unit, float amplitude, float phase) {
  const Real angle = angle_of(x * turns_per_unit.x + z * turns_per_unit.y - phase);
  const Real slope = amplitude * COS(angle) * (2.0f * M_PI_F);
  return (Surface){amplitude * SIN(angle), slope * turns_per_unit.x, slope * turns_per_unit.y};
}

// Rings that spread from x = z = 0 and fade with distance. The softened radius keeps the centre smooth.
void add_ripple(Surface* surface, Real x, float z, float turns_per_unit, float amplitude, float phase) {
  const Real radius = sqrt(x * x + z * z + 0.004f);
  const Real fade = 1.0f / (1.0f + 5.0f * radius * radius);
  const Real angle = angle_of(radius * turns_per_unit - phase);
  const Real height = amplitude * fade * SIN(angle);
  const Real slope =
      amplitude * fade * COS(angle) * (2.0f * M_PI_F) * turns_per_unit - height * 10.0f * radius * fade;
  surface->height += height;
  surface->slope_x += slope / radius * x;
  surface->slope_z += slope / radius * z;
}

// `cycle` runs from 0 to 1, and each wave travels a whole number of wavelengths in that time.
// A vertex is a position and then a normal: one buffer, since OpenCL pays for each that it takes from OpenGL.
kernel void deform(global float* vertices, int side, float cycle) {
  const int column = get_global_id(0) * LANES;
  const int row = get_global_id(1);
  if (column >= side || row >= side) return;

  const Lanes x = {(2.0f * counting_from(column) - (float)(side - 1)) / (float)(side - 1)};
  const float z = (float)(2 * row - (side - 1)) / (float)(side - 1);
  Surface surface = swell(x.all, z, (float2)(0.55f, 0.3f), 0.075f, cycle);
  add_ripple(&surface, x.all + 0.1f, z + 0.05f, 4.25f, 0.085f, 4.0f * cycle);
  add_ripple(&surface, x.all - 0.55f, z - 0.5f, 9.0f, 0.012f, 7.0f * cycle);

  const Lanes height = {surface.height};
  const Lanes up = {rsqrt(surface.slope_x * surface.slope_x + 1.0f + surface.slope_z * surface.slope_z)};
  const Lanes lean_x = {-surface.slope_x * up.all}, lean_z = {-surface.slope_z * up.all};
  FOR_EACH_LANE(side - column) {
    const int vertex = row * side + column + lane;
    vstore3((float3)(x.lane[lane], height.lane[lane], z), 2 * vertex, vertices);
    vstore3((float3)(lean_x.lane[lane], up.lane[lane], lean_z.lane[lane]), 2 * vertex + 1, vertices);
  }
}
