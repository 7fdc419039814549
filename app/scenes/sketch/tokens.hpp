#pragma once

#include <string_view>
#include <vector>

namespace clscope::sketch {

/// A name, a number, a quoted text, or one other character.
struct Token {
  std::string_view text;
  int line = 0;
  bool is_in_directive = false;

  [[nodiscard]] bool is_name() const;
};

/// The tokens of OpenCL C, without comments and without what `#if 0`, or the `#else` of `#if 1`, leaves out.
/// Macros are not expanded, and every branch of any other condition is kept.
std::vector<Token> tokens_of(std::string_view text);

}  // namespace clscope::sketch
