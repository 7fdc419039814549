// What keys do to the text of a TextView.

#include <GLFW/glfw3.h>

#include <algorithm>
#include <utility>

#include "platform/error.hpp"
#include "ui/editor/text_view.hpp"
#include "ui/text/editing.hpp"
#include "ui/text/file_form.hpp"

namespace clscope {
namespace {

constexpr std::size_t kLargestPaste = 1 << 20;

/// What only makes sense in a text of several lines.
bool edit_lines(TextBuffer& buffer, int code) {
  switch (code) {
    case GLFW_KEY_ENTER:
    case kShift + GLFW_KEY_ENTER:
      break_line(buffer);
      return true;
    case GLFW_KEY_TAB:
      indent(buffer);
      return true;
    case kShift + GLFW_KEY_TAB:
      outdent(buffer);
      return true;
    case kControl + GLFW_KEY_SLASH:
      toggle_comment(buffer);
      return true;
    case kControl + GLFW_KEY_D:
      duplicate_lines(buffer);
      return true;
    case kAlt + GLFW_KEY_UP:
    case kAlt + GLFW_KEY_DOWN:
      move_lines(buffer, code == kAlt + GLFW_KEY_UP ? -1 : 1);
      return true;
    default:
      return false;
  }
}

}  // namespace

bool TextView::press(TextBuffer& buffer, const Keystroke& stroke) {
  if (stroke.character != 0) {
    type_character(buffer, stroke.character);
  } else if (move_caret(buffer, stroke)) {
    return reveals_caret_ = true;
  } else if (!edit(buffer, stroke.code()) && !use_clipboard(buffer, stroke.code())) {
    return false;
  }
  goal_column_.reset();
  return reveals_caret_ = true;
}

bool TextView::move_caret(TextBuffer& buffer, const Keystroke& stroke) {
  const bool extends = (stroke.code() & kShift) != 0;
  const int code = stroke.code() & ~kShift;
  if (code == GLFW_KEY_UP || code == GLFW_KEY_DOWN || code == GLFW_KEY_PAGE_UP ||
      code == GLFW_KEY_PAGE_DOWN) {
    const int direction = code == GLFW_KEY_UP || code == GLFW_KEY_PAGE_UP ? -1 : 1;
    const bool is_page = code == GLFW_KEY_PAGE_UP || code == GLFW_KEY_PAGE_DOWN;
    if (is_page) top_row_ += static_cast<float>(direction * page_rows_);
    move_by_rows(buffer, direction * (is_page ? page_rows_ : 1), extends);
    return true;
  }
  const std::string& text = buffer.text();
  const std::size_t caret = buffer.caret();
  const bool leaves_selection = !extends && !buffer.selection().empty();
  switch (code) {
    case GLFW_KEY_LEFT:
      buffer.move_to(leaves_selection ? buffer.selection().begin : previous_character(text, caret), extends);
      break;
    case GLFW_KEY_RIGHT:
      buffer.move_to(leaves_selection ? buffer.selection().end : next_character(text, caret), extends);
      break;
    case kControl + GLFW_KEY_LEFT:
      buffer.move_to(previous_word_start(text, caret), extends);
      break;
    case kControl + GLFW_KEY_RIGHT:
      buffer.move_to(next_word_end(text, caret), extends);
      break;
    case GLFW_KEY_HOME:
      go_home(buffer, extends);
      break;
    case GLFW_KEY_END:
      buffer.move_to(line_at(text, caret).end, extends);
      break;
    case kControl + GLFW_KEY_HOME:
      buffer.move_to(0, extends);
      break;
    case kControl + GLFW_KEY_END:
      buffer.move_to(text.size(), extends);
      break;
    case kControl + GLFW_KEY_A:
      buffer.select(0, text.size());
      break;
    default:
      return false;
  }
  goal_column_.reset();
  return true;
}

void TextView::move_by_rows(TextBuffer& buffer, int rows, bool extends) {
  const std::string& text = buffer.text();
  lay_out(text);
  const std::size_t from = row_of(rows_, buffer.caret());
  if (!goal_column_) goal_column_ = column_of(text, rows_[from], buffer.caret());
  const std::ptrdiff_t to = static_cast<std::ptrdiff_t>(from) + rows;
  buffer.move_to(to < 0                    ? 0
                 : to >= std::ssize(rows_) ? text.size()
                                           : caret_at(text, rows_[to], *goal_column_),
                 extends);
}

bool TextView::edit(TextBuffer& buffer, int code) const {
  switch (code) {
    case GLFW_KEY_BACKSPACE:
    case kShift + GLFW_KEY_BACKSPACE:
      backspace(buffer);
      return true;
    case kControl + GLFW_KEY_BACKSPACE:
      erase_to(buffer, previous_word_start(buffer.text(), buffer.caret()));
      return true;
    case GLFW_KEY_DELETE:
      erase_to(buffer, next_character(buffer.text(), buffer.caret()));
      return true;
    case kControl + GLFW_KEY_DELETE:
      erase_to(buffer, next_word_end(buffer.text(), buffer.caret()));
      return true;
    case kControl + GLFW_KEY_Z:
      buffer.undo();
      return true;
    case kControl + GLFW_KEY_Y:
    case kControl + kShift + GLFW_KEY_Z:
      buffer.redo();
      return true;
    default:
      return kind_ == Kind::kCode && edit_lines(buffer, code);
  }
}

bool TextView::use_clipboard(TextBuffer& buffer, int code) const {
  if (code == kControl + GLFW_KEY_V || code == kShift + GLFW_KEY_INSERT) {
    const char* clipboard = glfwGetClipboardString(nullptr);
    std::string pasted = with_plain_line_ends(clipboard != nullptr ? clipboard : "");
    if (pasted.size() > kLargestPaste)
      throw UsageError("the clipboard holds more than the limit of {} MiB", kLargestPaste >> 20);
    if (kind_ == Kind::kField) pasted.resize(line_at(pasted, 0).end);
    if (!pasted.empty()) buffer.replace(buffer.selection(), pasted);
    return true;
  }
  const bool cuts = code == kControl + GLFW_KEY_X || code == kShift + GLFW_KEY_DELETE;
  if (!cuts && code != kControl + GLFW_KEY_C && code != kControl + GLFW_KEY_INSERT) return false;
  const TextRange range = buffer.selection().empty() ? selected_lines(buffer) : buffer.selection();
  glfwSetClipboardString(nullptr, std::string(range.in(buffer.text())).c_str());
  if (cuts) buffer.replace(range, "");
  return true;
}

}  // namespace clscope
