#include "media/png.hpp"

#include <png.h>

#include <cmath>
#include <fstream>

#include "core/error.hpp"
#include "core/files.hpp"

namespace clscope {

std::string encode_png(const Array& picture) {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(picture.size().x),
                  .height = static_cast<png_uint_32>(picture.size().y),
                  .format = PNG_FORMAT_RGBA};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, picture.as().data(), 0, nullptr) == 0) {
    throw UsageError("cannot encode the picture as PNG: {}", image.message);
  }
  bytes.resize(size);
  return bytes;
}

void save_png(const std::filesystem::path& path, const Array& picture) {
  write_file(path, encode_png(picture));
}

PngColourChunks::PngColourChunks(const std::filesystem::path& path) {
  constexpr double kUsualGamma = 45455;
  std::ifstream file(path, std::ios::binary);
  std::string head(8, 0);
  const auto number_in = [](const std::string& chunk, std::size_t at) {
    return png_get_uint_32(reinterpret_cast<png_const_bytep>(&chunk[at]));
  };
  if (!file.read(head.data(), 8) || !head.starts_with("\x89PNG")) return;
  while (file.read(head.data(), 8) && !head.ends_with("IDAT")) {
    const std::size_t length = number_in(head, 0);
    if (head.ends_with("iCCP")) {
      bytes.clear();
      has_unusual_gamma = false;
      return;
    }
    if (length > 32 ||
        std::string_view("gAMA cHRM sRGB cICP").find(head.substr(4)) == std::string_view::npos) {
      file.seekg(static_cast<std::streamoff>(length + 4), std::ios::cur);
      continue;
    }
    std::string rest(length + 4, 0);
    file.read(rest.data(), std::ssize(rest));
    bytes += head + rest;
    has_unusual_gamma |= head.ends_with("gAMA") && std::abs(number_in(rest, 0) / kUsualGamma - 1) > 0.05;
  }
}

std::string PngColourChunks::added_to(std::string_view png) const {
  constexpr std::size_t kSignatureAndHeader = 33;
  return std::string(png).insert(kSignatureAndHeader, bytes);
}

Array load_png(const std::filesystem::path& path) {
  constexpr png_uint_32 kLargestSide = 16384;
  png_image image{.version = PNG_IMAGE_VERSION};
  if (png_image_begin_read_from_file(&image, path.c_str()) != 0) {
    if (image.width > kLargestSide || image.height > kLargestSide) {
      png_image_free(&image);
      throw UsageError("'{}' is larger than {} pixels along a side", path.string(), kLargestSide);
    }
    image.format = PNG_FORMAT_RGBA;
    Array picture(picture_layout({static_cast<int>(image.width), static_cast<int>(image.height)}));
    if (png_image_finish_read(&image, nullptr, picture.as().data(), 0, nullptr) != 0) return picture;
  }
  throw UsageError("cannot read '{}': {}", path.string(), image.message);
}

}  // namespace clscope
