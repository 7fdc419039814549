#pragma once

#include <string>

#include "report/comparison.hpp"

namespace clscope {

/// For the terminal: what changed about the drivers, a row for each case, each reason, and the summary.
std::string format_text(const Comparison& comparison);
std::string format_json(const Comparison& comparison);
/// One file with the pictures inside it, which needs no network.
std::string format_html(const Comparison& comparison);

}  // namespace clscope
