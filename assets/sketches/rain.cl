// Rain: Drops fall on a round pond, and their rings cross.
SLIDER(height, 0.022f, 0.0f, 0.1f)
SLIDER(drops, 9, 1, 20)

float3 vertex(float2 uv, Frame frame) {
  // This bends the square of uv into a disc.
  float2 s = 2 * uv - 1;
  float2 p = s * sqrt(1 - 0.48f * s.yx * s.yx);

  float y = 0.1f * noise((float3)(1.2f * p + 0.4f, 0.3f * frame.time)) * (1.1f - dot(p, p));
  for (int drop = 0; drop < frame.drops; ++drop) {
    float clock = 0.25f * frame.time + 0.618f * drop + 0.3f;
    float age = clock - floor(clock);
    float2 centre = 1.3f * hash((float3)(clock, drop, 5)).xy - 0.65f;
    float ahead = length(p - centre) - 0.8f * age;
    float strength = smoothstep(0.0f, 0.06f, age) * (1 - age);
    y += frame.height * strength * cos(58 * ahead) * exp(-60 * ahead * ahead);
  }
  return (float3)(p.x, y, p.y);
}
