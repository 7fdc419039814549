#pragma once

#include <filesystem>
#include <string>

#include "core/array.hpp"

namespace clscope {

/// The bytes of a PNG file for an RGBA8 picture. It needs no media libraries.
std::string encode_png(const Array& picture);

void save_png(const std::filesystem::path& path, const Array& picture);

/// Reads a PNG that clscope wrote. Users' pictures go through load_picture. Throws UsageError.
Array load_png(const std::filesystem::path& path);

/// How a PNG file says what its colours mean when it has no profile. libvips passes over these chunks.
struct PngColourChunks {
  /// Empty for a file of another format, and for one with a profile.
  explicit PngColourChunks(const std::filesystem::path& path);
  /// Another PNG file's bytes, with these chunks in them.
  [[nodiscard]] std::string added_to(std::string_view png) const;

  std::string bytes;
  bool has_unusual_gamma = false;
};

}  // namespace clscope
