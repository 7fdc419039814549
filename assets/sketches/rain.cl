// Rain: Drops fall on a round pond, and their rings cross.
SLIDER(height, 0.035f, 0.0f, 0.1f)
SLIDER(drops, 7, 1, 20)

float3 vertex(float2 uv, Frame frame) {
  // This bends the square of uv into a disc.
  float2 s = 2 * uv - 1;
  float2 p = s * sqrt(1 - 0.48f * s.yx * s.yx);

  float y = 0.05f * noise((float3)(1.3f * p, 0.3f * frame.time));
  for (int drop = 0; drop < frame.drops; ++drop) {
    float clock = 0.25f * frame.time + 0.618f * drop + 0.3f;
    float age = clock - floor(clock);
    float2 centre = 1.4f * hash((float3)(clock, drop, 0)).xy - 0.7f;
    float ahead = length(p - centre) - 0.9f * age;
    float strength = smoothstep(0.0f, 0.06f, age) * (1 - age) * (1 - age);
    y += frame.height * strength * cos(52 * ahead) * exp(-36 * ahead * ahead);
  }
  return (float3)(p.x, y, p.y);
}
