#pragma once

#include <string_view>
#include <utility>
#include <vector>

namespace clscope {

/// How many instructions of each kind stand in one kernel of a PTX module, and in all. They are counted as
/// written, not as run, and without the functions that it calls. Nothing if the text has no such kernel.
std::vector<std::pair<std::string_view, int>> count_instructions(std::string_view ptx,
                                                                 std::string_view kernel);

}  // namespace clscope
