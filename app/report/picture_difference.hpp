#pragma once

#include <string>
#include <vector>

#include "core/array.hpp"

namespace clscope {

struct PictureDifference {
  std::size_t changed = 0;   ///< Pixels that differ at all.
  int largest = 0;           ///< In levels.
  std::size_t wrong = 0;     ///< Pixels that no legal difference between drivers explains.
  std::vector<Index> spots;  ///< Some of those, far enough apart to draw a ring around each.

  [[nodiscard]] std::string describe() const;
};

/// Compares two RGBA8 pictures of one size.
///
/// Drivers may round colours differently, and move an edge by a pixel. So a pixel is only suspect if its
/// colour in one picture lies more than 4 levels outside those within a pixel of it in the other. A lone
/// suspect may be a sliver that one driver's samples hit; two that touch are wrong.
PictureDifference compare_pictures(const Array& before, const Array& after);

}  // namespace clscope
