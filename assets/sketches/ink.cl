// Ink: Each frame carries the last one along a current, and the mouse pours in more.
SLIDER(current, 1.0f, 0.0f, 3.0f)
SLIDER(seep, 0.008f, 0.0f, 0.05f)

// A current that follows the contours of a hill swirls, and never piles up.
float2 current_at(float2 p, float time) {
  float3 at = (float3)(3 * p, 0.25f * time);
  float right = noise(at + (float3)(0.05f, 0, 0));
  float above = noise(at + (float3)(0, 0.05f, 0));
  float here = noise(at);
  return (float2)(above - here, here - right);
}

float4 pixel(float2 uv, Frame frame) {
  float2 aspect = frame.size / frame.size.y;
  float2 p = uv * aspect;
  float2 flow = current_at(p, frame.time) + 0.3f * current_at(2.7f * p, 2 * frame.time + 9);
  float3 ink = previous(uv - 0.06f * frame.current * flow / aspect, frame).xyz;

  // Fresh stripes seep in, so the current always has something to comb.
  float band = 9 * p.y + 2 * p.x - 0.05f * frame.time;
  float3 fresh = 0.5f + 0.5f * cos(0.75f * band + (float3)(0.6f, 1.7f, 2.7f));
  fresh *= smoothstep(-0.6f, 0.3f, sin(2 * M_PI_F * band));
  ink = mix(ink, 1.3f * fresh, frame.number == 0 ? 1 : frame.seep);

  float away = distance(p, frame.mouse * aspect);
  return (float4)(mix(ink, (float3)(1.3f, 1.1f, 0.7f), exp(-3000 * away * away)), 1);
}
