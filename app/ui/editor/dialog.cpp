#include "ui/editor/dialog.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "ui/attempt.hpp"
#include "ui/checks/cells.hpp"
#include "ui/widgets/theme.hpp"

namespace clscope {
namespace {

constexpr int kNumberedChoices = 9;

}  // namespace

void Dialog::press(const Keystroke& stroke) {
  Question& question = *question_;
  const int code = stroke.code();
  const auto count = static_cast<int>(question.choices.size());
  const int first = question.prompt ? -1 : 0;
  if (code == GLFW_KEY_ESCAPE || code == GLFW_KEY_ENTER) {
    // A key that is still held from the question before must not answer this one.
    if (stroke.action != GLFW_PRESS) return;
    code == GLFW_KEY_ENTER ? answer(question.chosen) : question_.reset();
  } else if (code == GLFW_KEY_UP || code == GLFW_KEY_DOWN || code == GLFW_KEY_TAB) {
    const int places = count - first;
    question.chosen = first + (question.chosen - first + places + (code == GLFW_KEY_UP ? -1 : 1)) % places;
    reveals_choice_ = true;
  } else if (question.prompt) {
    attempt(messages_, [&] {
      if (field_.press(question.prompt->text, stroke)) question.chosen = -1;
    });
  } else if (const int digit = static_cast<int>(stroke.character) - '1';
             digit >= 0 && digit < std::min(count, kNumberedChoices)) {
    answer(digit);
  }
}

void Dialog::answer(int choice) {
  if (choice < 0 && question_->prompt->text.text().empty()) return;
  const Question question = *std::exchange(question_, std::nullopt);
  attempt(messages_, [&] {
    choice < 0 ? question.prompt->enter(question.prompt->text.text()) : question.choices[choice].act();
  });
}

std::optional<int> Dialog::draw_choices() {
  Question& question = *question_;
  const float number_width = question.prompt ? 0.5F * em() : 1.7F * em();
  float label_width = 0;
  for (const MenuItem& choice : question.choices)
    label_width = std::max(label_width, text_size(choice.label, Font::kBody).x);
  label_width = std::min(label_width, 0.66F * share_of_line(1));
  const float hint_x = number_width + label_width + 1.2F * em();

  std::optional<int> clicked;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
  for (int place = 0; place < std::ssize(question.choices); ++place) {
    const MenuItem& choice = question.choices[place];
    if (!choice.heading.empty()) {
      ImGui::Dummy({0, 0.4F * em()});
      heading(choice.heading);
      ImGui::Dummy({0, 0.2F * em()});
    }
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size{share_of_line(1), std::round(1.5F * em())};
    ImGui::PushID(place);
    if (ImGui::InvisibleButton("choice", size)) clicked = place;
    ImGui::PopID();
    const bool is_chosen = place == question.chosen;
    if (is_chosen && std::exchange(reveals_choice_, false)) ImGui::SetScrollHereY();
    if (is_chosen || ImGui::IsItemHovered())
      list.AddRectFilled(corner, ImGui::GetItemRectMax(), is_chosen ? colour::kFill : colour::kField,
                         0.3F * em());
    const float middle = corner.y + size.y / 2;
    if (!question.prompt && place < kNumberedChoices)
      draw_text(std::to_string(place + 1), {corner.x + 0.8F * em(), middle}, {0.5F, 0.5F});
    draw_shortened(choice.label, {corner.x + number_width, middle - em() / 2}, label_width, colour::kText,
                   Font::kBody);
    const ImVec2 hint = text_size(choice.hint, Font::kSmall);
    const float room = size.x - hint_x - 0.3F * em();
    draw_shortened(choice.hint, {corner.x + hint_x, middle - hint.y / 2}, room,
                   is_chosen ? colour::kText : colour::kMuted, Font::kSmall);
    if (hint.x > room) tooltip(choice.hint);
  }
  ImGui::PopStyleVar();
  ImGui::Dummy({0, 0.4F * em()});
  return clicked;
}

void Dialog::draw() {
  if (!question_) return;
  Question& question = *question_;
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(display);
  ImGui::SetNextWindowFocus();
  ImGui::PushStyleColor(ImGuiCol_WindowBg, IM_COL32(0, 0, 0, 150));
  ImGui::Begin("dialog", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleColor();

  const float padding = std::floor(1.1F * em());
  const float buttons = ImGui::GetFrameHeightWithSpacing();
  const float widest = question.choices.size() > 3 ? 40 * em() : 30 * em();
  const ImVec2 size{std::floor(std::max(std::min(widest, display.x - 3 * padding), em())),
                    std::floor(std::max(std::min(height_, display.y - 3 * padding - buttons), em()))};
  const ImVec2 corner{std::floor((display.x - size.x) / 2), std::floor((display.y - size.y - buttons) / 2)};
  const ImVec2 least{corner.x - padding, corner.y - padding};
  const ImVec2 most{corner.x + size.x + padding, corner.y + size.y + buttons + padding};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled({least.x - 1, least.y - 1}, {most.x + 1, most.y + 1},
                     ImGui::GetColorU32(ImGuiCol_Border), 0.7F * em());
  list.AddRectFilled(least, most, colour::kPanel, 0.7F * em());

  ImGui::SetCursorScreenPos(corner);
  ImGui::BeginChild("contents", size);
  if (std::exchange(question.is_new, false)) ImGui::SetScrollY(0);
  text(question.title, colour::kText, Font::kLead);
  if (!question.note.empty()) text(question.note, colour::kMuted);
  if (question.prompt &&
      field_.draw_field("prompt", question.prompt->text, share_of_line(1), question.chosen < 0))
    question.chosen = -1;
  std::optional<int> answered = draw_choices();
  height_ = ImGui::GetCursorPosY();
  ImGui::EndChild();

  const float button = 5 * em();
  const float step = button + ImGui::GetStyle().ItemSpacing.x;
  ImGui::SetCursorScreenPos(
      {corner.x + size.x - button - (question.prompt ? step : 0), ImGui::GetCursorScreenPos().y});
  if (question.prompt) {
    if (toggle(question.prompt->button.c_str(), true, button, "Enter")) answered = -1;
    ImGui::SameLine();
  }
  const bool is_cancelled = toggle("Cancel", false, button, "Esc");
  ImGui::End();
  if (is_cancelled) question_.reset();
  if (answered) answer(*answered);
}

}  // namespace clscope
