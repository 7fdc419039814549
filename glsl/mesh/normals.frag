// The colours of a normal map: a flat surface is pale blue.
in vec3 normal;

out vec4 colour;

void main() { colour = vec4(normalize(normal).xzy * 0.5 + 0.5, 1.0); }
