#include "ui/stage.hpp"

#include <imgui.h>

#include <algorithm>
#include <cmath>

#include "graphics/picture/picture_view.hpp"
#include "graphics/wipe.hpp"
#include "ui/panel.hpp"
#include "ui/theme.hpp"

namespace clscope {
namespace {

/// Text on a dark pill. `anchor` says which point of the pill lies at `at`: {0, 0} is its top left corner.
void caption(const std::string& words, ImVec2 at, ImVec2 anchor, ImU32 in = colour::kText) {
  const ImVec2 text_size = ImGui::CalcTextSize(words.c_str());
  const ImVec2 size{text_size.x + 1.4F * em(), text_size.y + 0.6F * em()};
  const ImVec2 corner{std::floor(at.x - anchor.x * size.x), std::floor(at.y - anchor.y * size.y)};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, colour::kOverlay, 0.8F * em());
  list.AddText({corner.x + 0.7F * em(), corner.y + 0.3F * em()}, in, words.c_str());
}

/// A point of the stage, from {0, 0} at its top left to {1, 1}.
ImVec2 point_at(double x, double y) {
  const ImVec2 corner = ImGui::GetWindowPos();
  const ImVec2 size = ImGui::GetWindowSize();
  return {corner.x + static_cast<float>(x) * size.x, corner.y + static_cast<float>(y) * size.y};
}

void draw_wipe_handle(const Settings& look, bool is_baseline) {
  const ImVec2 centre = point_at(look[kWipe], 0.74);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddCircleFilled(centre, em(), colour::kText);
  for (const float side : {-em(), em()}) {
    const float near = centre.x + 0.2F * side;
    list.AddTriangleFilled({near, centre.y - 0.35F * side}, {near + 0.45F * side, centre.y},
                           {near, centre.y + 0.35F * side}, colour::kPanel);
  }
  caption(is_baseline ? "Recording" : "Before", {centre.x - 0.6F * em(), em()}, {1, 0});
  const bool shows_difference =
      look.has(picture_view::kAfter.name) && look.is(picture_view::kAfter, "removed");
  caption(shows_difference ? "Difference"
          : is_baseline    ? "Live"
                           : "After",
          {centre.x + 0.6F * em(), em()}, {0, 0});
}

void draw_verdict(const Verifier& verifier) {
  Verdict kernel;
  for (const StageCheck& check : verifier.checks()) {
    if (check.stage == kKernelStage) kernel.merge(check.verdict);
  }
  const auto failed = std::ranges::find_if(verifier.checks(), &StageCheck::failed);
  const ImVec2 at{point_at(0.5, 0).x, 3.2F * em()};
  if (verifier.checks().empty()) return caption("Checking a frame", at, {0.5F, 0}, colour::kMuted);
  if (failed != verifier.checks().end()) {
    const Verdict& verdict = failed->verdict;
    const std::string worst =
        verdict.worst_error > 0 ? fmt::format(", worst error {:.3g}", verdict.worst_error) : "";
    return caption(fmt::format("Wrong in the {} stage: {} of {} numbers{}", failed->stage, verdict.wrong,
                               verdict.total, worst),
                   at, {0.5F, 0}, colour::kError);
  }
  const bool is_clean = verifier.failure().empty();
  caption(
      fmt::format("{}: worst error {:.2g}, at most {:.0f}% of tolerance",
                  is_clean ? "Verified" : "Verified this time", kernel.worst_error, 100 * kernel.worst_share),
      at, {0.5F, 0}, is_clean ? colour::kAccent : colour::kWarning);
}

void draw_activity(const Player& player) {
  const ImVec2 at = point_at(0.5, player.current() != nullptr ? 0.86 : 0.5);
  if (const auto slow = player.slow_frame(); slow && slow->first > 0) {
    const auto [fraction, elapsed] = *slow;
    caption(fmt::format("Computing a frame: {:.0f}%, about {:.0f} s left", 100 * fraction,
                        elapsed.count() * (1 - fraction) / fraction),
            at, {0.5F, 1});
    const ImVec2 left{at.x - 8 * em(), at.y + 0.4F * em()};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (const auto& [part, in] : {std::pair{1.0F, colour::kField}, std::pair{fraction, colour::kAccent}}) {
      list.AddRectFilled(left, {left.x + 16 * em() * part, left.y + 0.4F * em()}, in, 0.2F * em());
    }
  } else if (player.is_changing() && player.changing_for() > Seconds(0.3)) {
    caption("Building kernels and inputs", at, {0.5F, 1});
  }
}

}  // namespace

void Stage::interact(Session& session, Extent window) {
  const ImGuiIO& io = ImGui::GetIO();
  const int left = static_cast<int>(panel_width() * io.DisplayFramebufferScale.x);
  place_ = {{left}, {std::max(window.x - left, 1), window.y}};
  const ImVec2 size{io.DisplaySize.x - panel_width(), io.DisplaySize.y};
  ImGui::SetNextWindowPos({panel_width(), 0});
  ImGui::SetNextWindowSize(size);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::Begin("stage", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::InvisibleButton("canvas", size);
  if (const auto exhibit = session.exhibit()) {
    handle_mouse(*exhibit);
    if (exhibit->look.has(kWipe.name)) draw_wipe_handle(exhibit->look, exhibit->is_baseline);
    if (session.verifier.is_showing()) draw_verdict(session.verifier);
    const ImVec2 foot = point_at(0.5, 1);
    push_font(Font::kSmall);
    caption(std::string(exhibit->type.mouse_help), {foot.x, foot.y - 0.6F * em()}, {0.5F, 1}, colour::kMuted);
    ImGui::PopFont();
  }
  draw_activity(session.player);
  ImGui::End();
  ImGui::PopStyleVar();
}

void Stage::handle_mouse(const Session::Exhibit& exhibit) {
  const ImGuiIO& io = ImGui::GetIO();
  Settings& look = exhibit.look;
  const bool over_wipe = look.has(kWipe.name) && std::abs(io.MousePos.x - point_at(look[kWipe], 0).x) < em();
  if (ImGui::IsItemActivated()) holds_wipe_ = over_wipe;
  const bool is_held = ImGui::IsItemActive();
  if (is_held ? holds_wipe_ : over_wipe && ImGui::IsItemHovered())
    ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);

  // The frame of the release counts too: on a slow renderer it may carry most of the movement.
  const bool drags = (is_held && !ImGui::IsItemActivated()) || ImGui::IsItemDeactivated();
  const double scale = io.DisplayFramebufferScale.x;
  const Gesture gesture{
      .canvas = place_.size,
      .position = {io.MousePos.x * scale - place_.origin.x, place_.size.y - io.MousePos.y * scale},
      .drag = drags ? glm::dvec2(io.MouseDelta.x, -io.MouseDelta.y) * scale : glm::dvec2(0),
      .wheel = ImGui::IsItemHovered() ? io.MouseWheel : 0};
  if (gesture.drag == glm::dvec2(0) && gesture.wheel == 0) return;
  if (drags && holds_wipe_) {
    look.set_nearest(kWipe, gesture.position.x / place_.size.x);
  } else {
    exhibit.view.react(gesture, exhibit.data, look);
  }
}

void Stage::draw(Session& session) {
  const auto exhibit = session.exhibit();
  if (!exhibit) {
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glClearColor(0.02F, 0.025F, 0.05F, 1);
    return glClear(GL_COLOR_BUFFER_BIT);
  }
  const Canvas canvas{place_.size,
                      session.rig.context().info().is_software ? Detail::kHurried : Detail::kFull,
                      exhibit->edition};
  const int samples = !canvas.hurried() && exhibit->type.has_edges ? kSamples : 0;
  const bool refits = !picture_ || picture_->size() != place_.size || samples != samples_;
  if (refits) picture_.emplace(place_.size, samples_ = samples);
  if (session.take_staleness() || refits || is_refining_ || exhibit->look != drawn_look_) {
    drawn_look_ = exhibit->look;
    picture_->bind();
    timer_.begin();
    exhibit->view.draw(exhibit->data, drawn_look_, canvas);
    GlTimer::end();
    is_refining_ = exhibit->view.is_refining();
    if (!exhibit->is_baseline) session.verifier.draw(*session.player.current(), drawn_look_, canvas);
  }
  picture_->blit(0, place_);
}

}  // namespace clscope
