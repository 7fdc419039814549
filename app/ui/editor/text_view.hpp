#pragma once

#include <imgui.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ui/events.hpp"
#include "ui/text/rows.hpp"
#include "ui/text/syntax.hpp"
#include "ui/text/text_buffer.hpp"
#include "ui/widgets/imgui_compat_font.hpp"

namespace clscope {

struct TextLook {
  float size = 0;  ///< Of the font, in Dear ImGui's units.
  bool has_keyboard = true;
  bool is_over_picture = false;  ///< Each row then gets a dark ground.
  int bad_line = 0;              ///< It is marked, unless it is 0.
  std::string_view searched;     ///< Its matches are marked.
};

/// Shows a TextBuffer with wrapped lines, and edits it with keys and the mouse. It takes its keys from the
/// window and not from Dear ImGui, so that none is lost or waits for a frame.
class TextView {
 public:
  enum class Kind {
    kCode,  ///< With line numbers and colours.
    kField  ///< One line.
  };
  explicit TextView(Kind kind) : kind_(kind) {}

  /// Does what the key or character does to a text. Returns false if it does nothing to any. Throws
  /// UsageError if the clipboard holds too much.
  bool press(TextBuffer& buffer, const Keystroke& stroke);
  /// Adds an item of this size to the current window. Returns whether it was clicked.
  bool draw(const char* id, TextBuffer& buffer, ImVec2 size, const TextLook& look);
  /// The same for a field, which is as high as its rows need.
  bool draw_field(const char* id, TextBuffer& buffer, float width, bool has_keyboard);
  /// The next draw scrolls to the caret.
  void reveal_caret() { reveals_caret_ = true; }

 private:
  /// Where the cells are on the screen.
  struct Grid {
    ImVec2 origin;  ///< Of the first column of the top row in view.
    ImVec2 cell;
    int top = 0;

    [[nodiscard]] ImVec2 at(int column, std::size_t row) const {
      return {origin.x + cell.x * static_cast<float>(column),
              origin.y + cell.y * static_cast<float>(static_cast<int>(row) - top)};
    }
  };

  void lay_out(const std::string& text);
  bool move_caret(TextBuffer& buffer, const Keystroke& stroke);
  void move_by_rows(TextBuffer& buffer, int rows, bool extends);
  bool edit(TextBuffer& buffer, int code) const;
  bool use_clipboard(TextBuffer& buffer, int code) const;

  void follow_mouse(TextBuffer& buffer, const Grid& grid);
  void scroll(const TextBuffer& buffer);
  void draw_scroll_bar(ImVec2 corner, ImVec2 size);
  void paint(const TextBuffer& buffer, const Grid& grid, const TextLook& look) const;
  void paint_marks(const TextBuffer& buffer, const Grid& grid, const TextLook& look,
                   std::size_t end_row) const;

  Kind kind_;
  imgui_compat::ScalableFont font_;
  int columns_ = 80;
  int page_rows_ = 20;
  float top_row_ = 0;
  bool reveals_caret_ = false;
  bool selects_word_ = false;       ///< While the second click of a double click is held.
  std::optional<int> goal_column_;  ///< While the caret only moves up and down.

  // What follows from the text and the number of columns.
  std::string laid_out_;
  int laid_out_columns_ = 0;
  std::vector<TextRow> rows_;
  std::vector<Syntax> syntax_;
  std::u32string beyond_ascii_;
};

}  // namespace clscope
