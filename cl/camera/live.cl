// A camera or a video reaches the window as RGBA, but it was YUV with halved colours, and so was its noise. These
// kernels turn such a picture back into 4:2:0 of 16 bits, and the result into RGBA. That is also half the work.
//
// Macros: those of camera/samples.cl, for the RGBA picture.
#define TEAM 32
#include "camera/samples.cl"

// In 256ths of a level. It is all whole numbers, so every driver gives the same planes.
INLINE Whole brightness_of(WITH_LANES(uint) pixels) {
  return to_whole(77 * (pixels & 0xFF) + 150 * (pixels >> 8 & 0xFF) + 29 * (pixels >> 16 & 0xFF));
}

__kernel void to_planes(__global const uint* restrict pixels, __global ushort* restrict planes, int width, int height) {
  const int half_width = (width + 1) / 2, half_height = (height + 1) / 2;
  const int x = get_global_id(0) * LANES;
  UNROLL for (int row = 0; row < ROWS; ++row) {
    const int y = get_global_id(1) * ROWS + row;
    if (x >= width || y >= height) return;
    const Whole own = brightness_of(fetch_uint(pixels + y * width, x, width));
    put_ushort(planes + y * width, x, width, WITH_LANES(convert_ushort)(own));
    if (x >= half_width || y >= half_height) continue;

    Whole blue = 0, red = 0;
    UNROLL for (int i = 0; i < 4; ++i) {
      const WITH_LANES(uint) four = EVERY_OTHER(uint, pixels + min(2 * y + i / 2, height - 1) * width, 2 * x + i % 2, width);
      blue += to_whole(four >> 8 & 0xFF00) - brightness_of(four);
      red += to_whole(four << 8 & 0xFF00) - brightness_of(four);
    }
    __global ushort* colours = planes + width * height + y * half_width;
    put_ushort(colours, x, half_width, WITH_LANES(convert_ushort)((9 * blue >> 6) + 32768));
    put_ushort(colours + half_width * half_height, x, half_width, WITH_LANES(convert_ushort)((11 * red >> 6) + 32768));
  }
}

INLINE WITH_LANES(uint) byte_of(Real level) { return WITH_LANES(as_uint)(to_whole(at_most(at_least(level + 0.5f, 0), 255))); }

// The finest colours are not in the planes. The less noise there is to remove, the more of them is kept.
__kernel void from_planes(__global const ushort* restrict planes, __global const uint* restrict noisy,
                          __global uint* restrict denoised, __global const float* restrict noise, float chroma,
                          int width, int height) {
  const int half_width = (width + 1) / 2, half_height = (height + 1) / 2;
  const int x = get_global_id(0) * LANES, top = get_global_id(1) * ROWS;
  if (x >= width) return;
  const float kept = 1 / (1 + 4 * (chroma * noise[1]) * (chroma * noise[1]));
  const Real right = to_real(x + LANE_NUMBERS & 1) * -0.5f + 0.75f;
  Real colours[2][ROWS / 2 + 2];
  UNROLL for (int k = 0; k < 2; ++k) {
    UNROLL for (int i = 0; i < ROWS / 2 + 2; ++i) {
      __global const ushort* row = planes + width * height + (k * half_height + min(max(top / 2 - 1 + i, 0), half_height - 1)) * half_width;
      const Real sample = (1 - right) * STRETCHED(ushort, row, x - 1, half_width, 1) + right * STRETCHED(ushort, row, x + 1, half_width, 1);
      colours[k][i] = (sample - 32768) * (k == 0 ? 1.0f / 144 : 1.0f / 176);
    }
  }
  UNROLL for (int i = 0; i < ROWS; ++i) {
    const int y = top + i;
    if (y >= height) return;
    const WITH_LANES(uint) old = fetch_uint(noisy + y * width, x, width);
    const Real old_brightness = to_real(brightness_of(old)) * (1.0f / 256);
    Real blue_and_red[2];
    UNROLL for (int k = 0; k < 2; ++k) {
      const Real smooth = 0.75f * colours[k][1 + i / 2] + 0.25f * colours[k][i / 2 + i % 2 * 2];
      blue_and_red[k] = smooth + kept * (to_real(old >> 16 * (1 - k) & 0xFF) - old_brightness - smooth);
    }
    const Real brightness = to_real(fetch_ushort(planes + y * width, x, width)) * (1.0f / 256);
    const Real green = brightness - (29 * blue_and_red[0] + 77 * blue_and_red[1]) * (1.0f / 150);
    put_uint(denoised + y * width, x, width,
             byte_of(brightness + blue_and_red[1]) | byte_of(green) << 8 | byte_of(brightness + blue_and_red[0]) << 16 | old & 0xFF000000u);
  }
}
