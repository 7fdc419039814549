// The dark glow behind every scene, as a display colour.
uniform vec2 canvas;  // Its size in pixels.

vec3 backdrop() {
  vec2 from_glow = gl_FragCoord.xy / canvas - vec2(0.5, 0.62);
  float glow = 1.0 / (1.0 + 5.0 * dot(from_glow, from_glow));
  // Half a level of dither keeps so dark a gradient from banding on a projector.
  float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
  return mix(vec3(0.016, 0.02, 0.04), vec3(0.095, 0.115, 0.21), glow * glow) + dither / 255.0;
}
