#include "ui/text/editing.hpp"

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "core/text.hpp"

namespace clscope {
namespace {

constexpr std::string_view kIndentLevel = "  ";

std::vector<std::string_view> lines_of_selection(const TextBuffer& buffer) {
  std::vector<std::string_view> lines;
  const TextRange all = selected_lines(buffer);
  for (std::size_t at = all.begin; at < all.end; at += lines.back().size() + 1)
    lines.push_back(line_at(buffer.text(), at).in(buffer.text()));
  return lines;
}

/// Changes each selected line that is not blank. A selection grows to the whole lines.
void change_lines(TextBuffer& buffer, const std::function<void(std::string& line)>& change) {
  const TextRange all = selected_lines(buffer);
  std::string changed;
  for (const std::string_view old : lines_of_selection(buffer)) {
    std::string line(old);
    if (!trim(line).empty()) change(line);
    changed += line + '\n';
  }
  if (!changed.empty() && !all.in(buffer.text()).ends_with('\n')) changed.pop_back();
  const bool had_selection = !buffer.selection().empty();
  const std::size_t from_end = std::min(all.end - buffer.caret(), changed.size());
  buffer.replace(all, changed);
  const std::size_t end = all.begin + changed.size();
  had_selection ? buffer.select(all.begin, end) : buffer.move_to(end - from_end);
}

}  // namespace

void type_character(TextBuffer& buffer, char32_t character) {
  const std::string& text = buffer.text();
  const TextRange selection = buffer.selection();
  if (const TextRange own = indent_at(text, selection.begin);
      character == '}' && own.end >= selection.begin) {
    if (const auto opening = matching_bracket(text.substr(0, selection.begin) + '}', selection.begin))
      return buffer.replace({own.begin, selection.end},
                            std::string(indent_at(text, *opening).in(text)) + '}');
  }
  buffer.replace(selection, as_utf8(character), TextBuffer::Change::kTyping);
}

void break_line(TextBuffer& buffer) {
  const std::string_view text = buffer.text();
  TextRange gap = buffer.selection();
  const TextRange own = indent_at(text, gap.begin);
  const std::string start =
      '\n' + std::string(text.substr(own.begin, std::min(own.end, gap.begin) - own.begin));
  // The spaces around the break would end up at the end of one line and the start of the next.
  if (gap.begin >= own.end) gap.end = std::min(text.find_first_not_of(" \t", gap.end), text.size());
  gap.begin = text.substr(0, gap.begin).find_last_not_of(" \t") + 1;
  if (!text.substr(0, gap.begin).ends_with('{')) return buffer.replace(gap, start);
  const std::string inner = start + std::string(kIndentLevel);
  buffer.replace(gap, text.substr(gap.end).starts_with('}') ? inner + start : inner);
  buffer.move_to(gap.begin + inner.size());
}

void erase_to(TextBuffer& buffer, std::size_t to) {
  if (!buffer.selection().empty()) return buffer.replace(buffer.selection(), "");
  buffer.replace({std::min(buffer.caret(), to), std::max(buffer.caret(), to)}, "",
                 TextBuffer::Change::kErasing);
}

void backspace(TextBuffer& buffer) {
  const std::string_view text = buffer.text();
  const std::size_t caret = buffer.caret();
  const TextRange own = indent_at(text, caret);
  const bool is_at_level = caret <= own.end && (caret - own.begin) % kIndentLevel.size() == 0 &&
                           text.substr(0, caret).ends_with(kIndentLevel);
  erase_to(buffer, is_at_level ? caret - kIndentLevel.size() : previous_character(text, caret));
}

void go_home(TextBuffer& buffer, bool extends) {
  const TextRange own = indent_at(buffer.text(), buffer.caret());
  buffer.move_to(buffer.caret() == own.end ? own.begin : own.end, extends);
}

TextRange selected_lines(const TextBuffer& buffer) {
  const std::string& text = buffer.text();
  const TextRange selection = buffer.selection();
  const std::size_t last = selection.empty() ? selection.end : selection.end - 1;
  return {line_at(text, selection.begin).begin, next_character(text, line_at(text, last).end)};
}

void indent(TextBuffer& buffer) {
  if (!buffer.selection().empty())
    return change_lines(buffer, [](std::string& line) { line.insert(0, kIndentLevel); });
  const std::size_t column = buffer.caret() - line_at(buffer.text(), buffer.caret()).begin;
  buffer.replace(buffer.selection(), kIndentLevel.substr(column % kIndentLevel.size()));
}

void outdent(TextBuffer& buffer) {
  change_lines(buffer, [](std::string& line) {
    line.erase(0, line.starts_with('\t') ? 1 : std::min(line.find_first_not_of(' '), kIndentLevel.size()));
  });
}

void toggle_comment(TextBuffer& buffer) {
  std::size_t least_indent = std::string::npos;
  bool are_comments = true;
  for (const std::string_view line : lines_of_selection(buffer)) {
    if (trim(line).empty()) continue;
    least_indent = std::min(least_indent, indent_at(line, 0).end);
    are_comments &= trim(line).starts_with("//");
  }
  change_lines(buffer, [&](std::string& line) {
    const std::size_t at = line.find("//");
    are_comments ? line.erase(at, line.compare(at, 3, "// ") == 0 ? 3 : 2) : line.insert(least_indent, "// ");
  });
}

void duplicate_lines(TextBuffer& buffer) {
  const TextRange all = selected_lines(buffer);
  std::string copy(all.in(buffer.text()));
  if (!copy.ends_with('\n')) copy += '\n';
  const std::size_t anchor = buffer.anchor();
  const std::size_t caret = buffer.caret();
  buffer.replace({all.begin, all.begin}, copy);
  buffer.select(anchor + copy.size(), caret + copy.size());
}

void move_lines(TextBuffer& buffer, int direction) {
  const std::string_view text = buffer.text();
  TextRange own = selected_lines(buffer);
  if (own.in(text).ends_with('\n')) --own.end;
  if (direction < 0 ? own.begin == 0 : own.end == text.size()) return;
  const TextRange other = line_at(text, direction < 0 ? own.begin - 1 : own.end + 1);
  const TextRange upper = direction < 0 ? other : own;
  const TextRange lower = direction < 0 ? own : other;
  const auto moved = [&](std::size_t at) {
    return direction < 0 ? at - other.size() - 1 : at + other.size() + 1;
  };
  const std::size_t anchor = moved(buffer.anchor());
  const std::size_t caret = moved(buffer.caret());
  buffer.replace({upper.begin, lower.end}, std::string(lower.in(text)) + '\n' + std::string(upper.in(text)));
  buffer.select(anchor, caret);
}

bool select_match(TextBuffer& buffer, std::string_view wanted, std::size_t from, int direction) {
  const std::vector<TextRange> matches = find_all(buffer.text(), wanted);
  if (matches.empty()) return false;
  const std::size_t next = std::ranges::lower_bound(matches, from, {}, &TextRange::begin) - matches.begin();
  buffer.select(matches[(direction < 0 ? next + matches.size() - 1 : next) % matches.size()]);
  return true;
}

}  // namespace clscope
