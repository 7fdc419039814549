#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Places in a text with LF line ends, as offsets in bytes. A character is a UTF-8 sequence, or else any
// single byte, so that a text in another encoding can be edited without harm.
namespace clscope {

struct TextRange {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] bool empty() const { return begin == end; }
  [[nodiscard]] std::size_t size() const { return end - begin; }
  [[nodiscard]] bool contains(std::size_t at) const { return at >= begin && at < end; }
  [[nodiscard]] std::string_view in(std::string_view text) const { return text.substr(begin, size()); }
  bool operator==(const TextRange&) const = default;
};

/// What character_at gives for a byte that is not UTF-8.
constexpr char32_t kNoCharacter = 0xFFFD;

/// `at` is before the end of the text.
char32_t character_at(std::string_view text, std::size_t at);
std::string as_utf8(char32_t character);
/// The start of the character that has this byte.
std::size_t character_start(std::string_view text, std::size_t at);
// These stay within the text.
std::size_t next_character(std::string_view text, std::size_t at);
std::size_t previous_character(std::string_view text, std::size_t at);
std::size_t next_word_end(std::string_view text, std::size_t at);
std::size_t previous_word_start(std::string_view text, std::size_t at);

/// A longer text is cut to at most `bytes`, between words if it can be, and ends in an ellipsis.
std::string shortened(std::string_view text, std::size_t bytes);

/// Letters, digits, the underscore, and all that is not ASCII.
bool is_word_byte(char byte);
/// The word there, or else the character.
TextRange word_at(std::string_view text, std::size_t at);
/// Without its line end.
TextRange line_at(std::string_view text, std::size_t at);
/// The spaces and tabs with which that line starts.
TextRange indent_at(std::string_view text, std::size_t at);
/// Lines count from 1. A number beyond the last stands for the last.
std::size_t start_of_line(std::string_view text, int number);

/// The bracket that closes or opens the one at `at`.
std::optional<std::size_t> matching_bracket(std::string_view text, std::size_t at);
/// Every place that has `wanted`, without overlaps. Case matters only if `wanted` has a capital.
std::vector<TextRange> find_all(std::string_view text, std::string_view wanted);

}  // namespace clscope
