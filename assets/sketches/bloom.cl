// Bloom: One ribbon winds outward into the petals of a flower.
SLIDER(open, 1.0f, 0.3f, 1.2f)
SLIDER(petals, 5.4f, 2.0f, 8.0f)

// uv.x follows the spiral from the heart, and uv.y runs from a petal's root to its tip.
float3 vertex(float2 uv, Frame frame) {
  float angle = 2 * M_PI_F * 5 * uv.x;
  float petal = fabs(sin(0.5f * frame.petals * angle));
  float reach = uv.y * (0.35f + 0.75f * uv.x) * (0.35f + 0.65f * petal) * (1 - smoothstep(0.985f, 1.0f, uv.x));
  float lean = frame.open * (0.2f + 1.4f * uv.x) + 0.08f * sin(frame.time - 4 * uv.x);
  lean += 0.25f * (petal - 1) - 0.3f * uv.y * uv.y + 0.15f;
  angle += 0.15f * frame.time;
  return reach * (float3)(sin(lean) * cos(angle), cos(lean), sin(lean) * sin(angle));
}
