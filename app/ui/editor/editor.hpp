#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "ui/application.hpp"
#include "ui/editor/code_tab.hpp"
#include "ui/editor/text_view.hpp"
#include "ui/events.hpp"

namespace clscope {

/// The editor for kernels, shaders and sketches, with its tools, its sliders and its line of status. It is
/// open while the panel's tab is Code.
class Editor {
 public:
  enum class Place {
    kClosed,
    kBesidePicture,
    kOverPicture,  ///< Beside the panel.
    kWholeWindow
  };

  explicit Editor(Application& app) : app_(app), code_(app.runner.drivers, app.player, app.edits) {}

  /// Call it inside a Dear ImGui frame. Where the editor would be too narrow, it takes the next place.
  [[nodiscard]] Place place() const;
  /// Returns false if the key is the window's: the editor does not have the keyboard, or the key is one of
  /// the few that work everywhere.
  bool press(const Keystroke& stroke);
  /// It starts at `left`. Returns where the picture starts.
  float draw(float left);
  CodeTab& code_tab() { return code_; }

 private:
  /// What the field under the text is for.
  enum class Bar { kNone, kFind, kLine };
  struct Command {
    std::vector<int> codes;
    const char* keys;
    const char* label;
    std::function<void()> act;
  };

  [[nodiscard]] bool is_open() const { return app_.window.tab == Tab::kCode && !app_.shows_checks(); }
  /// Of the file on show, with its newest text. Null while the scene's files are not known.
  TextBuffer* buffer();
  /// Runs `work`, and passes on what it has changed in the buffer.
  void change_text(const std::function<void(TextBuffer&)>& work);
  void press_in_text(TextBuffer& text, const Keystroke& stroke);
  void press_in_bar(TextBuffer& text, const Keystroke& stroke);

  std::vector<Command> commands();
  void offer_commands();
  void open_bar(Bar bar);
  void find_next(int direction);
  void go_to_line(int line);
  void go_to_error();
  void zoom(int steps);
  void restore();
  void ask_to_discard();

  void draw_tools();
  void draw_offer();
  void draw_text_area(float height, bool is_over_picture);
  void draw_bar_field();
  void draw_sliders();
  void draw_status(bool has_panel);

  Application& app_;
  CodeTab code_;
  std::map<std::string, TextBuffer> buffers_;
  std::string shown_file_;
  TextView view_{TextView::Kind::kCode};
  /// Keys that were typed for the scene `waiting_for_` before its files were known.
  std::vector<Keystroke> waiting_;
  std::string waiting_for_;

  Bar bar_ = Bar::kNone;
  bool bar_has_keyboard_ = false;
  TextBuffer searched_;
  TextBuffer line_number_;
  TextView bar_view_{TextView::Kind::kField};

  std::string followed_error_;
  std::string notice_;
  Stopwatch since_notice_;
  float foot_height_ = 0;  ///< In the last frame.
};

}  // namespace clscope
