// Where a pixel lies on the map.
uniform vec2 corner;  // The map's top left, on the canvas.
uniform vec2 elements_per_pixel;
uniform ivec3 map;  // Its columns, its rows, and the length of the last row.

// In elements from the top left.
vec2 pixel_place() { return (gl_FragCoord.xy - corner) * vec2(1.0, -1.0) * elements_per_pixel; }

bool is_on_map(vec2 place) {
  int columns = int(place.y) == map.y - 1 ? map.z : map.x;
  return all(greaterThanEqual(place, vec2(0.0))) && all(lessThan(place, vec2(columns, map.y)));
}
