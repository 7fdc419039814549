#pragma once

#include <span>
#include <string_view>

namespace clscope {

/// A key and what it does, or with no `help`, the title of the keys that follow.
struct KeyLine {
  std::string_view label;
  std::string_view help;
};

/// Shows the lines on a card in the middle of the window. They flow into columns, and shrink if they must, so
/// that all are in view.
void draw_key_list(std::span<const KeyLine> lines);

}  // namespace clscope
