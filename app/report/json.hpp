#pragma once

#include <string>
#include <string_view>

#include "report/report.hpp"

namespace clscope {

/// Indented, or with `one_line` fit for a pipe. Bytes that are not UTF-8 become U+FFFD.
std::string format_json(const Report& report, bool one_line = false);

/// Throws UsageError, which names `source`, for anything but a whole report of a known format.
Report parse_json(std::string_view text, std::string_view source);

}  // namespace clscope
