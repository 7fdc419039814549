#include "ui/text/text_buffer.hpp"

namespace clscope {

void TextBuffer::select(std::size_t anchor, std::size_t caret) {
  anchor_ = character_start(text_, anchor);
  caret_ = character_start(text_, caret);
  last_change_ = Change::kOther;
}

void TextBuffer::replace(TextRange range, std::string_view with, Change change) {
  if (range.in(text_) == with) return move_to(range.end);
  // `with` may be a part of the text itself.
  const std::string inserted(with);
  if (!extend_last_step(range, inserted, change))
    done_.push_back({range.begin, std::string(range.in(text_)), inserted, anchor_, caret_});
  undone_.clear();
  text_.replace(range.begin, range.size(), inserted);
  move_to(range.begin + inserted.size());
  last_change_ = change;
}

bool TextBuffer::extend_last_step(TextRange range, std::string_view with, Change change) {
  if (change == Change::kOther || change != last_change_) return false;
  Step& last = done_.back();
  if (change == Change::kTyping) {
    const bool starts_word = last.inserted.ends_with(' ') && with != " ";
    if (starts_word || !range.empty() || range.begin != last.at + last.inserted.size()) return false;
    last.inserted += with;
    return true;
  }
  if (!with.empty() || !last.inserted.empty() || (range.begin != last.at && range.end != last.at))
    return false;
  last.removed.insert(range.begin == last.at ? last.removed.size() : 0, range.in(text_));
  last.at = range.begin;
  return true;
}

void TextBuffer::assign(std::string_view text) {
  if (text == text_) return;
  const std::size_t head = std::ranges::mismatch(text, text_).in1 - text.begin();
  const std::string_view rest = text.substr(head);
  const std::size_t tail =
      std::mismatch(rest.rbegin(), rest.rend(), text_.rbegin(), text_.rend() - head).first - rest.rbegin();
  const std::size_t from_end = text_.size() - caret_;
  const std::size_t caret =
      caret_ > head && from_end <= tail ? text.size() - from_end : std::min(caret_, text.size() - tail);
  replace({head, text_.size() - tail}, rest.substr(0, rest.size() - tail));
  move_to(caret);
}

bool TextBuffer::undo() {
  if (done_.empty()) return false;
  const Step& step = undone_.emplace_back(std::move(done_.back()));
  done_.pop_back();
  text_.replace(step.at, step.inserted.size(), step.removed);
  select(step.anchor_before, step.caret_before);
  return true;
}

bool TextBuffer::redo() {
  if (undone_.empty()) return false;
  const Step& step = done_.emplace_back(std::move(undone_.back()));
  undone_.pop_back();
  text_.replace(step.at, step.removed.size(), step.inserted);
  move_to(step.at + step.inserted.size());
  return true;
}

}  // namespace clscope
