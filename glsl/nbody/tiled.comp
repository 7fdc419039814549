// cl/nbody/tiled.cl in GLSL, with the same tile, data layout and arithmetic, so that only the API differs.
// A pass may not read its target, so the total of the batches before this one comes in a buffer of its own.
#include "compute.glsl"

struct Body {
  vec4 position;
  vec4 velocity;
};

layout(local_size_x = TILE) in;
layout(std430, binding = 0) restrict readonly buffer Before { Body before[]; };
layout(std430, binding = 1) restrict readonly buffer Earlier { Body earlier[]; };
layout(std430, binding = 2) restrict writeonly buffer After { Body after[]; };

uniform float first_source, end_source, bodies, kick;

const float kTimeStep = 1.0 / STEPS_PER_UNIT;
const float kSofteningSquared = 1.0 / (SOFTENINGS_PER_UNIT * SOFTENINGS_PER_UNIT);

shared vec4 tile[TILE];

vec4 position_of(int body, int end) { return body < end ? before[body].position : vec4(1e18); }

vec3 add_pull(vec3 pull, vec3 target, vec3 source) {
  vec3 apart = source - target;
  float root = inversesqrt(fma(apart.x, apart.x, fma(apart.y, apart.y, fma(apart.z, apart.z, kSofteningSquared))));
  return fma(apart, vec3(root * root * root), pull);
}

Body moved(Body body, vec3 pull) {
  body.velocity.xyz += kick * pull;
  body.position.xyz += kTimeStep * body.velocity.xyz;
  return body;
}

void main() {
  int first = int(first_source), end = int(end_source), count = int(bodies);
  int item = int(gl_LocalInvocationID.x);
  int body = group_id().x * TILE + item;
  vec3 target = position_of(body, count).xyz;

  vec3 pull = vec3(0);
  for (int start = first; start < end; start += TILE) {
    tile[item] = position_of(start + item, end);
    barrier();
    vec3 part = vec3(0);
    for (int source = 0; source < TILE; ++source) part = add_pull(part, target, tile[source].xyz);
    pull += part;
    barrier();
  }

  if (body >= count) return;
  if (first > 0) pull += earlier[body].velocity.xyz;
  if (end < count) {
    after[body].velocity = vec4(pull, 0);
  } else {
    // NVIDIA's compiler will not pass a whole struct out of a readonly buffer.
    after[body] = moved(Body(before[body].position, before[body].velocity), pull);
  }
}
