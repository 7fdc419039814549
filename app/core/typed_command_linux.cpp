#include "core/typed_command.hpp"

#include "core/text.hpp"

namespace clscope {

std::string typed_word(std::string_view text) { return shell_quoted(text); }

std::string typed_command(const std::vector<std::string>& arguments,
                          const std::vector<std::string>& variables) {
  std::string line = variables.empty() ? "" : "env ";
  for (const std::string& variable : variables) line += typed_word(variable) + ' ';
  line += "clscope";
  for (const std::string& argument : arguments) line += ' ' + typed_word(argument);
  return line;
}

}  // namespace clscope
