// Knot: A rope of twisting strands, tied around a torus.
SLIDER(loops, 5, 1, 9)
SLIDER(thickness, 0.13f, 0.02f, 0.25f)
SLIDER(strands, 0.2f, 0.0f, 0.5f)

float3 curve(float angle, Frame frame) {
  float around = round(frame.loops) * angle + 0.6f * frame.time;
  float radius = 1 + 0.4f * cos(around);
  return (float3)(radius * cos(2 * angle), 0.3f * sin(around), radius * sin(2 * angle));
}

// uv.x runs along the rope, and uv.y around it.
float3 vertex(float2 uv, Frame frame) {
  float2 angle = 2 * M_PI_F * uv;
  float3 ahead = normalize(curve(angle.x + 0.02f, frame) - curve(angle.x - 0.02f, frame));
  float3 side = normalize(cross(ahead, (float3)(0, 1, 0)));
  float turn = angle.y + 9 * angle.x - frame.time;
  float3 outward = cos(turn) * side + sin(turn) * cross(side, ahead);
  return curve(angle.x, frame) +
         outward * frame.thickness * (1 + frame.strands * cos(5 * angle.y));
}
