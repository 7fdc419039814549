#include "core/typed_command.hpp"

#include <algorithm>
#include <cctype>

#include "platform/win32.hpp"

namespace clscope {
namespace {

bool is_plain_in_cmd(unsigned char letter) {
  return std::isalnum(letter) != 0 ||
         std::string_view(R"(_-+=./\:)").find(static_cast<char>(letter)) != std::string_view::npos;
}

/// Outside quotes, cmd takes whatever follows a caret as text.
std::string with_carets(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (std::string_view(R"(^&|<>()%!")").find(letter) != std::string_view::npos) escaped += '^';
    escaped += letter == '\n' || letter == '\r' ? ' ' : letter;
  }
  return escaped;
}

}  // namespace

std::string typed_word(std::string_view text) {
  if (!text.empty() && std::ranges::all_of(text, is_plain_in_cmd)) return std::string(text);
  const std::string quoted = quoted_argument(text);
  // Plain quotes also suit PowerShell, but these characters are special even inside them.
  return text.find_first_of("%\"\r\n") == std::string_view::npos ? quoted : with_carets(quoted);
}

std::string typed_command(const std::vector<std::string>& arguments,
                          const std::vector<std::string>& variables) {
  std::string line;
  // A space before the ampersands would join the value.
  for (const std::string& variable : variables) line += "set " + with_carets(variable) + "&& ";
  line += "clscope";
  for (const std::string& argument : arguments) line += ' ' + typed_word(argument);
  return line;
}

}  // namespace clscope
