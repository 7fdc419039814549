// Gyroid: A minimal surface flows through a ball.
SLIDER(cells, 2.3f, 1.0f, 6.0f)
SLIDER(wall, 0.5f, 0.1f, 1.0f)

float voxel(float3 place, Frame frame) {
  float3 p = 2 * M_PI_F * frame.cells * (place - 0.5f) + 0.4f * frame.time;
  float sheet = dot(sin(p), cos(p.yzx));
  float radius = length(place - 0.5f);
  // The wall thins out towards the ball's skin, which rounds off its edges.
  float outside = max(radius - 0.38f, 0.0f) / 0.1f;
  return 0.92f * exp(-0.6f * (sheet * sheet / (frame.wall * frame.wall) + outside * outside));
}
