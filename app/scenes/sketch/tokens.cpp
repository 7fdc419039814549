#include "scenes/sketch/tokens.hpp"

#include <algorithm>
#include <cctype>
#include <span>

namespace clscope::sketch {
namespace {

/// Text from a web page has these, and compilers take them for spaces.
constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_part_of_name(char letter) {
  return letter == '_' || std::isalnum(static_cast<unsigned char>(letter)) != 0;
}

/// The length of the comment, token or space that `rest` starts with.
std::size_t length_of_first(std::string_view rest) {
  const auto while_true = [&](const auto& goes_on) {
    std::size_t end = 1;
    while (end < rest.size() && goes_on(rest[end - 1], rest[end])) ++end;
    return end;
  };
  if (rest.starts_with("\\\n") || rest.starts_with(kNoBreakSpace)) return 2;
  if (rest.starts_with("/*")) return std::min(rest.find("*/", 2), rest.size() - 2) + 2;
  if (rest.starts_with("//"))
    return while_true([](char last, char next) { return next != '\n' || last == '\\'; });
  if (rest[0] == '"' || rest[0] == '\'') {
    std::size_t end = 1;
    while (end < rest.size() && rest[end] != rest[0] && rest[end] != '\n') end += rest[end] == '\\' ? 2 : 1;
    return end < rest.size() && rest[end] == rest[0] ? end + 1 : std::min(end, rest.size());
  }
  if (is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1]))) {
    return while_true([](char last, char next) {
      return is_part_of_name(next) || next == '.' ||
             ((next == '-' || next == '+') && (last == 'e' || last == 'E'));
    });
  }
  return is_part_of_name(rest[0]) ? while_true([](char, char next) { return is_part_of_name(next); }) : 1;
}

/// Follows the conditions that are open.
class Conditions {
 public:
  void follow(std::span<const Token> directive) {
    const std::string_view word = directive.size() > 1 ? directive[1].text : "";
    const std::string_view value = directive.size() == 3 ? directive[2].text : "";
    if (word.starts_with("if")) open_.emplace_back();
    if (open_.empty()) return;
    Condition& last = open_.back();
    if (word == "if" || word == "elif" || word == "else") {
      last.is_off = last.is_settled || value == "0";
      last.is_settled |= value == "1";
    } else if (word == "endif") {
      open_.pop_back();
    }
  }
  [[nodiscard]] bool leave_out() const { return std::ranges::any_of(open_, &Condition::is_off); }

 private:
  struct Condition {
    bool is_off = false;
    bool is_settled = false;  ///< Whether a branch so far is certainly taken.
  };
  std::vector<Condition> open_;
};

}  // namespace

bool Token::is_name() const { return !text.empty() && is_part_of_name(text[0]) && !is_digit(text[0]); }

std::vector<Token> tokens_of(std::string_view text) {
  std::vector<Token> tokens;
  std::vector<Token> of_line;
  Conditions conditions;
  const auto end_line = [&] {
    if (!of_line.empty() && of_line.front().is_in_directive) conditions.follow(of_line);
    if (!of_line.empty() && !conditions.leave_out())
      tokens.insert(tokens.end(), of_line.begin(), of_line.end());
    of_line.clear();
  };
  for (int line = 1; !text.empty();) {
    const std::string_view piece = text.substr(0, length_of_first(text));
    text.remove_prefix(piece.size());
    const bool is_blank = piece.starts_with("//") || piece.starts_with("/*") || piece == "\\\n" ||
                          piece == kNoBreakSpace || std::isspace(static_cast<unsigned char>(piece[0])) != 0;
    if (piece == "\n") end_line();
    if (!is_blank) of_line.push_back({piece, line, (of_line.empty() ? piece : of_line.front().text) == "#"});
    line += static_cast<int>(std::ranges::count(piece, '\n'));
  }
  end_line();
  return tokens;
}

}  // namespace clscope::sketch
