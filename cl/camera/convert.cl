// From the stored picture to the pyramid's planes, and back.
#define TEAM 32
#include "camera/planes.cl"
#include "camera/samples.cl"

#define FULL_CHANNELS (STORAGE == GREY || HALVED ? 1 : 3)

#if !TEMPORAL
__kernel void unpack(__global const SAMPLE* restrict frame, __global float* restrict finest,
                     __global float* restrict second, PICTURE_PARAMETERS) {
  const Picture picture = PICTURE;
  const Level level = level_of(picture.planes[0].width, picture.planes[0].height);
  const Level next = coarser(level);
  const int x = get_global_id(0) * LANES;
  if (x >= level.width) return;
  UNROLL for (int row = 0; row < ROWS; ++row) {
    const int y = get_global_id(1) * ROWS + row;
    if (y >= level.height) return;
    Real channels[3];
    samples_at(frame, picture, x, y, channels);
    to_channels(channels, to_levels);
    UNROLL for (int k = 0; k < FULL_CHANNELS; ++k) AT(float, finest + place_of(level, k, x, y)) = channels[k];
    if (!HALVED || x >= next.width || y >= next.height) continue;
    UNROLL for (int k = 1; k < 3; ++k) {
      AT(float, second + place_of(next, k, x, y)) = plane_samples(frame, picture.planes[k], x, y) * to_levels;
    }
  }
}
#endif

INLINE WITH_LANES(uint) rounded(Real levels, float to_levels, int white) {
  return WITH_LANES(as_uint)(to_whole(at_most(at_least(levels * (1 / to_levels) + 0.5f, 0), white)));
}

INLINE void put_plane(__global SAMPLE* frame, Plane plane, int x, int y, WITH_LANES(uint) samples) {
  if (y < plane.height) put_samples(frame + stored_row(plane, y), x, plane.width, WITH_LANES(NUMBERED(convert_, SAMPLE))(samples));
}

// The mean of the pixels that one sample of U or V stands for.
INLINE Real colour_sample(__global const float* colours, Level level, int channel, int x, int y) {
  if (HALVED || SHIFT_X + SHIFT_Y == 0) return fetch_float(colours + row_of(level, channel, y), x, level.width);
  Lanes sums = {(Real)0};
  for (int down = 0; down < 1 << SHIFT_Y; ++down) {
    __global const float* row = colours + row_of(level, channel, (y << SHIFT_Y) + down);
    UNROLL for (int across = 0; across < 1 << SHIFT_X; ++across) {
      FOR_EACH_LANE(LANES) sums.lane[lane] += row[min((x + lane << SHIFT_X) + across, level.width - 1)];
    }
  }
  return sums.all * (1.0f / (1 << SHIFT_X + SHIFT_Y));
}

// Strong noise also shifts the mean: a tone curve bends it toward black, and clipping cuts off its tails. Pure black
// and white stay as they are.
INLINE void restore_tone(Real* channels, __global const float* shares) {
  const Real level = at_most(at_least(channels[0], 0), 255);
  const Real from_grey = level * (1.0f / 255) - 0.4f;
  const Real near_black = power_of_two(level * (-1.0f / 24)), near_white = power_of_two((level - 255) * (1.0f / 24));
  const Real share = at_most(level * 0.25f, 1) * at_most((255 - level) * 0.25f, 1);
  UNROLL for (int k = 0; k < 3; ++k, shares += 4) {
    channels[k] += share * (shares[0] + shares[1] * from_grey + shares[2] * near_black + shares[3] * near_white);
  }
}

// `colours` is of the second level if they are HALVED. Alpha comes from `noisy`.
__kernel void pack(__global const float* restrict brightness, __global const float* restrict colours,
                   __global const float* restrict constants, __global const SAMPLE* restrict noisy,
                   __global SAMPLE* restrict frame, int white, PICTURE_PARAMETERS) {
  const Picture picture = PICTURE;
  const Plane first = picture.planes[0];
  const Level level = level_of(first.width, first.height);
  const int x = get_global_id(0) * LANES;
  if (x >= level.width) return;
  UNROLL for (int row = 0; row < ROWS; ++row) {
    const int y = get_global_id(1) * ROWS + row;
    if (y >= level.height) return;
#if STORAGE < RGB
    put_plane(frame, first, x, y, rounded(AT(float, brightness + place_of(level, 0, x, y)), to_levels, white));
    if (STORAGE == GREY || x >= picture.planes[1].width || y >= picture.planes[1].height) continue;
    UNROLL for (int k = 1; k < 3; ++k) {
      const Real colour = colour_sample(colours, HALVED ? coarser(level) : level, k, x, y);
      put_plane(frame, picture.planes[k], x, y, rounded(colour, to_levels, white));
    }
#else
    Real channels[3];
    UNROLL for (int k = 0; k < 3; ++k) channels[k] = AT(float, (k == 0 ? brightness : colours) + place_of(level, k, x, y));
    restore_tone(channels, constants + TONE);
    const Real mean = channels[0], red_less_blue = channels[1], magenta = channels[2] * (2.0f / 3);
    const WITH_LANES(uint) rgb[3] = {rounded(mean + magenta + red_less_blue, to_levels, white),
                                     rounded(mean - 2 * magenta, to_levels, white),
                                     rounded(mean + magenta - red_less_blue, to_levels, white)};
#if STORAGE == RGB
    UNROLL for (int k = 0; k < 3; ++k) put_plane(frame, picture.planes[k], x, y, rgb[k]);
#else
    Whole old[4];
    rgba_at(noisy, first, x, y, old);
    const WITH_LANES(uint) alpha = WITH_LANES(as_uint)(old[3]);
    __global uint* words = (__global uint*)frame + stored_row(first, y) * (DEPTH / 8);
#if DEPTH == 8
    put_uint(words, x, first.width, rgb[0] | rgb[1] << 8 | rgb[2] << 16 | alpha << 24);
#else
    const LANES_OF(uint) halves[2] = {{rgb[0] | rgb[1] << 16}, {rgb[2] | alpha << 16}};
    FOR_EACH_LANE(first.width - x) vstore2((uint2)(halves[0].lane[lane], halves[1].lane[lane]), x + lane, words);
#endif
#endif
#endif
  }
}
