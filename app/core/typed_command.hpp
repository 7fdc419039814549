#pragma once

#include <string>
#include <string_view>
#include <vector>

// Commands for the user to paste into this system's shell: a POSIX shell, or on Windows cmd.
namespace clscope {

/// As one word, in which nothing is expanded.
std::string typed_word(std::string_view text);

/// clscope with these arguments, after setting these variables, each of which is given as NAME=VALUE.
std::string typed_command(const std::vector<std::string>& arguments,
                          const std::vector<std::string>& variables = {});

}  // namespace clscope
