// A picture with its alpha, stretched over a rectangle.
uniform sampler2D picture;  // Top row first.
uniform vec2 corner;        // The rectangle's top left, on the canvas.
uniform vec2 size;

out vec4 colour;

void main() {
  vec2 place = (gl_FragCoord.xy - corner) * vec2(1.0, -1.0) / size;
  colour = place == clamp(place, 0.0, 1.0) ? textureLod(picture, place, 0.0) : vec4(0.0);
}
