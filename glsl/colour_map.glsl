// Eight display colours, evenly spaced over the window.
uniform vec3 stops[8];
uniform float window_low;
uniform float stops_per_value;

vec3 colour_map(float value) {
  float place = (value - window_low) * stops_per_value;
  vec3 colour = stops[0];
  for (int stop = 0; stop < 7; ++stop) colour = mix(colour, stops[stop + 1], clamp(place - float(stop), 0.0, 1.0));
  return colour;
}
