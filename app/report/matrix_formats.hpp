#pragma once

#include "report/matrix.hpp"

namespace clscope {

/// For the terminal, each after an empty line.
std::string format_text(const std::vector<Matrix>& matrices, bool in_colour);

/// The reports' devices, and then their timings side by side.
std::string format_text(std::span<const NamedReport> reports, bool in_colour);
std::string format_html(std::span<const NamedReport> reports);

}  // namespace clscope
