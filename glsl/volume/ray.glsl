// A pixel's ray through the volume. Places are from its first corner, in the shortest side of a voxel.
uniform vec3 spacing;      // A voxel's sides.
uniform vec3 per_side;     // Turns a place into texture coordinates.
uniform vec3 near_corner;  // The two corners bound the part that is not clipped away.
uniform vec3 far_corner;
uniform vec3 eye;
uniform vec2 middle;   // Of the canvas.
uniform vec3 forward;  // The ray through there.
uniform vec3 right;    // What one pixel adds to it.
uniform vec3 up;

struct Ray {
  vec3 direction;
  vec3 start;   // Where it enters the volume.
  vec3 face;    // The normal there.
  float entry;  // How far that is from the eye.
  float span;   // How long it stays inside; not positive if it misses.
};

Ray ray_through(vec2 pixel) {
  vec2 offset = pixel - middle;
  vec3 direction = normalize(forward + offset.x * right + offset.y * up);
  vec3 per_length = mix(vec3(1.0), vec3(-1.0), lessThan(direction, vec3(0.0))) / max(abs(direction), 1e-9);
  vec3 entries = min((near_corner - eye) * per_length, (far_corner - eye) * per_length);
  vec3 exits = max((near_corner - eye) * per_length, (far_corner - eye) * per_length);
  float entry = max(max(entries.x, entries.y), entries.z);
  return Ray(direction, eye + entry * direction, normalize(-sign(direction) * step(entry, entries)), entry,
             min(min(exits.x, exits.y), exits.z) - entry);
}
