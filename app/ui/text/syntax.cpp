#include "ui/text/syntax.hpp"

#include <glib.h>

#include <algorithm>
#include <set>
#include <utility>

#include "ui/text/positions.hpp"

namespace clscope {
namespace {

Syntax syntax_of_word(std::string_view word, bool is_called) {
  static const std::set<std::string_view> keywords{
      "SLIDER", "break",  "buffer", "case",  "const",   "constant", "continue", "default",  "discard",
      "do",     "else",   "enum",   "false", "for",     "global",   "if",       "in",       "inline",
      "kernel", "layout", "local",  "out",   "private", "restrict", "return",   "shared",   "sizeof",
      "static", "struct", "switch", "true",  "typedef", "uniform",  "union",    "volatile", "while"};
  static const std::set<std::string_view> types{
      "Frame", "bool",   "char",  "double", "float", "half",     "int",    "ivec", "long", "mat",
      "short", "size_t", "uchar", "uint",   "ulong", "unsigned", "ushort", "uvec", "vec",  "void"};
  if (word.starts_with('#') || keywords.contains(word.substr(word.starts_with("__") ? 2 : 0)))
    return Syntax::kKeyword;
  if (types.contains(word.substr(0, word.find_last_not_of("0123456789") + 1))) return Syntax::kType;
  return is_called ? Syntax::kCall : Syntax::kPlain;
}

/// The length and kind of the piece that `rest` starts with.
std::pair<std::size_t, Syntax> next_piece(std::string_view rest) {
  const auto length_through = [&](std::size_t last) { return std::min(last, rest.size() - 1) + 1; };
  if (rest.starts_with("//")) return {length_through(rest.find('\n')), Syntax::kComment};
  if (rest.starts_with("/*")) return {length_through(length_through(rest.find("*/", 2))), Syntax::kComment};
  if (rest.starts_with('"')) return {length_through(rest.find_first_of("\"\n", 1)), Syntax::kLiteral};
  const bool is_number = g_ascii_isdigit(rest[rest.size() > 1 && rest.starts_with('.') ? 1 : 0]);
  if (!is_number && !rest.starts_with('#') && !is_word_byte(rest.front())) return {1, Syntax::kPlain};
  std::size_t length = 1;
  while (length < rest.size() && (is_word_byte(rest[length]) || (is_number && rest[length] == '.'))) ++length;
  if (is_number) return {length, Syntax::kLiteral};
  return {length, syntax_of_word(rest.substr(0, length), rest.substr(length).starts_with('('))};
}

}  // namespace

std::vector<Syntax> syntax_of(std::string_view code) {
  std::vector<Syntax> kinds;
  kinds.reserve(code.size());
  while (kinds.size() < code.size()) {
    const auto [length, kind] = next_piece(code.substr(kinds.size()));
    kinds.insert(kinds.end(), length, kind);
  }
  return kinds;
}

}  // namespace clscope
