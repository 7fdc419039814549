// Aurora: Curtains of light over mountains and a lake.
SLIDER(glow, 1.0f, 0.0f, 3.0f)
SLIDER(folds, 1.0f, 0.0f, 2.5f)

float3 sky(float2 p, Frame frame) {
  float3 light = mix((float3)(0.012f, 0.04f, 0.075f), (float3)(0.002f, 0.003f, 0.018f),
                     min(2 * p.y, 1.0f));
  float3 star = hash((float3)(70 * p, 0));
  float2 away = 70 * p - floor(70 * p) - 0.2f - 0.6f * star.xy;
  light += pown(star.z, 18) * exp(-110 * dot(away, away));

  for (int curtain = 0; curtain < 4; ++curtain) {
    float t = 0.12f * frame.time + 7.3f * curtain;
    float x = p.x * (1.15f - 0.4f * p.y) +
              0.12f * frame.folds * noise((float3)(3 * p.x, 1.5f * p.y, t));
    float above = p.y - 0.24f - 0.05f * curtain -
                  0.27f * frame.folds * noise((float3)(1.7f * x, t, 0.5f));
    float rays = 0.65f + 0.3f * noise((float3)(45 * x, 6 * t, 0.5f)) +
                 0.7f * noise((float3)(3 * x, 3 * t, 3.5f));
    float fade = smoothstep(-0.025f, 0.02f, above) * exp(-12 * fabs(above)) +
                 0.08f * exp(-7 * fabs(above));
    float3 colour = mix((float3)(0.03f, 1, 0.35f), (float3)(0.9f, 0.08f, 1.4f),
                        smoothstep(0.02f, 0.3f, above));
    light += frame.glow * colour * fade * rays * rays * 1.3f / (1 + curtain);
  }
  return light;
}

float4 pixel(float2 uv, Frame frame) {
  float2 p = (uv - (float2)(0.5f, 0.28f)) * frame.size / frame.size.y;
  // Below the shore, the lake mirrors it all.
  float depth = max(-p.y, 0.0f);
  float wave = noise((float3)(p.x / (0.1f + depth), 9 / (0.1f + depth), 0.7f * frame.time));
  p = (float2)(p.x + 0.04f * depth * wave, fabs(p.y) * (p.y < 0 ? 1.5f + 0.15f * wave : 1));

  float ridge = 0.07f + 0.13f * p.x * p.x;
  for (float scale = 3; scale < 100; scale *= 2.1f)
    ridge += (0.07f - 0.3f * fabs(noise((float3)(scale * p.x, scale, 0.3f)))) / scale;
  float3 rock = (float3)(0.001f, 0.004f, 0.009f) * (1 + 4 * exp(-40 * p.y));
  float3 light = mix(rock, sky(p, frame), smoothstep(-0.001f, 0.001f, p.y - ridge)) *
                 (depth > 0 ? 0.5f - depth : 1);
  return (float4)(sqrt(1 - exp(-light)), 1);
}
