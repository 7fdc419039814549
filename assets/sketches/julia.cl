// Julia: A fractal in gold filigree, which the mouse reshapes.
SLIDER(closeness, 1.0f, 0.5f, 6.0f)
SLIDER(steps, 160, 20, 500)

float2 times(float2 a, float2 b) {
  return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

float4 pixel(float2 uv, Frame frame) {
  float scale = 1.9f / (frame.closeness * frame.size.y);
  float2 z = (uv - 0.5f) * frame.size * scale;
  float2 c = (float2)(-0.785f, 0.165f) + 0.3f * (frame.mouse - 0.5f);
  c += 0.012f * (float2)(cos(0.3f * frame.time), sin(0.3f * frame.time));

  // The derivative gives the distance to the set, which keeps its finest threads smooth.
  float2 slope = (float2)(1, 0);
  float count = 0;
  for (; count < frame.steps && dot(z, z) < 1e4f; ++count) {
    slope = 2 * times(z, slope);
    z = times(z, z) + c;
  }
  float size = max(length(z), 100.0f);
  float pixels_away = count < frame.steps ? size * log(size) / (length(slope) * scale) : 0;
  float depth = sqrt(max(count - log2(log(size)), 0.0f));

  float3 night = mix((float3)(0.001f, 0.002f, 0.012f), (float3)(0.002f, 0.03f, 0.2f),
                     smoothstep(2.0f, 5.0f, depth));
  float3 light = mix(night, (float3)(0.55f, 0.02f, 0.2f), smoothstep(4.5f, 9.5f, depth));
  light += (float3)(2.4f, 1.1f, 0.2f) * exp(-2.2f * pixels_away * 720 / frame.size.y);
  return (float4)(sqrt(1 - exp(-light)), 1);
}
