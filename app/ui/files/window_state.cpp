#include "ui/files/window_state.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/parameter.hpp"
#include "engine/failure.hpp"
#include "platform/environment.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"

namespace clscope {
namespace {

/// A window that was squeezed smaller than this would be hard to find again.
constexpr ExtentParam kRememberedSize{.name = "size", .min = 200, .max = 16384};
constexpr std::array kSwitches{
    std::pair{"maximised", &WindowState::maximised}, std::pair{"full_screen", &WindowState::full_screen},
    std::pair{"large_text", &WindowState::large_text}, std::pair{"hides_panel", &WindowState::hides_panel},
    std::pair{"editor_fills_window", &WindowState::editor_fills_window}};

std::filesystem::path state_file() { return state_folder() / "window.json"; }

nlohmann::json record_of(const WindowState& state) {
  nlohmann::json record{{"format", 1},
                        {"size", to_string(state.size, 2)},
                        {"editor_zoom", state.editor_zoom},
                        {"tab", kTabTitles.at(static_cast<std::size_t>(state.tab))}};
  for (const auto& [name, field] : kSwitches) record[name] = state.*field;
  return record;
}

}  // namespace

WindowState recall_window_state() {
  WindowState state;
  try {
    const auto record = nlohmann::json::parse(read_file(state_file(), 1 << 16));
    for (const auto& [name, field] : kSwitches) state.*field = record.value(name, false);
    const auto* tab = std::ranges::find(kTabTitles, record.value("tab", ""));
    if (tab != kTabTitles.end()) state.tab = static_cast<Tab>(tab - kTabTitles.begin());
    state.editor_zoom = std::clamp(record.value("editor_zoom", 0), kLeastEditorZoom, kMostEditorZoom);
    state.size = std::get<Extent>(parse_value(kRememberedSize, record.value("size", "")));
  } catch (const std::exception&) {
    return state;
  }
  return state;
}

void remember_window_state(const WindowState& at_start, const WindowState& now) {
  const nlohmann::json changes = nlohmann::json::diff(record_of(at_start), record_of(now));
  if (changes.empty()) return;
  try {
    std::filesystem::create_directories(state_folder());
    write_file(state_file(), record_of(recall_window_state()).patch(changes).dump(2) + '\n');
  } catch (...) {
    fmt::print(stderr, "clscope: the window's state is not remembered: {}\n", current_failure().message);
  }
}

}  // namespace clscope
