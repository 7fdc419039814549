#pragma once

#include <optional>

#include "ui/editor/question.hpp"
#include "ui/editor/text_view.hpp"
#include "ui/state/session.hpp"

namespace clscope {

/// Shows the window's question, if it has one, and takes the answer.
class Dialog {
 public:
  Dialog(std::optional<Question>& question, Messages& messages) : question_(question), messages_(messages) {}

  [[nodiscard]] bool is_open() const { return question_.has_value(); }
  /// While it is open, it takes every key.
  void press(const Keystroke& stroke);
  void draw();

 private:
  /// Closes the question, and acts on that choice, or for -1 on the prompt. That may ask another.
  void answer(int choice);
  /// Returns the one that was clicked.
  std::optional<int> draw_choices();

  std::optional<Question>& question_;
  Messages& messages_;
  TextView field_{TextView::Kind::kField};
  float height_ = 0;  ///< That the contents needed in the last frame.
  bool reveals_choice_ = false;
};

}  // namespace clscope
