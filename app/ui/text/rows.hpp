#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "ui/text/positions.hpp"

// A text on a grid, in which each character takes one column and a tab reaches the next multiple of four.
namespace clscope {

/// A line, or a part of one that is too long.
struct TextRow {
  TextRange range;  ///< Without the line end.
  int line = 1;
  int indent = 0;  ///< The column at which it starts. Later rows of a line hang under its first.
  bool starts_line = true;
  bool ends_line = true;
};

/// There is at least one row. A line breaks after a space or a comma where it can. No row is wider than
/// `columns`, or than 8 if that is more.
std::vector<TextRow> wrap_rows(std::string_view text, int columns);

/// The column after a character that starts at `column`.
int column_after(char first_byte, int column);
/// The index of the row that shows a caret. Where a line wraps, that is the later one.
std::size_t row_of(std::span<const TextRow> rows, std::size_t caret);
int column_of(std::string_view text, const TextRow& row, std::size_t caret);
/// The caret's place in this row that is nearest to a column.
std::size_t caret_at(std::string_view text, const TextRow& row, double column);

}  // namespace clscope
