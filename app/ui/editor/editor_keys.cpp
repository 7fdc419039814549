// What the editor does, by key or from its list of commands.

#include <GLFW/glfw3.h>

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "ui/attempt.hpp"
#include "ui/editor/editor.hpp"
#include "ui/text/editing.hpp"

namespace clscope {

TextBuffer* Editor::buffer() {
  app_.edits.follow(*app_.session.job().scene);
  code_.follow_subject();
  const std::string& file = code_.file();
  if (file.empty()) return nullptr;
  if (std::exchange(shown_file_, file) != file) view_.reveal_caret();
  // The caret and the history go with a sketch into its new file.
  if (const auto former = buffers_.find(app_.edits.take_former_name(file)); former != buffers_.end())
    buffers_.insert_or_assign(file, former->second);
  const std::string_view newest = app_.edits.drafts.text_of(file);
  TextBuffer& text = buffers_.try_emplace(file, std::string(newest)).first->second;
  text.assign(newest);
  return &text;
}

void Editor::change_text(const std::function<void(TextBuffer&)>& work) {
  TextBuffer* text = buffer();
  if (text == nullptr) return;
  const std::string file = code_.file();
  attempt(app_.messages, [&] { work(*text); });
  if (text->text() != app_.edits.drafts.text_of(file)) app_.edits.type(file, text->text());
}

bool Editor::press(const Keystroke& stroke) {
  if (!is_open() || stroke.works_everywhere()) return false;
  if (stroke.character == 0) {
    for (const Command& command : commands()) {
      if (std::ranges::count(command.codes, stroke.code()) == 0) continue;
      if (stroke.code() == GLFW_KEY_F1 && !app_.window.editor_has_keyboard) return false;
      if (stroke.action == GLFW_PRESS) command.act();
      return true;
    }
  }
  if (!app_.window.editor_has_keyboard) return false;
  code_.show_source();
  if (stroke.code() == GLFW_KEY_ESCAPE) {
    if (stroke.action == GLFW_PRESS && std::exchange(bar_, Bar::kNone) == Bar::kNone)
      app_.window.editor_has_keyboard = false;
  } else if (buffer() == nullptr) {
    if (std::exchange(waiting_for_, app_.edits.subject()) != app_.edits.subject()) waiting_.clear();
    waiting_.push_back(stroke);
  } else {
    change_text([&](TextBuffer& text) {
      bar_ != Bar::kNone&& bar_has_keyboard_ ? press_in_bar(text, stroke) : press_in_text(text, stroke);
    });
  }
  return true;
}

void Editor::press_in_text(TextBuffer& text, const Keystroke& stroke) {
  for (const Keystroke& earlier : std::exchange(waiting_, {})) {
    if (waiting_for_ == app_.edits.subject()) view_.press(text, earlier);
  }
  view_.press(text, stroke);
}

void Editor::press_in_bar(TextBuffer& text, const Keystroke& stroke) {
  const bool is_enter = (stroke.code() & ~kShift) == GLFW_KEY_ENTER;
  if (bar_ == Bar::kLine) {
    if (!is_enter) {
      bar_view_.press(line_number_, stroke);
    } else if (const auto line = parse_number<int>(trim(line_number_.text()))) {
      bar_ = Bar::kNone;
      go_to_line(*line);
    }
    return;
  }
  if (is_enter) return find_next(stroke.code() == GLFW_KEY_ENTER ? 1 : -1);
  const std::string before = searched_.text();
  bar_view_.press(searched_, stroke);
  if (searched_.text() == before) return;
  const std::size_t from = text.selection().begin;
  if (!select_match(text, searched_.text(), from, 1)) text.move_to(from);
  view_.reveal_caret();
}

std::vector<Editor::Command> Editor::commands() {
  WindowState& window = app_.window;
  Edits& edits = app_.edits;
  FileMenu& menu = app_.menu;
  const auto revert = [&] {
    change_text([&](TextBuffer& text) { text.assign(edits.drafts.saved_text_of(code_.file())); });
  };
  // The view answers these keys itself.
  const auto as_key = [this](int key, int modifiers) {
    return [this, key, modifiers] {
      change_text([&](TextBuffer& text) { view_.press(text, {.key = key, .modifiers = modifiers}); });
    };
  };
  std::vector<Command> all{
      {{kControl + GLFW_KEY_E},
       "Ctrl+E",
       window.editor_fills_window ? "Leave the whole window" : "Take the whole window",
       [&] { window.editor_fills_window = !window.editor_fills_window; }},
      {{kControl + GLFW_KEY_ENTER}, "Ctrl+Enter", "Run now", [&] { edits.run(); }},
      {{kControl + kShift + GLFW_KEY_ENTER},
       "Ctrl+Shift+Enter",
       edits.runs_as_typed ? "Run only on Ctrl+Enter" : "Run as I type",
       [&] { edits.runs_as_typed = !edits.runs_as_typed; }},
      {{kControl + GLFW_KEY_EQUAL, kControl + kShift + GLFW_KEY_EQUAL, kControl + GLFW_KEY_KP_ADD},
       "Ctrl++",
       "Larger text",
       [this] { zoom(1); }},
      {{kControl + GLFW_KEY_MINUS, kControl + GLFW_KEY_KP_SUBTRACT},
       "Ctrl+-",
       "Smaller text",
       [this] { zoom(-1); }},
      {{kControl + GLFW_KEY_0, kControl + GLFW_KEY_KP_0},
       "Ctrl+0",
       "Normal text",
       [&] { window.editor_zoom = 0; }},
      {{kControl + GLFW_KEY_F}, "Ctrl+F", "Find", [this] { open_bar(Bar::kFind); }},
      {{GLFW_KEY_F3}, "F3", "Next match", [this] { find_next(1); }},
      {{kShift + GLFW_KEY_F3}, "Shift+F3", "Previous match", [this] { find_next(-1); }},
      {{kControl + GLFW_KEY_G}, "Ctrl+G", "Go to a line", [this] { open_bar(Bar::kLine); }},
      {{GLFW_KEY_F8}, "F8", "Go to the error", [this] { go_to_error(); }},
      {{}, "Ctrl+Z", "Undo", as_key(GLFW_KEY_Z, GLFW_MOD_CONTROL)},
      {{}, "Ctrl+Y", "Redo", as_key(GLFW_KEY_Y, GLFW_MOD_CONTROL)},
      {{}, "Ctrl+/", "Comment the lines out or in", as_key(GLFW_KEY_SLASH, GLFW_MOD_CONTROL)},
      {{}, "Ctrl+D", "Duplicate the lines", as_key(GLFW_KEY_D, GLFW_MOD_CONTROL)},
      {{}, "Alt+↑", "Move the lines up", as_key(GLFW_KEY_UP, GLFW_MOD_ALT)},
      {{}, "Alt+↓", "Move the lines down", as_key(GLFW_KEY_DOWN, GLFW_MOD_ALT)},
      {{}, "Ctrl+Shift+S", "Save as", [&] { menu.save_as(); }},
      {{}, "", "Revert to the saved text", revert},
      {{}, "Esc, twice", "Close the editor", [&] { window.close_editor(); }}};
  if (!edits.drafts.restorable().empty())
    all.push_back({{kControl + GLFW_KEY_R}, "Ctrl+R", "Restore the unsaved text", [this] { restore(); }});
  all.push_back({{GLFW_KEY_F1}, "F1", "These commands", [this] { offer_commands(); }});
  return all;
}

void Editor::offer_commands() {
  Question question{.title = "The editor"};
  for (const Command& command : commands())
    question.choices.push_back({command.label, command.keys, command.act});
  question.choices.pop_back();
  app_.question = std::move(question);
}

void Editor::open_bar(Bar bar) {
  const TextBuffer* text = buffer();
  if (text == nullptr) return;
  const std::string_view selected = text->selected();
  if (bar == Bar::kFind && !selected.empty() && selected.find('\n') == std::string_view::npos)
    searched_.assign(selected);
  searched_.select(0, searched_.text().size());
  line_number_ = {};
  bar_ = bar;
  bar_has_keyboard_ = app_.window.editor_has_keyboard = true;
}

void Editor::find_next(int direction) {
  TextBuffer* text = buffer();
  if (text == nullptr) return;
  select_match(*text, searched_.text(), direction > 0 ? text->selection().end : text->selection().begin,
               direction);
  view_.reveal_caret();
}

void Editor::go_to_line(int line) {
  TextBuffer* text = buffer();
  if (text == nullptr) return;
  text->move_to(indent_at(text->text(), start_of_line(text->text(), line)).end);
  view_.reveal_caret();
}

void Editor::go_to_error() {
  const std::optional<BuildError>& error = app_.edits.build_error();
  if (!error || error->line == 0) return;
  code_.choose(error->file);
  go_to_line(error->line);
}

void Editor::zoom(int steps) {
  app_.window.editor_zoom = std::clamp(app_.window.editor_zoom + steps, kLeastEditorZoom, kMostEditorZoom);
}

void Editor::restore() {
  attempt(app_.messages, [&] {
    const std::string first = app_.edits.restore();
    code_.follow_subject();
    code_.choose(first);
    app_.messages = {};
    app_.window.open_editor();
  });
}

void Editor::ask_to_discard() {
  app_.question =
      Question{.title = "Delete the unsaved text for good?",
               .note = join(app_.edits.drafts.restorable()),
               .choices = {{"Keep it", "", [] {}},
                           {"Delete it", "", [this] { app_.edits.drafts.discard_restorable(); }}}};
}

}  // namespace clscope
