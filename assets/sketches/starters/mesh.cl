// Mesh: A lit surface, with a position for each uv.
SLIDER(height, 0.1f, 0.0f, 0.5f)

// uv runs from 0 to 1, and y is up.
float3 vertex(float2 uv, Frame frame) {
  float2 p = 2 * uv - 1;
  float wave = cos(12 * length(p) - 3 * frame.time);
  return (float3)(p.x, frame.height * wave, p.y);
}
