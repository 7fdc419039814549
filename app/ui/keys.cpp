#include "ui/window.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>

#include <algorithm>

#include "ui/events.hpp"
#include "ui/widgets/key_list.hpp"

namespace clscope {
namespace {

struct Key {
  std::vector<int> codes;
  const char* label;
  const char* help;
  std::function<void(int which)> act;  ///< `which` is the index in `codes` of the key that was pressed.
};

struct KeyGroup {
  const char* title;
  std::vector<Key> keys;
};

std::vector<int> digit_codes() {
  std::vector<int> codes;
  for (int digit = 0; digit < 9; ++digit)
    codes.insert(codes.end(), {GLFW_KEY_1 + digit, GLFW_KEY_KP_1 + digit});
  return codes;
}

std::function<void(int)> flip(bool& setting) {
  return [&setting](int) { setting = !setting; };
}

KeyGroup scene_keys(Application& app) {
  Session& session = app.session;
  WindowState& window = app.window;
  const auto measure = [&](int) {
    window.tab = Tab::kSpeed;
    app.measurements.toggle(Measurements::Kind::kVariants, session.job());
  };
  const auto next_variant = [&](int which) { session.next_variant(2 * which - 1); };
  const auto edit = [&](int which) {
    window.editor_fills_window |= which == 1;
    window.open_editor();
  };
  const auto save = [&](int which) { which == 0 ? app.menu.save() : app.menu.save_as(); };
  return {"Scene",
          {{{GLFW_KEY_UP, GLFW_KEY_DOWN}, "↑  ↓", "Previous or next variant", next_variant},
           {{GLFW_KEY_SPACE}, "Space", "Pause", [&](int) { session.toggle_pause(); }},
           {{GLFW_KEY_N, GLFW_KEY_RIGHT},
            app.tour.is_scripted() ? "N" : "N  →",
            "Step one frame",
            [&](int) { app.runner.step(); }},
           {{GLFW_KEY_W}, "W", "Next view, such as wireframe", [&](int) { session.next_view(); }},
           {{GLFW_KEY_R}, "R", "Reset the view", [&](int) { session.reset_view(); }},
           {{GLFW_KEY_I}, "I", "Next interop route", [&](int) { app.runner.next_route(); }},
           {{GLFW_KEY_C}, "C", "Verify against the CPU", flip(session.verifies)},
           {{GLFW_KEY_M}, "M", "Measure every variant", measure},
           {{GLFW_KEY_B}, "B", "Wipe against the baseline", [&](int) { session.toggle_baseline(); }},
           {{GLFW_KEY_X}, "X", "Race the plainest variant", [&](int) { session.toggle_race(); }},
           {{GLFW_KEY_J}, "J", "Inject a fault, or remove it", [&](int) { app.runner.toggle_fault(); }},
           {{GLFW_KEY_E, kControl + GLFW_KEY_E}, "E  Ctrl+E", "Edit, or edit over the picture", edit},
           {{kControl + GLFW_KEY_S, kControl + kShift + GLFW_KEY_S}, "Ctrl+S", "Save the edits", save}}};
}

KeyGroup wall_keys(Application& app) {
  CheckWall& wall = app.checks.wall;
  const auto next_failure = [&](int which) { wall.open_next_failure(which % 2 * 2 - 1); };
  const auto next_cell = [&](int which) { wall.show_next_cell(2 * which - 1); };
  return {"Features",
          {{{GLFW_KEY_UP, GLFW_KEY_DOWN, GLFW_KEY_PAGE_UP, GLFW_KEY_PAGE_DOWN},
            "↑  ↓",
            "Previous or next failure",
            next_failure},
           {{GLFW_KEY_LEFT, GLFW_KEY_RIGHT}, "←  →", "Previous or next type", next_cell},
           {{GLFW_KEY_W}, "W", "Name every tile", flip(app.window.names_tiles)}}};
}

void present_in_full_screen(Application& app) {
  app.presenter.take_over();
  app.window.full_screen = true;
}

/// All that clickers send. During a story or a talk, these keys mean nothing else.
KeyGroup clicker_keys(Application& app) {
  const auto move = [&app](int direction) {
    return [&app, direction](int) {
      app.select(app.session.selected());
      app.presenter.move(direction);
    };
  };
  const auto next_variant = [&](int which) { app.session.next_variant(2 * which - 1); };
  return {
      "Talk",
      {{{GLFW_KEY_PAGE_DOWN, GLFW_KEY_RIGHT, GLFW_KEY_DOWN, GLFW_KEY_ENTER},
        "→  ↓  PgDn",
        "Next stop",
        move(1)},
       {{GLFW_KEY_PAGE_UP, GLFW_KEY_LEFT, GLFW_KEY_UP, GLFW_KEY_BACKSPACE},
        "←  ↑  PgUp",
        "Previous stop",
        move(-1)},
       {{GLFW_KEY_B, GLFW_KEY_PERIOD}, "B  .", "Blank the screen", [&](int) { app.tour.toggle_blank(); }},
       {{GLFW_KEY_LEFT_BRACKET, GLFW_KEY_RIGHT_BRACKET}, "[  ]", "Previous or next variant", next_variant}}};
}

KeyGroup window_keys(Application& app) {
  WindowState& window = app.window;
  const auto escape = [&](int) {
    if (std::exchange(window.shows_keys, false) || (app.shows_checks() && app.checks.wall.close())) return;
    if (!app.shows_checks() && window.close_editor()) return;
    // One button of many clickers sends F5 and Esc in turn.
    if (app.tour.has_speaker()) {
      if (!app.tour.is_blank()) app.messages.notice = "T ends the talk, and F leaves full screen";
      return app.tour.take_over();
    }
    if (!std::exchange(window.full_screen, false)) app.menu.quit();
  };
  const auto open = [&](int which) { which == 0 ? app.menu.browse() : app.menu.offer_recent(); };
  KeyGroup group{"Window",
                 {{digit_codes(), "1, 2, 3…", "Switch scene",
                   [&](int which) { app.select(app.place_of_key(which / 2)); }},
                  {{GLFW_KEY_F, GLFW_KEY_F11}, "F  F11", "Full screen", flip(window.full_screen)},
                  {{GLFW_KEY_L}, "L", "Large text", flip(window.large_text)},
                  {{GLFW_KEY_H}, "H", "Hide the panel", flip(window.hides_panel)},
                  {{GLFW_KEY_V}, "V", "Vsync", flip(window.vsync)},
                  {{GLFW_KEY_S}, "S", "Save a screenshot", [&](int) { window.wants_screenshot = true; }},
                  {{kControl + GLFW_KEY_N}, "Ctrl+N", "New sketch", [&](int) { app.menu.offer_new(); }},
                  {{kControl + GLFW_KEY_O, kControl + kShift + GLFW_KEY_O}, "Ctrl+O", "Open a file", open},
                  {{kControl + GLFW_KEY_C}, "Ctrl+C", "Copy as command", [&](int) { app.copy_command(); }},
                  {{'?', GLFW_KEY_F1}, "?  F1", "These keys", flip(window.shows_keys)},
                  {{GLFW_KEY_ESCAPE},
                   "Esc",
                   app.tour.has_speaker() ? "Bring the picture back" : "Leave full screen, or close",
                   escape}}};
  if (app.shows_checks()) return group;
  group.keys.insert(
      group.keys.begin() + 1,
      {{{GLFW_KEY_T}, "T", "Start or end the tour or talk", [&](int) { app.presenter.toggle(); }},
       {{GLFW_KEY_F5}, "F5", "Present it in full screen", [&](int) { present_in_full_screen(app); }},
       {{GLFW_KEY_A}, "A", "Add this to your talk", [&](int) { app.presenter.add_stop(app.files.preset()); }},
       {{GLFW_KEY_PAGE_DOWN}, "Page Down", "Next stop of the tour", [&](int) { app.presenter.move(1); }},
       {{GLFW_KEY_PAGE_UP}, "Page Up", "Previous stop", [&](int) { app.presenter.move(-1); }}});
  return group;
}

/// The keys that work on what the window shows.
std::vector<KeyGroup> key_groups(Application& app) {
  std::vector<KeyGroup> groups{app.shows_checks() ? wall_keys(app) : scene_keys(app), window_keys(app)};
  if (!app.tour.is_scripted()) return groups;
  const KeyGroup clicker = clicker_keys(app);
  // The clicker's rows come first, and those that they hide are left out.
  for (KeyGroup& group : groups) {
    std::erase_if(group.keys, [&](const Key& key) {
      return std::ranges::any_of(clicker.keys, [&](const Key& taken) {
        return std::ranges::count(taken.codes, key.codes.front()) > 0;
      });
    });
  }
  groups.front().keys.insert(groups.front().keys.begin(), clicker.keys.begin(), clicker.keys.end());
  return groups;
}

}  // namespace

bool press_key(Application& app, const Keystroke& stroke) {
  int code = stroke.character == '?' ? '?' : stroke.action == GLFW_PRESS ? stroke.code() : 0;
  // On a French keyboard, digits need Shift, and '?' is Shift with the key that GLFW calls M.
  if (const int key = code & ~(kShift | kControl); key < GLFW_KEY_A || key > GLFW_KEY_Z) code &= ~kShift;
  for (const KeyGroup& group : key_groups(app)) {
    for (const Key& key : group.keys) {
      const auto found = std::ranges::find(key.codes, code);
      if (found == key.codes.end()) continue;
      key.act(static_cast<int>(found - key.codes.begin()));
      return true;
    }
  }
  return false;
}

void draw_keys(Application& app) {
  std::vector<KeyLine> lines;
  const std::vector<KeyGroup> groups = key_groups(app);
  for (const KeyGroup& group : groups) {
    lines.push_back({group.title});
    for (const Key& key : group.keys) lines.push_back({key.label, key.help});
  }
  draw_key_list(lines);
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) app.window.shows_keys = false;
}

}  // namespace clscope
