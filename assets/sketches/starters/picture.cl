// Picture: A colour for each pixel.
SLIDER(rings, 20, 1, 80)

// uv runs from 0 to 1, from the bottom left.
float4 pixel(float2 uv, Frame frame) {
  float2 p = (uv - frame.mouse) * frame.size / frame.size.y;
  float wave = sin(frame.rings * length(p) - 3 * frame.time);
  float3 colour = 0.5f + 0.5f * cos(wave + 3 * uv.x + (float3)(3, 4, 5));
  return (float4)(colour, 1);
}
