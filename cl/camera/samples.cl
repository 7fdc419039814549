// A picture as it is stored: RGBA pixels, or the planes of a video's frame or of one of its fields.
//
// Macros: DEPTH is 8 or 16 bits for a sample. STORAGE is one of the four below. One sample of U or V stands for
// 2^SHIFT_X by 2^SHIFT_Y pixels. With HALVED, both are 1 and the colours enter the pyramid at its second level.
#include "camera/team.cl"

#define GREY 0
#define YUV 1
#define RGB 2
#define RGBA 3

#if DEPTH == 8
#define SAMPLE uchar
#else
#define SAMPLE ushort
#endif
#define fetch_samples NUMBERED(fetch_, SAMPLE)
#define put_samples NUMBERED(put_, SAMPLE)
// This expands SAMPLE before STRETCHED pastes it.
#define STRETCHED_AS(type, row, x, width, shift) STRETCHED(type, row, x, width, shift)

typedef struct {
  int width, height;
  int pitch;
  int start;
} Plane;

typedef struct {
  Plane planes[3];
  float to_levels;  // From samples to the scale of 8 bits.
} Picture;

// `field` is 0 or 1 for the even or odd rows, and -1 for all.
#define PICTURE_PARAMETERS int frame_width, int frame_height, int field, float to_levels
#define PICTURE picture_of(frame_width, frame_height, field, to_levels)

INLINE Plane plane_of(int width, int height, int field, int start) {
  const Plane whole = {width, height, width, start};
  const Plane every_other_row = {width, (height - field + 1) / 2, 2 * width, start + field * width};
  return field < 0 ? whole : every_other_row;
}

INLINE Picture picture_of(PICTURE_PARAMETERS) {
  const int width = frame_width + (1 << SHIFT_X) - 1 >> SHIFT_X;
  const int height = frame_height + (1 << SHIFT_Y) - 1 >> SHIFT_Y;
  const int second = frame_width * frame_height;
  const Picture picture = {{plane_of(frame_width, frame_height, field, 0), plane_of(width, height, field, second),
                            plane_of(width, height, field, second + width * height)},
                           to_levels};
  return picture;
}

INLINE int stored_row(Plane plane, int y) { return plane.start + min(max(y, 0), plane.height - 1) * plane.pitch; }

// One plane's samples, at its own size.
INLINE Real plane_samples(__global const SAMPLE* frame, Plane plane, int x, int y) {
  return to_real(fetch_samples(frame + stored_row(plane, y), x, plane.width));
}

#if STORAGE == RGBA
// Red, green, blue and alpha.
INLINE void rgba_at(__global const SAMPLE* frame, Plane plane, int x, int y, Whole* samples) {
  __global const uint* words = (__global const uint*)frame + stored_row(plane, y) * (DEPTH / 8);
#if DEPTH == 8
  const WITH_LANES(uint) pixels = fetch_uint(words, x, plane.width);
  UNROLL for (int k = 0; k < 4; ++k) samples[k] = to_whole(pixels >> 8 * k & 0xFF);
#else
  LANES_OF(uint) halves[2];
  FOR_EACH_LANE(LANES) {
    const int place = 2 * min(max(x + lane, 0), plane.width - 1);
    halves[0].lane[lane] = words[place];
    halves[1].lane[lane] = words[place + 1];
  }
  UNROLL for (int k = 0; k < 4; ++k) samples[k] = to_whole(halves[k / 2].all >> 16 * (k % 2) & 0xFFFF);
#endif
}
#endif

// The three samples that give the colour of a pixel. Those that a grey picture lacks are 0.
INLINE void samples_at(__global const SAMPLE* frame, Picture picture, int x, int y, Real* samples) {
#if STORAGE == RGBA
  Whole rgba[4];
  rgba_at(frame, picture.planes[0], x, y, rgba);
  UNROLL for (int k = 0; k < 3; ++k) samples[k] = to_real(rgba[k]);
#else
  samples[0] = plane_samples(frame, picture.planes[0], x, y);
  UNROLL for (int k = 1; k < 3; ++k) {
    const Plane plane = picture.planes[k];
    __global const SAMPLE* row = frame + stored_row(plane, y >> SHIFT_Y);
    samples[k] = STORAGE == GREY ? 0 : STRETCHED_AS(SAMPLE, row, x, plane.width, SHIFT_X);
  }
#endif
}

// Turns samples into brightness and two colours. In these, noise that is independent in R, G and B still is.
INLINE void to_channels(Real* samples, float to_levels) {
  if (STORAGE >= RGB) {
    const Real red = samples[0], green = samples[1], blue = samples[2];
    samples[0] = (red + green + blue) * (1.0f / 3);
    samples[1] = (red - blue) * 0.5f;
    samples[2] = (red + blue) * 0.25f - green * 0.5f;
  }
  UNROLL for (int k = 0; k < 3; ++k) samples[k] *= to_levels;
}
