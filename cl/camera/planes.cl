// One level of the pyramid is a buffer of float planes: brightness and two colours, on the scale of 8 bits. With
// TEMPORAL, a plane comes before them that holds the share of the noise's variance that merging frames has left.
// Each plane has a border, and room beyond that for the last teams to run over, so only its first writer clamps.
//
// Macros: BORDER, TEMPORAL, and the places of the constants that camera/predict.cl works out.
#include "camera/team.cl"

typedef struct {
  int width, height;
  int pitch;  // From one row to the next.
  int plane;  // From one plane to the next.
} Level;

INLINE Level level_of(int width, int height) {
  const int pitch = (width + 2 * BORDER + 63) / 32 * 32;
  const Level level = {width, height, pitch, pitch * (height + 3 * BORDER)};
  return level;
}

INLINE Level coarser(Level level) { return level_of((level.width + 1) / 2, (level.height + 1) / 2); }

// The channel is 0 for brightness, and -1 for the share of noise.
INLINE int place_of(Level level, int channel, int x, int y) {
  return (channel + TEMPORAL) * level.plane + (y + BORDER) * level.pitch + x + BORDER;
}

// The row's start, or that of the nearest row of the picture.
INLINE int row_of(Level level, int channel, int y) { return place_of(level, channel, 0, min(max(y, 0), level.height - 1)); }

// The log2 of how much more variance the noise has at this brightness than at 40% grey.
INLINE Real log_noise_at(Real brightness, __global const float* constants) {
  const Real from_grey = at_most(at_least(brightness, 0), 255) * (1.0f / 255) - 0.4f;
  return from_grey * (constants[BRIGHTNESS_CURVE] + from_grey * constants[BRIGHTNESS_CURVE + 1]);
}
