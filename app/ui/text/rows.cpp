#include "ui/text/rows.hpp"

#include <algorithm>

namespace clscope {
namespace {

constexpr int kTabColumns = 4;
constexpr int kLeastColumns = 8;
constexpr int kHangingColumns = 4;

/// Where a row ends that starts at `rest.begin`, in the column `indent`.
std::size_t end_of_row(std::string_view text, TextRange rest, int indent, int columns) {
  std::size_t last_break = 0;
  bool has_ink = false;
  int column = indent;
  for (std::size_t at = rest.begin; at < rest.end; at = next_character(text, at)) {
    const bool is_space = text[at] == ' ' || text[at] == '\t';
    if (has_ink && !is_space && (text[at - 1] == ' ' || text[at - 1] == ',')) last_break = at;
    column = column_after(text[at], column);
    if (column > columns) return last_break > 0 ? last_break : at;
    has_ink |= !is_space;
  }
  return rest.end;
}

}  // namespace

std::vector<TextRow> wrap_rows(std::string_view text, int columns) {
  columns = std::max(columns, kLeastColumns);
  std::vector<TextRow> rows;
  std::size_t start = 0;
  for (int number = 1; start <= text.size(); ++number) {
    const TextRange line = line_at(text, start);
    const int hanging =
        std::min(column_of(text, {line}, indent_at(text, start).end) + kHangingColumns, columns / 3);
    do {
      const int indent = start == line.begin ? 0 : hanging;
      const std::size_t end = end_of_row(text, {start, line.end}, indent, columns);
      rows.push_back({{start, end}, number, indent, start == line.begin, end == line.end});
      start = end;
    } while (start < line.end);
    ++start;
  }
  return rows;
}

int column_after(char first_byte, int column) {
  return first_byte == '\t' ? (column / kTabColumns + 1) * kTabColumns : column + 1;
}

std::size_t row_of(std::span<const TextRow> rows, std::size_t caret) {
  return std::ranges::upper_bound(rows, caret, {}, [](const TextRow& row) { return row.range.begin; }) -
         rows.begin() - 1;
}

int column_of(std::string_view text, const TextRow& row, std::size_t caret) {
  int column = row.indent;
  for (std::size_t at = row.range.begin; at < caret; at = next_character(text, at))
    column = column_after(text[at], column);
  return column;
}

std::size_t caret_at(std::string_view text, const TextRow& row, double column) {
  const std::size_t last = row.ends_line ? row.range.end : previous_character(text, row.range.end);
  std::size_t at = row.range.begin;
  for (int left = row.indent; at < last; at = next_character(text, at)) {
    const int right = column_after(text[at], left);
    if (2 * column < left + right) break;
    left = right;
  }
  return at;
}

}  // namespace clscope
