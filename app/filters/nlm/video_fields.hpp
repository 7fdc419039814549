#pragma once

#include <cstddef>
#include <span>

#include "core/frame_stream.hpp"

// How the denoiser of RGBA pictures works on a video's planes.
namespace clscope::nlm {

/// The rows of a frame that are filtered together: all of them, or one field.
struct FrameRows {
  int first = 0;
  int step = 1;

  /// Of the RGBA picture for these rows. The two fields' are the same, even if one field has a row less.
  [[nodiscard]] Layout layout(const PlanarFormat& format) const {
    return picture_layout({format.size.x, divide_up(format.size.y, step)}, format.scalar());
  }
};

/// Each chroma sample is repeated for the pixels that it covers. Colours outside the RGB cube are clipped.
void planes_to_rgba(const PlanarFormat& format, LumaShares shares, std::span<const std::byte> planes,
                    FrameRows rows, Array& picture);

/// `planes` is a copy of `original`, and gains the change from their RGBA picture to `filtered`. So a sample
/// stays as it is unless the filter changed its pixels, even if it lies outside the RGB cube.
void add_rgba_change(const PlanarFormat& format, LumaShares shares, std::span<const std::byte> original,
                     const Array& filtered, FrameRows rows, std::span<std::byte> planes);

}  // namespace clscope::nlm
