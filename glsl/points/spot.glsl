// A body's spot on a layer. Lengths are in the layer's texels.
#include "points/camera.glsl"

uniform vec2 canvas;
uniform vec2 layer_size;
uniform float margin;
uniform float radius;
uniform float peak;
uniform float brightest;
uniform float falloff;

vec3 colour_of(float galaxy, vec3 motion, float youth) {
  float speed = smoothstep(0.15, 1.05, length(motion));
  vec3 cool = mix(vec3(0.10, 0.10, 1.3), vec3(0.07, 0.58, 1.15), speed);
  vec3 warm = mix(vec3(1.1, 0.04, 0.28), vec3(1.25, 0.36, 0.05), speed);
  vec3 young = mix(cool, warm, galaxy);
  vec3 old = mix(vec3(0.62, 0.66, 0.85), vec3(1.0, 0.6, 0.26), galaxy);
  return youth < 0.0 ? 0.1 * (young + old) : mix(old, 1.7 * young, youth);
}

// Returns whether the body is drawn. `spot_light` is that at the spot's centre.
bool place_spot(int number, vec4 body_position, vec4 body_velocity, out vec2 spot_centre, out vec3 spot_light) {
  vec4 clip = to_clip * vec4(body_position.xyz, 1.0);
  spot_centre = (clip.xy / clip.w + 1.0) / 2.0 * canvas + margin;
  // A star fades before it reaches the camera.
  spot_light = colour_of(body_position.w, body_velocity.xyz, body_velocity.w) * peak *
               pow(1.0 + float(number) / brightest, falloff) * smoothstep(kNearest, 0.5, clip.w) / (clip.w * clip.w);
  return clip.w > kNearest;
}

// A spot is soft and round. It has faded to nothing at its edge, so how a driver rounds points cannot show.
float share_of_light(vec2 from_centre) {
  vec2 offset = from_centre / radius;
  float fade = max(1.0 - dot(offset, offset), 0.0);
  return fade * fade * fade;
}
