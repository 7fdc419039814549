// The volume as a lit solid. A ray turns opaque as the highest value it has met climbs through a narrow band
// around `surface`. That gives a crisp surface from long steps, and a picture that changes smoothly with the
// data. Its CPU reference is app/graphics/volume/volume_painter.cpp.
#include "colour_map.glsl"
#include "volume/probe.glsl"

uniform vec3 zenith;
uniform vec3 to_light;
uniform float step_length;
uniform float longest_side;
uniform float surface;
uniform float tint;  // 0 makes the lights white.

const float kBand = 0.1;
const int kShadowTaps = 8;

// How opaque a ray is once it has met this value.
float cover(float value) { return clamp((value - surface) / kBand + 0.5, 0.0, 1.0); }

// How much light a place stops. It is softer than the surface, and so are the shadows.
float matter_at(vec3 place) {
  vec3 inside = clamp(min(place - near_corner, far_corner - place), 0.0, 1.0);
  return inside.x * inside.y * inside.z * clamp((value_at(place) - surface) * 3.0 + 0.3, 0.0, 1.0);
}

// A warm key light and a cool sky, both shadowed by what lies on the way to them.
vec3 lit(vec3 place, vec3 normal, vec3 ray, float value) {
  vec3 lifted = place + 2.0 * normal;
  float before_key = 0.0;
  float before_sky = 0.0;
  for (int tap = 1; tap <= kShadowTaps; ++tap) {
    float reach = longest_side * float(tap * (tap + 1)) * 0.0026;
    // The taps for the sky wind around the way back to the eye.
    vec3 aside = normalize(right) * cos(2.4 * float(tap)) + normalize(up) * sin(2.4 * float(tap));
    before_key += matter_at(lifted + reach * to_light);
    before_sky += matter_at(lifted + reach * (0.6 * aside - 0.5 * ray));
  }
  float key = exp(-1.2 * before_key);
  float sky = exp(-0.75 * before_sky);

  vec3 paint = colour_map(value);
  vec3 light = vec3(1.15, 1.05, 0.9) * key * max(dot(normal, to_light), 0.0) +
               vec3(0.2, 0.23, 0.32) * sky * (1.0 + 0.4 * dot(normal, zenith)) + 0.01;
  float gloss = pow(max(dot(normal, normalize(to_light - ray)), 1e-3), 28.0);
  float rim = pow(1.001 - abs(dot(normal, ray)), 3.0);
  vec3 linear = paint * paint * light + 0.3 * key * gloss + vec3(0.1, 0.17, 0.28) * sky * rim + 0.001;
  return sqrt(mix(linear.ggg, linear, tint));
}

// Where the values rise through `wanted`, between two distances along the ray: two steps of false position.
float crossing(vec3 start, vec3 ray, vec2 distances, vec2 values, float wanted) {
  float guess = mix(distances.x, distances.y, (wanted - values.x) / max(values.y - values.x, 1e-9));
  float found = value_at(start + guess * ray);
  vec2 other = found < wanted ? vec2(distances.y, values.y) : vec2(distances.x, values.x);
  return mix(guess, other.x, abs(wanted - found) / (abs(other.y - found) + 1e-4));
}

struct Surface {
  vec3 place;
  vec3 normal;
  float value;  // Which gives its colour.
};

Surface surface_at(vec3 place) {
  vec3 x = vec3(spacing.x, 0.0, 0.0);
  vec3 y = vec3(0.0, spacing.y, 0.0);
  vec3 z = vec3(0.0, 0.0, spacing.z);
  vec3 lower = vec3(value_at(place - x), value_at(place - y), value_at(place - z));
  vec3 upper = vec3(value_at(place + x), value_at(place + y), value_at(place + z));
  vec3 fall = (lower - upper) / spacing;
  vec3 bend = lower + upper - 2.0 * value_at(place);
  float roughness = dot(bend, bend);
  // Where the values are level, or a speck, there is no direction, so the normal shrinks instead of swinging.
  vec3 normal = fall * inversesqrt(dot(fall, fall) + 0.03 * roughness + 1e-4);

  // The surface has the same value everywhere, so it takes its colour from the material behind it. That lies
  // deeper once it is blurred, and only then is the normal steady enough to follow so far.
  float shallow = max(max(value_at(place - 1.7 * normal), value_at(place - 3.2 * normal)), surface + kBand);
  float deep = max(value_at(place - 0.018 * longest_side * normal), shallow);
  return Surface(place, normal, mix(shallow, deep, 1.0 / (1.0 + 600.0 * roughness)));
}

// The solid's colour, multiplied by its opacity, and that opacity.
// The samples lie whole steps from the ray's start, so leaving out those beyond `stretch` changes nothing.
vec4 march_solid(Ray ray, vec2 stretch) {
  float end = min(ceil(stretch.y / step_length) * step_length, ray.span);
  vec2 distances = vec2(floor(stretch.x / step_length) * step_length);
  vec2 probes = vec2(PROBE(ray.start + distances.y * ray.direction));
  // Where a face of the volume cuts through the solid, it shows the values on that face.
  bool is_on_face = cover(VALUE_OF(probes.y)) > 0.0;
  float covered = 0.0;
  vec3 sum = vec3(0.0);
  do {
    // Marching has a loop of its own, so that neighbouring pixels do their shading together.
    float highest = PROBE_OF(surface + kBand * (covered - 0.5));
    for (bool goes_on = !is_on_face; goes_on; goes_on = !(probes.y > highest) && distances.y < end) {
      distances = vec2(distances.y, min(distances.y + step_length, ray.span));
      probes = vec2(probes.y, PROBE(ray.start + distances.y * ray.direction));
    }

    vec2 values = vec2(VALUE_OF(probes.x), VALUE_OF(probes.y));
    float reached = cover(values.y);
    if (reached > covered) {
      Surface hit = Surface(ray.start, ray.face, values.y);
      if (!is_on_face) {
        // A surface often takes two steps to cross. Looking one step further saves shading it twice.
        vec2 around = distances;
        distances.y = min(distances.y + step_length, ray.span);
        probes.y = PROBE(ray.start + distances.y * ray.direction);
        reached = max(reached, cover(VALUE_OF(probes.y)));
        float wanted = surface + kBand * (covered + reached - 1.0) / 2.0;
        if (wanted > values.y) {
          around = vec2(around.y, distances.y);
          values = vec2(values.y, VALUE_OF(probes.y));
        }
        hit = surface_at(ray.start + crossing(ray.start, ray.direction, around, values, wanted) * ray.direction);
      }
      sum += (reached - covered) * lit(hit.place, hit.normal, ray.direction, hit.value);
      covered = reached;
    }
    is_on_face = false;
  } while (covered < 1.0 && distances.y < end);
  return vec4(sum, covered);
}
