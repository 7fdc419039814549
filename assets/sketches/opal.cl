// Opal: Noise, folded into itself and lit like wet paint.
SLIDER(fold, 1.0f, 0.0f, 2.0f)
SLIDER(hue, 0.0f, 0.0f, 6.28f)

float height(float2 p, Frame frame) {
  for (int layer = 1; layer <= 3; ++layer) {
    float3 at = (float3)(p * (0.5f + 0.5f * layer), 0.08f * frame.time + 3.3f * layer);
    p += frame.fold * 0.9f / layer * (float2)(noise(at), noise(at + 17.4f));
  }
  return 1.4f * p.x + 2.2f * p.y;
}

float4 pixel(float2 uv, Frame frame) {
  float2 p = 2.2f * (uv - 0.5f) * frame.size / frame.size.y;
  float h = height(p, frame);
  float right = height(p + (float2)(0.004f, 0), frame);
  float above = height(p + (float2)(0, 0.004f), frame);
  float2 slope = (float2)(right - h, above - h) / 0.004f;
  float3 normal = normalize((float3)(0.2f * slope * sin(7 * h), 1));

  float3 paint =
      0.5f + 0.5f * cos(0.9f * h + frame.hue + 1.2f * normal.z + (float3)(1.6f, 2.9f, 3.5f));
  float lit = max(dot(normal, normalize((float3)(-0.5f, 0.6f, 0.7f))), 0.0f);
  float3 light = paint * paint * (0.04f + lit * lit) * (0.62f + 0.38f * cos(7 * h)) +
                 (float3)(1, 0.9f, 0.7f) * pown(lit, 70);
  return (float4)(sqrt(1 - exp(-1.5f * light)), 1);
}
