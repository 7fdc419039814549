#include "media/picture_file.hpp"

#include <png.h>

#include "platform/error.hpp"
#include "platform/files.hpp"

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

Array load_png(const std::filesystem::path& path) {
  constexpr png_uint_32 kLargestSide = 16384;
  png_image image{.version = PNG_IMAGE_VERSION};
  if (png_image_begin_read_from_file(&image, path.string().c_str()) != 0) {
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
