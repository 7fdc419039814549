#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ui/text/positions.hpp"

namespace clscope {

/// A text with a selection and a history. The selection runs from the anchor to the caret, and both are
/// always at the start of a character.
class TextBuffer {
 public:
  /// Consecutive changes that type one word, or that erase, are undone together.
  enum class Change { kOther, kTyping, kErasing };

  TextBuffer() = default;
  explicit TextBuffer(std::string text) : text_(std::move(text)) {}

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::size_t caret() const { return caret_; }
  [[nodiscard]] std::size_t anchor() const { return anchor_; }
  [[nodiscard]] TextRange selection() const { return {std::min(anchor_, caret_), std::max(anchor_, caret_)}; }
  [[nodiscard]] std::string_view selected() const { return selection().in(text_); }

  /// Places beyond the text stand for its end.
  void select(std::size_t anchor, std::size_t caret);
  void select(TextRange range) { select(range.begin, range.end); }
  void move_to(std::size_t caret, bool extends = false) { select(extends ? anchor_ : caret, caret); }

  /// Leaves the caret after the new text.
  void replace(TextRange range, std::string_view with, Change change = Change::kOther);
  /// Takes a whole new text as one step that can be undone. The caret stays with the text around it.
  void assign(std::string_view text);
  /// Each returns whether there was a step to take.
  bool undo();
  bool redo();

 private:
  struct Step {
    std::size_t at;
    std::string removed;
    std::string inserted;
    std::size_t anchor_before;
    std::size_t caret_before;
  };

  bool extend_last_step(TextRange range, std::string_view with, Change change);

  std::string text_;
  std::size_t anchor_ = 0;
  std::size_t caret_ = 0;
  std::vector<Step> done_;
  std::vector<Step> undone_;
  Change last_change_ = Change::kOther;  ///< kOther once the caret has been moved.
};

}  // namespace clscope
