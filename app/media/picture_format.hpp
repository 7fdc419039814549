#pragma once

#include <filesystem>
#include <string_view>

namespace clscope {

/// A format that pictures are written in, and what it can hold.
struct PictureFormat {
  enum Holds { kAlpha = 1, kDeep = 2, kGrey = 4, kCmyk = 8, kProfile = 16, kPages = 32, kOnlyGrey = 64 };

  std::string_view name;
  std::string_view extensions;  ///< With spaces between them.
  int abilities = 0;
  int longest_side = 10'000'000;

  [[nodiscard]] bool holds(Holds what) const { return (abilities & what) != 0; }
};

/// The format that the name's extension stands for. Throws UsageError, listing those there are.
const PictureFormat& picture_format_of(const std::filesystem::path& path);

}  // namespace clscope
