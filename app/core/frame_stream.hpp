#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>

#include "core/array.hpp"

namespace clscope {

/// How a video's frames are stored: whole planes, one after the other, with no padding.
struct PlanarFormat {
  enum class Colours {
    kGrey,  ///< One plane.
    kYuv,   ///< Y, U and V.
    kRgb,   ///< Red, green and blue.
  };

  Extent size;  ///< Of the first plane.
  Colours colours = Colours::kYuv;
  Extent subsampling{2, 2};  ///< How many pixels share a sample of U and V: 1, 2 or 4 each way.
  int bits = 8;              ///< From 8 to 16. Above 8, a sample is the low bits of a std::uint16_t.
  bool full_range = false;   ///< Otherwise black is 16 and white is 235, scaled to the depth.

  [[nodiscard]] int planes() const { return colours == Colours::kGrey ? 1 : 3; }
  [[nodiscard]] Scalar scalar() const { return bits > 8 ? Scalar::kU16 : Scalar::kU8; }
  [[nodiscard]] Extent plane_size(int plane) const {
    return plane > 0 && colours == Colours::kYuv ? divide_up(size, subsampling) : size;
  }
  /// How many samples come before this plane.
  [[nodiscard]] std::size_t plane_start(int plane) const {
    return plane == 0 ? 0 : size.count() + (plane - 1) * plane_size(plane).count();
  }
  [[nodiscard]] std::size_t bytes() const { return plane_start(planes()) * bytes_of(scalar()); }
  bool operator==(const PlanarFormat&) const = default;
};

enum class Scan { kProgressive, kTopFieldFirst, kBottomFieldFirst };

/// The shares of red and blue in Y. These are BT.709's.
struct LumaShares {
  double red = 0.2126;
  double blue = 0.0722;
};

/// The two ends of a video that is being filtered. The filter owns the frames' memory, so it can pin it.
struct FrameStream {
  PlanarFormat format;
  /// Fills the next frame, or returns nothing at the end. One thread calls it, which may be any.
  std::function<std::optional<Scan>(std::span<std::byte> frame)> read;
  /// Takes one result for each frame that was read, in order, on the thread that was given this stream. It
  /// runs at the same time as `read`, and up to kMostFramesUnderWay frames behind it.
  std::function<void(std::span<const std::byte> frame)> write;

  LumaShares luma_shares;
  /// Fills in a frame that is typical of the whole video, and is not mostly black or white if that can be
  /// helped. It comes before the first `read`. A pipe cannot be searched, and leaves this empty.
  std::function<void(std::span<std::byte> frame)> read_typical;
};

constexpr int kMostFramesUnderWay = 32;

}  // namespace clscope
