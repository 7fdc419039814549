// Gyroid: A minimal surface flows through a ball.
SLIDER(cells, 2.6f, 1.0f, 6.0f)
SLIDER(wall, 0.4f, 0.1f, 1.0f)

float voxel(float3 place, Frame frame) {
  float3 p = 2 * M_PI_F * frame.cells * (place - 0.5f) + 0.4f * frame.time;
  float sheet = dot(sin(p), cos(p.yzx));
  float inside_wall = 1 - 0.5f * sheet * sheet / (frame.wall * frame.wall);
  float inside_ball = 0.5f + 22 * (0.47f - length(place - 0.5f));
  // The deeper a place lies, the higher its value, and so the colour changes towards the middle.
  return max(min(inside_wall, inside_ball), 0.0f);
}
