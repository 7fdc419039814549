// A soft round spot. It has faded to nothing at the point's edge, so how a driver rounds points cannot show.
uniform float radius;

flat in vec2 centre;
flat in vec3 light;

out vec4 colour;

void main() {
  vec2 offset = (gl_FragCoord.xy - centre) / radius;
  float fade = max(1.0 - dot(offset, offset), 0.0);
  colour = vec4(light * (fade * fade * fade), 0.0);
}
