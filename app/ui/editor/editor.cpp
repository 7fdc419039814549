#include "ui/editor/editor.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/text.hpp"
#include "ui/panels/panel.hpp"
#include "ui/widgets/parameter_widget.hpp"
#include "ui/widgets/theme.hpp"

namespace clscope {
namespace {

// In units of em(). A column of code is about half of one.
constexpr float kLeastWidthBeside = 28;
constexpr float kMostWidthBeside = 62;
constexpr float kLeastWidthOver = 25;
constexpr float kSliderWidth = 9;

constexpr float kZoomStep = 1.125F;
constexpr std::size_t kLongestStatus = 300;

float room_beside_panel(const WindowState& window) {
  return ImGui::GetIO().DisplaySize.x - (window.hides_panel ? 0 : panel_width());
}

float width_beside_picture(const WindowState& window) {
  return std::floor(std::min(0.6F * room_beside_panel(window), kMostWidthBeside * em()));
}

/// With the whole window, the text grows with it, so that a projector of any resolution shows about 28 rows.
float unzoomed_size(Editor::Place place) {
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  return place == Editor::Place::kWholeWindow ? std::max(em(), std::min(display.y / 36, display.x / 56))
                                              : em();
}

float width_of_button(const char* label) { return ImGui::CalcTextSize(label).x + 0.9F * em(); }

/// Gives a band of the window a dark ground. Call it before what stands in the band.
void darken_band(float top, float bottom) {
  const float left = ImGui::GetWindowPos().x;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.PushClipRectFullScreen();
  list.AddRectFilled({left, top}, {left + ImGui::GetWindowWidth(), bottom},
                     with_alpha(colour::kBackdrop, 235));
  list.PopClipRect();
}

/// What needs attention, if anything does. Whatever the panel says is left to it.
std::pair<std::string, ImU32> trouble_of(const Application& app, const std::string& file, bool has_panel) {
  const Edits& edits = app.edits;
  if (app.runner.has_hung() || (!has_panel && !app.messages.error.empty()))
    return {app.messages.error, colour::kError};
  if (edits.is_held(file))
    return {"Restored, and not running, since it may have hung or crashed. Ctrl+Enter runs it",
            colour::kWarning};
  if (const auto& error = edits.build_error())
    return {error->line > 0 && error->file == file ? fmt::format("Line {}: {}", error->line, error->words)
                                                   : error->describe(),
            colour::kError};
  if (!has_panel && !app.runner.verifier.failure().empty())
    return {app.runner.verifier.failure(), colour::kError};
  return {edits.drafts.warning(), colour::kWarning};
}

std::string state_of(const Application& app) {
  const Edits& edits = app.edits;
  if (edits.is_due() && !edits.runs_as_typed) return "Changed. Ctrl+Enter runs it";
  if (edits.is_due() || edits.is_unconfirmed()) return "Building";
  if (!app.window.editor_has_keyboard) return "Press E or click to type. Esc closes the editor";
  return fmt::format("{}. Esc gives the keys back, and F1 lists commands",
                     edits.runs_as_typed ? "It runs as you type" : "Ctrl+Enter runs it");
}

}  // namespace

Editor::Place Editor::place() const {
  const WindowState& window = app_.window;
  if (!is_open()) return Place::kClosed;
  if (window.editor_fills_window || room_beside_panel(window) < kLeastWidthOver * em())
    return Place::kWholeWindow;
  return width_beside_picture(window) < kLeastWidthBeside * em() ? Place::kOverPicture
                                                                 : Place::kBesidePicture;
}

float Editor::draw(float left) {
  const Place where = place();
  if (where == Place::kClosed) {
    app_.window.editor_has_keyboard = false;
    return left;
  }
  if (buffer() != nullptr && !waiting_.empty())
    change_text([&](TextBuffer& text) { press_in_text(text, {}); });
  // The editor must not scroll or change its file while someone is typing in it.
  const auto& error = app_.edits.build_error();
  const std::string described = error ? error->describe() : "";
  if (std::exchange(followed_error_, described) != described && !app_.window.editor_has_keyboard)
    go_to_error();

  const bool is_over = where != Place::kBesidePicture;
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  const float width = is_over ? display.x - left : width_beside_picture(app_.window);
  const float padding = std::floor(0.45F * em());
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {padding, padding});
  begin_fixed_window("editor", {left, 0}, {width, display.y}, is_over ? 0 : colour::kBackdrop);
  ImGui::PopStyleVar();
  darken_band(0, ImGui::GetFrameHeight() + 2 * padding);
  draw_tools();
  ImGui::SetCursorPosY(ImGui::GetFrameHeight() + 2 * padding);
  draw_offer();

  const float foot = std::min(foot_height_, std::floor(0.4F * display.y));
  draw_text_area(display.y - ImGui::GetCursorPosY() - foot - 2 * padding, is_over);
  darken_band(display.y - foot - 2 * padding, display.y);
  ImGui::SetCursorPosY(display.y - foot - padding);
  ImGui::BeginChild("foot", {0, std::max(foot, 1.0F)});
  draw_bar_field();
  draw_status(where != Place::kWholeWindow && !app_.window.hides_panel);
  draw_sliders();
  foot_height_ = std::ceil(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y);
  ImGui::EndChild();
  ImGui::End();
  return is_over ? left : left + width;
}

void Editor::draw_tools() {
  FileMenu& menu = app_.menu;
  bool& fills = app_.window.editor_fills_window;
  float buttons = 0;
  for (const char* label : {"New", "Open", "Save", "Fill", "More"})
    buttons += width_of_button(label) + ImGui::GetStyle().ItemSpacing.x;
  const float right = ImGui::GetCursorPosX() + share_of_line(1);
  code_.draw_file_list(std::min(share_of_line(1) - buttons, 22 * em()));
  ImGui::SameLine(right - buttons + ImGui::GetStyle().ItemSpacing.x);
  const auto button = [](const char* label, bool is_on, const char* help) {
    const bool is_pressed = toggle(label, is_on, width_of_button(label), help);
    ImGui::SameLine();
    return is_pressed;
  };
  if (button("New", false, "A new sketch, or an example. Ctrl+N")) menu.offer_new();
  if (button("Open", false, "A recent file, or any other. Ctrl+Shift+O")) menu.offer_recent();
  if (button("Save", app_.edits.drafts.unsaved().contains(code_.file()), "Ctrl+S")) menu.save();
  if (button("Fill", fills, "Takes the whole window, over the picture. Ctrl+E")) fills = !fills;
  if (button("More", false, "Every command, with its key. F1")) offer_commands();
  ImGui::NewLine();
}

void Editor::draw_offer() {
  const std::vector<std::string> names = app_.edits.drafts.restorable();
  if (names.empty()) return;
  const std::string words = "Unsaved text from an earlier run: " + join(names);
  const float top = ImGui::GetCursorScreenPos().y;
  const float height = text_size(wrapped(words, share_of_line(1), Font::kBody), Font::kBody).y;
  darken_band(top, top + height + ImGui::GetFrameHeightWithSpacing() + 2 * ImGui::GetStyle().ItemSpacing.y);
  text(words, colour::kWarning);
  if (toggle("Restore", true, 6 * em(), "Shows the text, and does not run it. Ctrl+R")) restore();
  ImGui::SameLine();
  if (toggle("Discard", false, 6 * em())) ask_to_discard();
  ImGui::Spacing();
}

void Editor::draw_text_area(float height, bool is_over_picture) {
  ImVec2 size{share_of_line(1), std::max(height, 1.0F)};
  if (code_.shows_compiled()) {
    darken_band(ImGui::GetCursorScreenPos().y, ImGui::GetCursorScreenPos().y + size.y);
    return code_.draw_compiled(size);
  }
  TextBuffer* text = buffer();
  if (text == nullptr) return;
  WindowState& window = app_.window;
  const auto& error = app_.edits.build_error();
  const bool has_bar = bar_ != Bar::kNone && bar_has_keyboard_;
  const TextLook look{
      .size = unzoomed_size(place()) * std::pow(kZoomStep, static_cast<float>(window.editor_zoom)),
      .has_keyboard =
          window.editor_has_keyboard && !has_bar && !app_.question && !ImGui::GetIO().WantTextInput,
      .is_over_picture = is_over_picture,
      .bad_line = error && error->file == code_.file() ? error->line : 0,
      .searched = bar_ == Bar::kFind ? std::string_view(searched_.text()) : ""};
  // The ground of the rows starts at the window's edge.
  size.x += ImGui::GetCursorPosX();
  ImGui::SetCursorPosX(0);
  if (view_.draw("code", *text, size, look)) {
    window.editor_has_keyboard = true;
    bar_has_keyboard_ = false;
  }
  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsWindowHovered() && io.KeyCtrl && io.MouseWheel != 0) zoom(io.MouseWheel > 0 ? 1 : -1);
}

void Editor::draw_bar_field() {
  const TextBuffer* code = buffer();
  if (bar_ == Bar::kNone || code == nullptr) return;
  const bool finds = bar_ == Bar::kFind;
  ImGui::AlignTextToFramePadding();
  unwrapped_text(finds ? "Find" : "Line", colour::kMuted, Font::kBody);
  ImGui::SameLine();
  const float width = std::min(share_of_line(1) - 6 * em(), 24 * em());
  if (bar_view_.draw_field("bar", finds ? searched_ : line_number_, width,
                           bar_has_keyboard_ && app_.window.editor_has_keyboard))
    bar_has_keyboard_ = app_.window.editor_has_keyboard = true;
  if (!finds || searched_.text().empty()) return;
  const std::vector<TextRange> matches = find_all(code->text(), searched_.text());
  const auto current = std::ranges::find(matches, code->selection());
  ImGui::SameLine();
  unwrapped_text(matches.empty() ? "No match"
                 : current == matches.end()
                     ? fmt::format("{} in all", matches.size())
                     : fmt::format("{} of {}", current - matches.begin() + 1, matches.size()),
                 matches.empty() ? colour::kError : colour::kMuted, Font::kBody);
}

void Editor::draw_sliders() {
  Session& session = app_.session;
  if (session.job().scene->sketch == nullptr || session.job().scene->name != app_.edits.subject()) return;
  const float line = share_of_line(1);
  const float gap = 1.4F * em();
  const float slider = kSliderWidth * em();
  float left = 0;  // Of the current line.
  for (const Settings::Entry& entry : std::vector(session.job().settings.entries())) {
    const auto* real = std::get_if<RealParam>(&entry.parameter);
    if (real == nullptr || real->name == kMouseX.name || real->name == kMouseY.name) continue;
    const std::string label(label_of(entry.parameter));
    const float width = text_size(label, Font::kBody).x + ImGui::GetStyle().ItemSpacing.x + slider;
    const bool fits = gap + width <= left;
    if (fits) ImGui::SameLine(0, gap);
    left = fits ? left - gap - width : line - width;
    ImGui::AlignTextToFramePadding();
    unwrapped_text(label, colour::kText, Font::kBody);
    if (left >= 0) ImGui::SameLine();
    if (const auto edit = bare_slider(*real, std::get<double>(entry.value), slider))
      session.set(real->name, *edit);
  }
}

void Editor::draw_status(bool has_panel) {
  if (std::exchange(notice_, app_.messages.notice) != app_.messages.notice) since_notice_ = {};
  auto [words, tint] = trouble_of(app_, code_.file(), has_panel);
  const bool has_trouble = !words.empty();
  if (!has_trouble) {
    const bool has_notice = !has_panel && !notice_.empty() && since_notice_.elapsed() < kNoticeLife;
    words = has_notice ? notice_ : state_of(app_);
    tint = has_notice ? colour::kAccent : colour::kMuted;
  }
  words = shortened(words, kLongestStatus);

  // The panel and the picture's own caption are not there to give the kernel's time.
  const FrameStats& stats = app_.runner.stats;
  const bool has_time = !has_panel && !has_trouble && !stats.history().empty() &&
                        place() != Place::kBesidePicture && share_of_line(1) > 36 * em();
  text(words, tint, has_trouble ? Font::kBody : Font::kSmall);
  if (ImGui::IsItemClicked()) {
    app_.messages.error.clear();
    go_to_error();
  }
  if (!has_time || ImGui::GetItemRectSize().x > share_of_line(1) - 13 * em()) return;
  draw_text(fmt::format("{}  ·  kernel {}", stats.describe_rate(app_.player.playback.paused()),
                        format_time(stats.steady().kernel)),
            {point_at(1, 0).x, ImGui::GetItemRectMin().y}, {1, 0}, colour::kText);
}

}  // namespace clscope
