// Stained glass: The camera or a picture, as panes of glass set in lead.
SLIDER(panes, 28, 6, 120)
SLIDER(lead, 0.09f, 0.01f, 0.3f)

// Each cell of a grid has one wandering point, and its pane is all that lies nearest to that.
float2 point_of(float2 cell, Frame frame) {
  return cell + 0.5f + 0.4f * sin(0.4f * frame.time + 6.28f * hash((float3)(cell, 0)).xy);
}

float4 pixel(float2 uv, Frame frame) {
  float2 cells = frame.panes * frame.size / frame.size.y;
  float2 p = uv * cells;
  float2 points[9];
  float2 own = p + 9;
  for (int i = 0; i < 9; ++i) {
    points[i] = point_of(floor(p) + (float2)(i % 3 - 1, i / 3 - 1), frame);
    if (distance(p, points[i]) < distance(p, own)) own = points[i];
  }
  float edge = 1;
  for (int i = 0; i < 9; ++i) {
    if (distance(points[i], own) > 0.01f)
      edge = min(edge, dot(0.5f * (own + points[i]) - p, normalize(points[i] - own)));
  }

  float3 colour = input(mix(own, p, 0.45f) / cells, frame).xyz;
  colour = 1.6f * colour - dot(colour, (float3)(0.17f));  // Glass is more saturated.
  colour *= 0.7f + 0.35f * hash((float3)(own, 1)).x + 0.5f * edge +
            0.1f * noise((float3)(5 * p, own.x));
  float is_glass = smoothstep(0.3f * frame.lead, frame.lead, edge);
  return (float4)(mix((float3)(0.04f), colour, is_glass), 1);
}
