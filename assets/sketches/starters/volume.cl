// Volume: A value for each place in a cube.
SLIDER(lumps, 0.35f, 0.0f, 1.0f)

// place runs from 0 to 1. Above 0.5 is solid.
float voxel(float3 place, Frame frame) {
  float ball = 1.9f - 3.7f * length(place - 0.5f);
  return ball + frame.lumps * noise(5 * place + 0.5f * frame.time);
}
