#pragma once

#include <string_view>

#include "ui/text/text_buffer.hpp"

// What the editor's keys do to a text. Each is at most one step of its history.
namespace clscope {

/// Replaces the selection. A closing brace that starts a line lines up with the line that opened it.
void type_character(TextBuffer& buffer, char32_t character);
/// The new line is indented as this one is, or one level more after an opening brace.
void break_line(TextBuffer& buffer);
/// Erases the selection, or else what lies between the caret and `to`.
void erase_to(TextBuffer& buffer, std::size_t to);
/// Erases the selection, or a level of indentation, or a character.
void backspace(TextBuffer& buffer);
/// Goes to the end of the line's indentation, or from there to its start.
void go_home(TextBuffer& buffer, bool extends);

/// The whole lines that the selection touches, with the last one's line end if it has one.
TextRange selected_lines(const TextBuffer& buffer);
/// Indents those lines. Without a selection, it inserts spaces up to the next level.
void indent(TextBuffer& buffer);
void outdent(TextBuffer& buffer);
/// Comments them out, or back in if all are comments.
void toggle_comment(TextBuffer& buffer);
void duplicate_lines(TextBuffer& buffer);
/// 1 is down, and -1 up.
void move_lines(TextBuffer& buffer, int direction);

/// Selects the first match that starts at or after `from`, or for -1 the last one before. It goes round the
/// ends of the text, and returns whether there is any.
bool select_match(TextBuffer& buffer, std::string_view wanted, std::size_t from, int direction);

}  // namespace clscope
