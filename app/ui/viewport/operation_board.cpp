#include "ui/viewport/operation_board.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "report/formats.hpp"
#include "ui/widgets/theme.hpp"

namespace clscope {
namespace {

/// The lab's operations are three spellings of each of these.
constexpr std::array kOperationGroups{"Multiply-add", "Sine"};
/// The first frames of a job are slow, so a timing waits for this many.
constexpr std::size_t kFramesToTime = 4;

float board_line() { return std::floor(1.45F * em()); }

}  // namespace

float OperationBoard::draw(ImVec2 corner, float width) {
  const Pipeline* pipeline = runner_.player.current();
  const Scene* scene = pipeline != nullptr ? pipeline->job().scene : nullptr;
  if (scene == nullptr || !scene->has_fingerprint || scene->table_parameter == nullptr ||
      scene != session_.job().scene || session_.is_comparing() || runner_.is_racing()) {
    waiting_.clear();
    return 0;
  }
  const ChoiceParam& operation = *scene->table_parameter;
  take_timing(*pipeline, operation);

  const float margin = std::floor(0.8F * em());
  const float height = 5 * board_line() + margin;
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  begin_fixed_window("operations", corner, {width, height}, colour::kBackdrop);
  ImGui::PopStyleVar();
  // A narrow window has only the group that is running.
  const bool has_both = width > 44 * em();
  const float room = std::min(has_both ? (width - 4 * margin) / 2 : width - 2 * margin, 34 * em());
  const float left = std::floor(corner.x + (width - (has_both ? 2 * room + 2 * margin : room)) / 2);
  const std::size_t count = operation.choices.size() / kOperationGroups.size();
  for (std::size_t group = 0; group < kOperationGroups.size(); ++group) {
    const std::span choices = operation.choices.subspan(group * count, count);
    if (!has_both && std::ranges::count(choices, running_) == 0) continue;
    const float x = left + (has_both && group > 0 ? room + 2 * margin : 0);
    draw_group(kOperationGroups.at(group), choices, operation, {x, corner.y + margin / 2}, room);
  }

  const float button = 7 * em();
  ImGui::SetCursorScreenPos(
      {std::floor(corner.x + (width - button) / 2), corner.y + 4 * board_line() + margin * 0.6F});
  push_font(Font::kSmall);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, std::floor(em() / 8)});
  if (toggle("Time them all", !waiting_.empty(), button,
             "Runs each operation in turn. A longer bar is faster")) {
    waiting_.assign(operation.choices.begin(), operation.choices.end());
    waiting_.push_back(running_);
    timings_.clear();
    if (runner_.player.playback.paused()) session_.toggle_pause();
    session_.set(operation.name, waiting_.front());
  }
  ImGui::PopStyleVar();
  ImGui::PopFont();
  ImGui::End();
  return height;
}

void OperationBoard::take_timing(const Pipeline& pipeline, const ChoiceParam& operation) {
  const Job& job = pipeline.job();
  running_ = job.settings[operation];
  Settings others = session_.shown_job().settings;
  others.set(operation.name, operation.choices.front());
  std::vector<std::string> conditions = others.changes();
  conditions.insert(conditions.end(), {job.variant, runner_.drivers.sources().digest()});
  if (std::exchange(conditions_, conditions) != conditions) timings_.clear();

  if (runner_.is_changing()) return;
  // An operation that was refused, or one that the user chose meanwhile, ends the round.
  if (!waiting_.empty() && waiting_.front() != running_) waiting_.clear();
  const double ms = runner_.stats.steady().kernel;
  if (runner_.stats.history().size() < kFramesToTime || ms <= 0) return;
  timings_[running_] = {ms, pipeline.cost().operations / ms * 1e-6};
  if (waiting_.empty()) return;
  waiting_.erase(waiting_.begin());
  if (!waiting_.empty()) session_.set(operation.name, waiting_.front());
}

void OperationBoard::draw_group(const char* title, std::span<const std::string_view> choices,
                                const ChoiceParam& operation, ImVec2 corner, float width) {
  const ImVec2 size{std::max(width, 1.0F), board_line() - 2};
  const float inset = 0.4F * em();
  const bool has_accuracy = width > 20 * em();
  const bool has_time = width > 14 * em();
  const auto write_row = [&](const std::array<std::string, 4>& cells, bool is_head) {
    const auto write = [&](std::size_t column, float x, float anchor) {
      const ImU32 head_tint = column == 0 ? colour::kAccent : colour::kMuted;
      const Font figures = column == 0 || column == 3 ? Font::kBold : Font::kBody;
      draw_text(cells.at(column), {corner.x + x, corner.y + size.y / 2}, {anchor, 0.5F},
                is_head ? head_tint : colour::kText, is_head && column > 0 ? Font::kSmall : figures);
    };
    write(0, inset, 0);
    if (has_accuracy) write(1, std::max(0.3F * width, 6.4F * em()), 0);
    if (has_time) write(2, width - inset - std::max(0.18F * width, 3.8F * em()), 1);
    write(3, width - inset, 1);
    corner.y += board_line();
  };
  write_row({title, "Accuracy", "Kernel", "GFLOP/s"}, true);

  double fastest = 0;
  for (const auto& [choice, timing] : timings_) {
    if (std::ranges::count(choices, choice) > 0) fastest = std::max(fastest, timing.billions_a_second);
  }
  const Facts& fingerprint = runner_.readings.fingerprint();
  for (const std::string_view choice : choices) {
    const std::string label = label_of(operation, choice);
    ImGui::SetCursorScreenPos(corner);
    if (ImGui::InvisibleButton(label.c_str(), size)) session_.set(operation.name, choice);
    const auto timing = timings_.find(choice);
    const bool is_timed = timing != timings_.end() && fastest > 0;
    draw_bar(corner, size, 1, colour::kField);
    if (is_timed)
      draw_bar(corner, size, timing->second.billions_a_second / fastest,
               choice == running_ ? colour::kSelected : colour::kFill);
    if (ImGui::IsItemHovered()) draw_bar(corner, size, 1, colour::kHover);
    if (choice == running_)
      ImGui::GetWindowDrawList()->AddRect(corner, ImGui::GetItemRectMax(), colour::kAccent, 0.2F * em());
    write_row({label, fingerprint.contains(label) ? fingerprint.at(label) : "",
               is_timed ? format_time(timing->second.ms) : "",
               is_timed ? format_ms(timing->second.billions_a_second) : "–"},
              false);
  }
}

}  // namespace clscope
