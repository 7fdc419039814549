uniform mat4 to_clip;  // Makes w 1 at the distance of the origin.

// Nearer to the camera than this, a body is not drawn.
const float kNearest = 0.1;
