#pragma once

#include "core/array.hpp"
#include "media/video/av.hpp"

namespace clscope {

/// What turns a stored picture upright: first the transposition, then the flips.
struct Orientation {
  bool transpose = false;
  bool flip_x = false;
  bool flip_y = false;

  static Orientation of(const AVStream& stream);
  static Orientation clockwise(int degrees);
  [[nodiscard]] Extent size_of(const AVFrame& frame) const {
    return transpose ? Extent{frame.height, frame.width} : Extent{frame.width, frame.height};
  }
  /// Fills `upright` from a picture whose rows start `row_bytes` apart. A pixel has 1, 2, 4 or 8 bytes.
  void copy(const void* stored, std::ptrdiff_t row_bytes, std::size_t pixel_bytes, void* upright,
            Extent upright_size) const;
  bool operator==(const Orientation&) const = default;
};

/// What the numbers of a frame mean.
struct PixelFormat {
  int width = 0;
  int height = 0;
  AVPixelFormat format = AV_PIX_FMT_NONE;
  AVColorSpace matrix = AVCOL_SPC_UNSPECIFIED;
  bool full_range = false;

  /// Where the frame does not say, the matrix and range are those that players assume.
  static PixelFormat of(const AVFrame& frame);
  bool operator==(const PixelFormat&) const = default;
};

int depth_of(AVPixelFormat format);
bool has_alpha(AVPixelFormat format);
bool is_rgb(AVPixelFormat format);

/// Converts between frames and RGBA arrays of 8 or 16 bits. Frames may change in size and format.
class PixelConverter {
 public:
  /// Scales if `picture` has another size.
  void to_rgba(const AVFrame& frame, Orientation orientation, Array& picture);
  /// `frame` must have the picture's size, a format, a matrix, a range and buffers.
  void from_rgba(const Array& picture, AVFrame& frame);
  /// `method` is one of libswscale's, such as SWS_AREA.
  void convert(const AVFrame& from, AVFrame& to, int method);

 private:
  AVFrame& padded(Extent size, Scalar scalar);

  av::Owned<SwsContext> scaler_;
  PixelFormat from_;
  PixelFormat to_;
  av::Owned<AVFrame> padded_;
};

}  // namespace clscope
