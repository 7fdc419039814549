#pragma once

#include <span>
#include <vector>

#include "media/video/frame_io.hpp"
#include "media/video/pixels.hpp"

namespace clscope {

/// Whether all components are whole numbers of one depth, from 8 to 16 bits, however they are packed.
bool has_plain_samples(AVPixelFormat pixels);

/// The planes that hold such pixels. For those with plain samples they hold exactly the same numbers.
PlanarFormat planar_format_of(AVPixelFormat pixels, Extent size, bool full_range);
PlanarFormat planar_format_of(const AVFrame& frame);

/// FFmpeg's format for these planes. Throws UsageError if it has none.
AVPixelFormat pixel_format_for(const PlanarFormat& format, bool with_alpha);

/// Whether `wide` has a place for each sample of `narrow`, with no change of colour space.
bool holds_colours_of(const PlanarFormat& wide, const PlanarFormat& narrow);

/// Moves samples between FFmpeg's frames and whole planes. It changes none that both sides can hold.
class PlaneConverter {
 public:
  /// Converts and scales a frame that does not match `format`, which describes the planes after `turn`. There
  /// is `alpha` afterwards if the frame may have any, or if `is_alpha_wanted`.
  void unpack(const AVFrame& frame, Orientation turn, const PlanarFormat& format, std::span<std::byte> planes,
              std::vector<std::byte>& alpha, bool is_alpha_wanted = false);
  /// `frame` must have the planes' size, a format with plain samples, a matrix, a range and buffers.
  void pack(const PlanarFormat& format, std::span<const std::byte> planes, const FrameExtras& extras,
            AVFrame& frame);

 private:
  AVFrame& frame_like(const PlanarFormat& format, bool with_alpha, AVColorSpace matrix);

  PixelConverter scaler_;
  av::Owned<AVFrame> between_;
  std::vector<std::byte> plane_;
};

}  // namespace clscope
