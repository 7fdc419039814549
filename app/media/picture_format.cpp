#include "media/picture_format.hpp"

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "core/text.hpp"

namespace clscope {

const PictureFormat& picture_format_of(const std::filesystem::path& path) {
  using enum PictureFormat::Holds;
  static constexpr std::array<PictureFormat, 12> kFormats{{
      {"PNG", ".png", kAlpha | kDeep | kGrey | kProfile},
      {"JPEG", ".jpg .jpeg", kGrey | kCmyk | kProfile, 65500},
      {"TIFF", ".tif .tiff", kAlpha | kDeep | kGrey | kCmyk | kProfile | kPages},
      {"WebP", ".webp", kAlpha | kProfile | kPages, 16383},
      {"AVIF", ".avif", kAlpha | kProfile, 16384},
      {"HEIC", ".heic .heif", kAlpha | kProfile, 16384},
      {"JPEG XL", ".jxl", kAlpha | kDeep | kGrey | kProfile},
      {"JPEG 2000", ".jp2", kAlpha | kDeep | kGrey},
      {"GIF", ".gif", kAlpha | kPages, 65535},
      {"BMP", ".bmp", kAlpha},
      {"PPM", ".ppm", kDeep},
      {"PGM", ".pgm", kDeep | kGrey | kOnlyGrey},
  }};
  const std::string extension = lower_case(path.extension().string());
  for (const PictureFormat& format : kFormats) {
    if (std::ranges::count(split(format.extensions, ' '), extension) > 0) return format;
  }
  throw UsageError("cannot write '{}': a picture's name must end in one of {}", path.string(),
                   list_names(kFormats, &PictureFormat::extensions));
}

}  // namespace clscope
