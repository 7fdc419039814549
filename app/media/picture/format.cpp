#include "media/picture/format.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "media/picture_edit.hpp"
#include "platform/error.hpp"

namespace clscope::pictures {
namespace {

constexpr auto kFormats = [] {
  using enum Format::Holds;
  constexpr int kPhoto = kColour | kProfile | kExif;
  return std::to_array<Format>({
      {"PNG", ".png", kPhoto | kAlpha | k16Bits | kGrey},
      {"JPEG", ".jpg .jpeg", kPhoto | kGrey | kCmyk, 65500},
      {"TIFF", ".tif .tiff", kPhoto | kAlpha | k16Bits | kSigned | kFloat | kGrey | kCmyk | kPages},
      {"WebP", ".webp", kPhoto | kAlpha | kPages, 16383},
      {"AVIF", ".avif", kPhoto | kAlpha | kPages, 16384},
      {"HEIC", ".heic .heif", kPhoto | kAlpha | kPages, 16384},
      {"JPEG XL", ".jxl", kPhoto | kAlpha | k16Bits | kFloat | kGrey},
      {"JPEG 2000", ".jp2", kColour | kAlpha | k16Bits | kSigned | kGrey},
      {"OpenEXR", ".exr", kColour | kAlpha | k16Bits | kFloat | kGrey | kPages},
      {"Radiance HDR", ".hdr", kColour | kFloat},
      {"GIF", ".gif", kColour | kAlpha | kPages, 65535},
      {"BMP", ".bmp", kColour | kAlpha},
      {"PPM", ".ppm", kColour | k16Bits},
      {"PGM", ".pgm", kGrey | k16Bits},
      {"PBM", ".pbm", kGrey},
  });
}();

const Format* find_picture_format(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  for (const Format& format : kFormats) {
    if (std::ranges::count(split(format.extensions, ' '), extension) > 0) return &format;
  }
  return nullptr;
}

const Format& format_of(const std::filesystem::path& path) {
  if (const Format* format = find_picture_format(path)) return *format;
  throw UsageError("cannot write '{}': a picture's name must end in one of {}", path.string(),
                   list_names(kFormats, &Format::extensions));
}

}  // namespace

Destination::Destination(std::filesystem::path file) : path(std::move(file)), format(format_of(path)) {}

void Destination::refuse(std::string_view what, std::string_view better_format) const {
  throw UsageError("cannot write '{}': {} cannot hold {}; {} ({}) can", path.string(), format.name, what,
                   better_format,
                   std::ranges::find(kFormats, better_format, &Format::name)->usual_extension());
}

void Destination::note(const std::string& line) {
  if (std::ranges::count(notes, line) == 0) notes.push_back(line);
}

}  // namespace clscope::pictures

bool clscope::can_write_picture(const std::filesystem::path& file) {
  return pictures::find_picture_format(file) != nullptr;
}
