flat in vec4 mark;

out vec4 colour;

void main() { colour = vec4(mark.rgb, mark.a * (1.0 - smoothstep(0.35, 0.5, distance(gl_PointCoord, vec2(0.5))))); }
