// Bloom: One ribbon winds outward into the petals of a flower.
SLIDER(open, 1.0f, 0.3f, 1.2f)
SLIDER(petals, 17, 5, 30)

// uv.x follows the spiral from the heart, and uv.y runs from a petal's root to its tip.
float3 vertex(float2 uv, Frame frame) {
  float count = round(frame.petals) * uv.x;
  float petal = fabs(sin(M_PI_F * count));
  float angle = 1.43f * count + 0.15f * frame.time;
  float reach = uv.y * (0.35f + 0.75f * uv.x) * (0.35f + 0.65f * petal);
  float lean = frame.open * (0.2f + 1.4f * uv.x) + 0.08f * sin(frame.time - 4 * uv.x);
  lean += 0.25f * (petal - 1) - 0.3f * uv.y * uv.y + 0.15f;
  return reach * (float3)(sin(lean) * cos(angle), cos(lean), sin(lean) * sin(angle));
}
