#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/frame_stream.hpp"

// The denoiser for the noise of real cameras. docs/camera.md has its formulas.
namespace clscope::camera {

/// How a picture is stored. The numbers are those of STORAGE in cl/camera/samples.cl.
enum class Storage { kGrey, kYuv, kRgb, kRgba };

constexpr int kAllRows = -1;

/// Where a picture's samples lie, and what they mean.
struct Format {
  Extent frame;
  Storage storage = Storage::kRgba;
  int bits = 8;
  Extent subsampling;    ///< Of U and V.
  int field = kAllRows;  ///< 0 for only the frame's even rows, and 1 for the odd ones.
  float to_levels = 1;   ///< From samples to the scale of 8 bits.

  static Format of_picture(const Layout& rgba) {
    return {.frame = rgba.size,
            .bits = 8 * static_cast<int>(bytes_of(rgba.scalar)),
            .to_levels = 255.0F / static_cast<float>(white_of(rgba.scalar))};
  }
  static Format of_video(const PlanarFormat& video, int field = kAllRows) {
    const bool is_yuv = video.colours == PlanarFormat::Colours::kYuv;
    const bool is_grey = video.colours == PlanarFormat::Colours::kGrey;
    return {video.size, is_yuv ? Storage::kYuv : is_grey ? Storage::kGrey : Storage::kRgb,
            video.bits, is_yuv ? video.subsampling : Extent{},
            field,      1.0F / static_cast<float>(1 << (video.bits - 8))};
  }

  [[nodiscard]] int white() const { return (1 << bits) - 1; }
  [[nodiscard]] int channels() const { return storage == Storage::kGrey ? 1 : 3; }
  /// Whether the colours enter the pyramid at its second level, as they do for 4:2:0.
  [[nodiscard]] bool has_halved_colours() const { return subsampling == Extent{2, 2}; }
  [[nodiscard]] Extent frame_size(int plane) const {
    return plane > 0 ? divide_up(frame, subsampling) : frame;
  }
  /// Of the rows that belong to the picture.
  [[nodiscard]] Extent size(int plane = 0) const {
    const Extent whole = frame_size(plane);
    return field == kAllRows ? whole : Extent{whole.x, (whole.y - field + 1) / 2};
  }
  /// How many samples lie before this one.
  [[nodiscard]] std::size_t place(int plane, int x, int y) const {
    const std::size_t row = field == kAllRows ? y : 2 * y + field;
    if (storage == Storage::kRgba) return 4 * (row * frame.x + x) + plane;
    const Extent own = frame_size(plane);
    return (plane == 0 ? 0 : frame.count() + (plane - 1) * own.count()) + row * own.x + x;
  }
};

/// A picture in host memory.
struct Picture {
  Format format;
  std::span<const std::byte> bytes;

  /// The place must lie in the plane. Of RGBA, alpha is plane 3.
  [[nodiscard]] int sample(int plane, int x, int y) const {
    const std::size_t place = format.place(plane, x, y);
    return format.bits > 8 ? reinterpret_cast<const std::uint16_t*>(bytes.data())[place]
                           : std::to_integer<int>(bytes[place]);
  }
};

/// What the user decides.
struct Filter {
  int search_radius = 2;
  int patch_radius = 1;
  float luma = 1;  ///< Multiplies the noise that is removed from the brightness.
  float chroma = 1;
  /// The deviation of a sample's noise on the scale of 8 bits. If it is negative, it is measured.
  float sigma = -1;
};

constexpr int kMostFrames = 9;
/// The name of its kernels among the variants of the nlm scene.
constexpr std::string_view kVariant = "pyramid";

}  // namespace clscope::camera
