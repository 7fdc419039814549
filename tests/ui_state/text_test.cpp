#include <gmock/gmock.h>

#include <array>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "ui/text/editing.hpp"
#include "ui/text/file_form.hpp"
#include "ui/text/rows.hpp"
#include "ui/text/syntax.hpp"

namespace clscope {
namespace {

using namespace std::string_literals;

/// In `marked`, '|' is the caret, and '^' the anchor if that is elsewhere.
std::string after(std::string marked, const std::function<void(TextBuffer&)>& work) {
  std::size_t caret = marked.find('|');
  marked.erase(caret, 1);
  std::size_t anchor = marked.find('^');
  if (anchor == std::string::npos) {
    anchor = caret;
  } else {
    marked.erase(anchor, 1);
    caret -= anchor < caret ? 1 : 0;
  }
  TextBuffer buffer(marked);
  buffer.select(anchor, caret);
  work(buffer);
  std::string result = buffer.text();
  result.insert(buffer.caret(), "|");
  if (buffer.anchor() != buffer.caret())
    result.insert(buffer.anchor() + (buffer.anchor() > buffer.caret() ? 1 : 0), "^");
  return result;
}

std::function<void(TextBuffer&)> typing(const std::u32string& keys) {
  return [keys](TextBuffer& buffer) {
    for (const char32_t key : keys) key == '\n' ? break_line(buffer) : type_character(buffer, key);
  };
}

TEST(Positions, ALongTextIsCutBetweenWordsOrCharacters) {
  EXPECT_EQ(shortened("one two", 7), "one two");
  EXPECT_EQ(shortened("one two three", 10), "one two…");
  EXPECT_EQ(shortened("a ééééé", 7), "a éé…");
}

TEST(Text, NewLinesFollowTheBraces) {
  EXPECT_EQ(after("|", typing(U"f() {\nif (π) {\nx; \n}\n}")), "f() {\n  if (π) {\n    x;\n  }\n}|");
  EXPECT_EQ(after("\tf() {|}", break_line), "\tf() {\n\t  |\n\t}");
  EXPECT_EQ(after("  a, |  b", break_line), "  a,\n  |b");
  EXPECT_EQ(after("|  a", break_line), "\n|  a");
  EXPECT_EQ(after("  |", typing(U"}")), "  }|");
  EXPECT_EQ(after("a ^old| b", typing(U"new")), "a new| b");
}

TEST(Text, BackspaceTakesAWholeCharacterOrLevel) {
  EXPECT_EQ(after("a😀|", backspace), "a|");
  EXPECT_EQ(after("a\xE9\xE9|", backspace), "a\xE9|");
  EXPECT_EQ(after("    |a", backspace), "  |a");
  EXPECT_EQ(after("   |a", backspace), "  |a");
  EXPECT_EQ(after("a   |", backspace), "a  |");
  EXPECT_EQ(after("|", backspace), "|");
}

TEST(Text, CommandsWorkOnWholeLines) {
  EXPECT_EQ(after("a^a\n\nb\n|c", indent), "^  aa\n\n  b\n|c");
  EXPECT_EQ(after("a|b", indent), "a |b");
  EXPECT_EQ(after("^   a\n\tb\n c|", outdent), "^ a\nb\nc|");
  EXPECT_EQ(after("^  a\n    b|", toggle_comment), "^  // a\n  //   b|");
  EXPECT_EQ(after("^  // a\n  //b|", toggle_comment), "^  a\n  b|");
  EXPECT_EQ(after("a|b\nc", toggle_comment), "// a|b\nc");
  EXPECT_EQ(after("a\nb|", duplicate_lines), "a\nb\nb|");
  EXPECT_EQ(after("a\nb|c", [](TextBuffer& buffer) { move_lines(buffer, -1); }), "b|c\na");
  EXPECT_EQ(after("^a\nb\n|cc\nd", [](TextBuffer& buffer) { move_lines(buffer, 1); }), "cc\n^a\nb\n|d");
  EXPECT_EQ(after("  a|", [](TextBuffer& buffer) { go_home(buffer, false); }), "  |a");
  EXPECT_EQ(after("  |a", [](TextBuffer& buffer) { go_home(buffer, true); }), "|  ^a");
}

TEST(Text, UndoTakesBackAWordAtATime) {
  TextBuffer buffer;
  typing(U"float x")(buffer);
  for (int count = 0; count < 3; ++count) backspace(buffer);
  for (const char* expected : {"float x", "float ", ""}) {
    EXPECT_TRUE(buffer.undo());
    EXPECT_EQ(buffer.text(), expected);
  }
  EXPECT_FALSE(buffer.undo());
  buffer.redo();
  typing(U"y")(buffer);
  EXPECT_FALSE(buffer.redo());
  EXPECT_EQ(buffer.text(), "float y");
}

TEST(Text, TheCaretStaysWithItsTextWhenTheFileChanges) {
  EXPECT_EQ(after("a\nb|c", [](TextBuffer& buffer) { buffer.assign("new\na\nbc"); }), "new\na\nb|c");
  EXPECT_EQ(after("a|b\nc", [](TextBuffer& buffer) { buffer.assign("ab\n"); }), "a|b\n");
}

TEST(Text, FindGoesRoundAndMindsCaseOnlyForACapital) {
  const auto find = [](const char* wanted, int direction) {
    return [=](TextBuffer& buffer) { select_match(buffer, wanted, buffer.caret(), direction); };
  };
  EXPECT_EQ(after("frame |Frame", find("fra", 1)), "frame ^Fra|me");
  EXPECT_EQ(after("frame Frame|", find("fra", 1)), "^fra|me Frame");
  EXPECT_EQ(after("|frame Frame", find("Fra", 1)), "frame ^Fra|me");
  EXPECT_EQ(after("|a a a", find("a", -1)), "a a ^a|");
  EXPECT_EQ(after("a|", find("b", 1)), "a|");
}

TEST(Text, FindsWordsLinesAndBrackets) {
  constexpr std::string_view kCode = "f(größe[1], (b))\n  x";
  EXPECT_EQ(word_at(kCode, 3).in(kCode), "größe");
  EXPECT_EQ(next_word_end(kCode, 2), kCode.find('['));
  EXPECT_EQ(previous_word_start(kCode, kCode.size() - 1), kCode.find("))"));
  EXPECT_EQ(matching_bracket(kCode, 1), kCode.rfind(')'));
  EXPECT_EQ(matching_bracket(kCode, kCode.find(')')), kCode.rfind('('));
  EXPECT_EQ(matching_bracket("a)", 1), std::nullopt);
  EXPECT_EQ(start_of_line(kCode, 99), kCode.find('\n') + 1);
}

TEST(Text, ALongLineBreaksBetweenWordsAndHangs) {
  constexpr std::string_view kCode = "  return größe(first,second) + x;\n";
  std::vector<std::string> shown;
  for (const TextRow& row : wrap_rows(kCode, 22))
    shown.push_back(std::to_string(row.line) + std::string(row.indent, '.') +
                    std::string(row.range.in(kCode)));
  EXPECT_THAT(shown, testing::ElementsAre("1  return größe(first,", "1......second) + x;", "2"));
}

TEST(Text, ColoursFollowTheSyntax) {
  std::string letters;
  for (const Syntax kind : syntax_of("#if float4 f(.5f) /* if\n*/ if x2 \"//\" // c\n/*"))
    letters += " cktlf"[static_cast<int>(kind)];
  EXPECT_EQ(letters, "kkk tttttt f lll  cccccccc kk    llll ccccccc");
}

TEST(Text, IsSavedInTheFormOfItsFile) {
  EXPECT_EQ(in_form_of("", "é\n"), "é\n");
  EXPECT_EQ(in_form_of("a\nb\r\n", "é\n"), "é\n");
  EXPECT_EQ(in_form_of("\xEF\xBB\xBF\r\n", "é\n"), "\xEF\xBB\xBFé\r\n");
  EXPECT_EQ(in_form_of("\xFF\xFE\r\0\n\0"s, "é\n"), "\xFF\xFE\xE9\0\r\0\n\0"s);
  EXPECT_EQ(in_form_of("\xFE\xFF\0\n"s, "é\n"), "\xFE\xFF\0\xE9\0\n"s);
  EXPECT_ANY_THROW(in_form_of("\xFF\xFE", "\xE9"));
  EXPECT_EQ(with_plain_line_ends("a\r\nb\rc\n"), "a\nb\rc\n");
}

std::string random_text(std::mt19937& random, bool is_utf8) {
  constexpr std::array kPieces{"a",  "word", " ",  "  ", "\t", "\n", "\n", "{",    "}",
                               "//", "/*",   "\"", ",",  "é",  "→",  "😀",  "\xC3", "\xA9"};
  std::string text;
  for (auto count = random() % 30; count > 0; --count)
    text += kPieces.at(random() % (kPieces.size() - (is_utf8 ? 2 : 0)));
  return text;
}

void edit_at_random(TextBuffer& buffer, std::mt19937& random, bool is_utf8) {
  const std::string& text = buffer.text();
  const std::vector<std::function<void()>> edits{
      [&] { buffer.move_to(random() % (text.size() + 2)); },
      [&] { buffer.move_to(random() % (text.size() + 2), true); },
      [&] { type_character(buffer, U"a }é😀"[random() % 5]); },
      [&] { type_character(buffer, 'b'); },
      [&] { break_line(buffer); },
      [&] { backspace(buffer); },
      [&] { erase_to(buffer, next_character(text, buffer.caret())); },
      [&] { erase_to(buffer, previous_word_start(text, buffer.caret())); },
      [&] { indent(buffer); },
      [&] { outdent(buffer); },
      [&] { toggle_comment(buffer); },
      [&] { duplicate_lines(buffer); },
      [&] { move_lines(buffer, random() % 2 == 0 ? 1 : -1); },
      [&] { buffer.replace(buffer.selection(), random_text(random, is_utf8)); },
      [&] { buffer.assign(random_text(random, is_utf8)); },
      [&] { buffer.undo(); },
      [&] { buffer.redo(); }};
  edits[random() % edits.size()]();
}

void expect_sound_rows(const std::string& text, int columns) {
  const std::vector<TextRow> rows = wrap_rows(text, columns);
  std::string joined;
  for (const TextRow& row : rows) {
    joined += std::string(row.range.in(text)) + (row.ends_line ? "\n" : "");
    ASSERT_LE(column_of(text, row, row.range.end), columns);
  }
  ASSERT_EQ(joined, text + '\n');
  for (std::size_t at = 0; at < text.size(); at = next_character(text, at)) {
    const TextRow& row = rows[row_of(rows, at)];
    ASSERT_EQ(caret_at(text, row, column_of(text, row, at)), at);
    ASSERT_EQ(previous_character(text, next_character(text, at)), at);
  }
}

TEST(Text, AnyEditsCanBeUndoneAndRedoneAndSplitNoCharacter) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const bool is_utf8 = seed % 2 == 0;
    const std::string first = random_text(random, is_utf8);
    TextBuffer buffer(first);
    for (int step = 0; step < 60; ++step) {
      edit_at_random(buffer, random, is_utf8);
      const std::string& text = buffer.text();
      ASSERT_LE(buffer.selection().end, text.size());
      ASSERT_EQ(syntax_of(text).size(), text.size());
      if (!is_utf8) continue;
      // Once the only three characters beyond ASCII are taken out of each part, no part of one may be left.
      for (std::string part : {text.substr(0, buffer.caret()), text.substr(buffer.anchor()), text}) {
        for (const std::string_view whole : {"é", "→", "😀"}) {
          while (part.find(whole) != std::string::npos) part.replace(part.find(whole), whole.size(), ".");
        }
        ASSERT_TRUE(std::ranges::all_of(part, [](unsigned char byte) { return byte < 0x80; })) << text;
      }
    }
    const std::string last = buffer.text();
    expect_sound_rows(last, 8 + static_cast<int>(random() % 30));
    int steps = 0;
    while (buffer.undo()) ++steps;
    ASSERT_EQ(buffer.text(), first);
    while (steps-- > 0) ASSERT_TRUE(buffer.redo());
    ASSERT_EQ(buffer.text(), last);
  }
}

}  // namespace
}  // namespace clscope
