// Ink: Each frame carries the last one along a current, and the mouse pours in more.
SLIDER(current, 1.0f, 0.0f, 3.0f)
SLIDER(fading, 0.006f, 0.0f, 0.05f)

// A current that follows the contours of a hill swirls, and never piles up.
float2 current_at(float2 p, float time) {
  float3 at = (float3)(3 * p, 0.25f * time);
  float2 slope = (float2)(noise(at + (float3)(0.05f, 0, 0)), noise(at + (float3)(0, 0.05f, 0))) - noise(at);
  return (float2)(slope.y, -slope.x);
}

float4 pixel(float2 uv, Frame frame) {
  float2 aspect = frame.size / frame.size.y;
  float2 p = uv * aspect;
  float2 flow = current_at(p, frame.time) + 0.3f * current_at(2.7f * p, 2 * frame.time + 9);
  float3 ink = previous(uv - 0.07f * frame.current * flow / aspect, frame).xyz * (1 - frame.fading);

  for (int pen = 0; pen < 9; ++pen) {
    float2 tip = pen == 0 ? frame.mouse : 0.5f + 0.4f * sin((float2)(0.5f, 0.7f) * frame.time + pen * (float2)(0.8f, 2.4f));
    float3 colour = 0.6f + 0.5f * cos(0.5f * pen + 0.6f * frame.time + (float3)(0, 2, 4));
    // The first frame has a wash of each colour, for the current to work on.
    float away = distance(p, tip * aspect);
    ink = mix(ink, colour, frame.number == 0 ? 0.8f * exp(-60 * away * away) : 0.8f * exp(-3000 * away * away));
  }
  return (float4)(ink, 1);
}
