#include "ui/text/positions.hpp"

#include <glib.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"

namespace clscope {
namespace {

constexpr std::size_t kLongestCharacter = 4;

/// Nothing unless a whole UTF-8 sequence starts there.
std::optional<char32_t> decode_at(std::string_view text, std::size_t at) {
  if (const auto byte = static_cast<unsigned char>(text[at]); byte < 0x80) return byte;
  const gunichar character = g_utf8_get_char_validated(text.data() + at, std::ssize(text.substr(at)));
  return g_unichar_validate(character) != 0 ? std::optional<char32_t>(character) : std::nullopt;
}

enum class ByteKind { kSpace, kWord, kSign };

ByteKind kind_of_byte(char byte) {
  return is_word_byte(byte) ? ByteKind::kWord : g_ascii_isspace(byte) ? ByteKind::kSpace : ByteKind::kSign;
}

std::size_t skip_forward(std::string_view text, std::size_t at, ByteKind kind) {
  while (at < text.size() && kind_of_byte(text[at]) == kind) ++at;
  return at;
}

std::size_t skip_back(std::string_view text, std::size_t at, ByteKind kind) {
  while (at > 0 && kind_of_byte(text[at - 1]) == kind) --at;
  return at;
}

}  // namespace

char32_t character_at(std::string_view text, std::size_t at) {
  return decode_at(text, at).value_or(kNoCharacter);
}

std::string as_utf8(char32_t character) {
  std::array<char, 6> bytes{};
  return {bytes.data(), static_cast<std::size_t>(g_unichar_to_utf8(character, bytes.data()))};
}

std::size_t character_start(std::string_view text, std::size_t at) {
  if (at >= text.size()) return text.size();
  for (std::size_t back = 1; back < kLongestCharacter && back <= at; ++back) {
    if (next_character(text, at - back) > at) return at - back;
  }
  return at;
}

std::size_t next_character(std::string_view text, std::size_t at) {
  if (at >= text.size()) return text.size();
  const std::optional<char32_t> character = decode_at(text, at);
  return at + (character ? g_unichar_to_utf8(*character, nullptr) : 1);
}

std::size_t previous_character(std::string_view text, std::size_t at) {
  return at == 0 ? 0 : character_start(text, at - 1);
}

std::size_t next_word_end(std::string_view text, std::size_t at) {
  at = skip_forward(text, at, ByteKind::kSpace);
  return at < text.size() ? skip_forward(text, at, kind_of_byte(text[at])) : at;
}

std::size_t previous_word_start(std::string_view text, std::size_t at) {
  at = skip_back(text, at, ByteKind::kSpace);
  return at > 0 ? skip_back(text, at, kind_of_byte(text[at - 1])) : at;
}

std::string shortened(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  const std::size_t gap = text.find_last_of(" \n", bytes);
  const bool is_near = gap != std::string_view::npos && gap > bytes / 2;
  return std::string(text.substr(0, is_near ? gap : character_start(text, bytes))) + "…";
}

bool is_word_byte(char byte) {
  return g_ascii_isalnum(byte) || byte == '_' || static_cast<unsigned char>(byte) >= 0x80;
}

TextRange word_at(std::string_view text, std::size_t at) {
  const TextRange word{skip_back(text, at, ByteKind::kWord), skip_forward(text, at, ByteKind::kWord)};
  return word.empty() ? TextRange{at, next_character(text, at)} : word;
}

TextRange line_at(std::string_view text, std::size_t at) {
  return {text.substr(0, at).rfind('\n') + 1, std::min(text.find('\n', at), text.size())};
}

TextRange indent_at(std::string_view text, std::size_t at) {
  const std::size_t begin = line_at(text, at).begin;
  return {begin, std::min(text.find_first_not_of(" \t", begin), text.size())};
}

std::size_t start_of_line(std::string_view text, int number) {
  std::size_t start = 0;
  for (; number > 1 && text.find('\n', start) != std::string_view::npos; --number)
    start = text.find('\n', start) + 1;
  return start;
}

std::optional<std::size_t> matching_bracket(std::string_view text, std::size_t at) {
  constexpr std::string_view kBrackets = "()[]{}";
  const std::size_t which = at < text.size() ? kBrackets.find(text[at]) : std::string_view::npos;
  if (which == std::string_view::npos) return std::nullopt;
  // Going back from the start wraps round to beyond the end.
  for (std::size_t depth = 0; at < text.size(); which % 2 == 0 ? ++at : --at) {
    if (text[at] == kBrackets[which]) ++depth;
    if (text[at] == kBrackets[which ^ 1U] && --depth == 0) return at;
  }
  return std::nullopt;
}

std::vector<TextRange> find_all(std::string_view text, std::string_view wanted) {
  std::vector<TextRange> found;
  if (wanted.empty()) return found;
  const std::string searched = lower_case(wanted) == wanted ? lower_case(text) : std::string(text);
  for (std::size_t at = searched.find(wanted); at != std::string::npos;
       at = searched.find(wanted, at + wanted.size()))
    found.push_back({at, at + wanted.size()});
  return found;
}

}  // namespace clscope
