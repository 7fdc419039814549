#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace clscope {

enum class Syntax : std::uint8_t { kPlain, kComment, kKeyword, kType, kLiteral, kCall };

/// What each byte of an OpenCL C or GLSL text is a part of.
std::vector<Syntax> syntax_of(std::string_view code);

}  // namespace clscope
