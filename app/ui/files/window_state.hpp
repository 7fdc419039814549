#pragma once

#include <array>
#include <string_view>

#include "core/extent.hpp"

namespace clscope {

/// The panel's tabs.
enum class Tab { kScene, kSpeed, kCode, kPresent };
constexpr std::array<std::string_view, 4> kTabTitles{"Scene", "Speed", "Code", "Present"};

/// The editor's text grows by a fixed factor with each step.
constexpr int kLeastEditorZoom = -4;
constexpr int kMostEditorZoom = 12;

/// How the window and its panel are arranged. Nothing here changes what is computed.
struct WindowState {
  Extent size{1280, 720};  ///< As --size takes it, while the window is neither maximised nor full screen.
  bool maximised = false;
  bool full_screen = false;
  bool large_text = false;
  bool hides_panel = false;
  Tab tab = Tab::kScene;
  bool editor_fills_window = false;
  int editor_zoom = 0;
  // These are not remembered between runs.
  bool editor_has_keyboard = false;
  bool vsync = true;
  bool shows_keys = false;
  bool names_tiles = false;  ///< Whether the wall of driver checks scrolls rather than leave names out.
  bool wants_screenshot = false;

  void open_editor() {
    tab = Tab::kCode;
    editor_has_keyboard = true;
    shows_keys = false;
  }
  /// Returns whether it was open.
  bool close_editor() {
    if (tab != Tab::kCode) return false;
    tab = Tab::kScene;
    return true;
  }
};

/// The state that the user last left. What is missing or damaged takes its default.
WindowState recall_window_state();
/// Stores only what differs between the two, so that an option given for one run is not remembered.
void remember_window_state(const WindowState& at_start, const WindowState& now);

}  // namespace clscope
