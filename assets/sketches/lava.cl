// Lava: Blobs rise, merge and part, as in a lamp.
SLIDER(blobs, 14, 1, 30)
SLIDER(radius, 0.085f, 0.03f, 0.15f)

float voxel(float3 place, Frame frame) {
  float sum = 0;
  for (int blob = 0; blob < frame.blobs; ++blob) {
    float3 own = hash((float3)(blob, 3, 0));
    float3 away = place - 0.5f - 0.32f * sin((0.3f + 0.5f * own.yzx) * frame.time + 6.28f * own + blob);
    float radius = frame.radius * (0.6f + 0.9f * own.y);
    sum += exp(-0.7f * dot(away, away) / (radius * radius));
  }
  return sum;
}
