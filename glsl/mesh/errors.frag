// An error map, draped over the surface.
uniform sampler2D errors;

in vec2 place;

out vec4 colour;

void main() { colour = textureLod(errors, place, 0.0); }
