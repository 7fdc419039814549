// Filter: A new colour for each pixel of the camera or a file.
SLIDER(ripple, 0.01f, 0.0f, 0.05f)

// input gives the picture's colour at any uv.
float4 pixel(float2 uv, Frame frame) {
  uv.x += frame.ripple * sin(40 * uv.y + 3 * frame.time);
  return input(uv, frame);
}
