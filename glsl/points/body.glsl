// A body, straight from the buffer that the kernels wrote.
#include "points/camera.glsl"

layout(location = 0) in vec4 position;  // w is the body's galaxy, 0 or 1.
layout(location = 1) in vec4 velocity;  // w is its youth, which picks its colour.

const vec4 kNowhere = vec4(2.0, 2.0, 2.0, 1.0);
