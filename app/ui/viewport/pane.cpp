#include "ui/viewport/pane.hpp"

#include <algorithm>
#include <cmath>

#include "graphics/picture/picture_view.hpp"
#include "graphics/view.hpp"
#include "scenes/parts.hpp"
#include "ui/widgets/theme.hpp"

namespace clscope {
namespace {

void draw_wipe_handle(const Settings& look, bool is_baseline) {
  const ImVec2 centre = point_at(look[kWipe], 0.74);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddCircleFilled(centre, em(), colour::kText);
  for (const float side : {-em(), em()}) {
    const float near = centre.x + 0.2F * side;
    list.AddTriangleFilled({near, centre.y - 0.35F * side}, {near + 0.45F * side, centre.y},
                           {near, centre.y + 0.35F * side}, colour::kPanel);
  }
  const float top = point_at(0, 0).y + em();
  const auto name_side = [&](const char* name, float side) {
    // A side that is too narrow for its name goes without.
    const float edge = point_at(side > 0 ? 1 : 0, 0).x;
    if (side * (edge - centre.x) > text_size(name, Font::kBody).x + 2 * em())
      caption_if_room(name, {centre.x + side * 0.6F * em(), top}, {side > 0 ? 0.0F : 1.0F, 0});
  };
  name_side(is_baseline ? "Recording" : "Before", -1);
  if (look.has(picture_view::kAfter.name) && look.is(picture_view::kAfter, "removed"))
    return name_side(is_baseline ? "Difference × 4" : "Removed × 4", 1);
  name_side(is_baseline ? "Live" : "After", 1);
}

void draw_verdict(const Verifier& verifier) {
  Verdict kernel;
  for (const StageCheck& check : verifier.checks()) {
    if (check.stage == kKernelStage) kernel.merge(check.verdict);
  }
  const auto failed = std::ranges::find_if(verifier.checks(), &StageCheck::failed);
  const ImVec2 at{point_at(0.5, 0).x, point_at(0.5, 0).y + 3.2F * em()};
  if (verifier.checks().empty()) return caption("Checking a frame", at, {0.5F, 0}, colour::kMuted);
  if (failed != verifier.checks().end()) {
    if (failed->subject == kOtherMemory)
      return caption("Wrong: a kernel wrote outside its outputs", at, {0.5F, 0}, colour::kError);
    const Verdict& verdict = failed->verdict;
    const std::string worst =
        verdict.worst_error > 0 ? fmt::format(", worst error {:.3g}", verdict.worst_error) : "";
    return caption(fmt::format("Wrong in the {} stage: {} of {} numbers{}", failed->stage, verdict.wrong,
                               verdict.total, worst),
                   at, {0.5F, 0}, colour::kError);
  }
  if (verifier.is_unchecked())
    return caption("Unchecked: a sketch needs --against DEVICE", at, {0.5F, 0}, colour::kWarning);
  const bool is_clean = verifier.failure().empty();
  caption(fmt::format("{}: worst error {:.2g}, at most {:.0f}% of tolerance",
                      (verifier.against().empty() ? "Verified" : "Matches the second device") +
                          std::string(is_clean ? "" : " this time"),
                      kernel.worst_error, 100 * kernel.worst_share),
          at, {0.5F, 0}, is_clean ? colour::kAccent : colour::kWarning);
}

void draw_view_captions(const PaneContent& content, Extent canvas) {
  if (content.pipeline == nullptr) return;
  std::vector<Output> outputs = content.pipeline->workload().outputs();
  if (const std::string part = describe_shown_part(outputs); !part.empty())
    caption(part, {point_at(0.5, 0).x, point_at(0.5, 0).y + 5.6F * em()}, {0.5F, 0}, colour::kWarning);
  if (content.type().captions == nullptr) return;
  std::erase_if(outputs, [](const Output& output) { return output.use == Use::kHidden; });
  for (const Caption& one :
       content.type().captions(outputs.back().name, content.data, content.look, canvas)) {
    caption_if_room(one.text, point_at(one.position.x / canvas.x, 1 - one.position.y / canvas.y),
                    {static_cast<float>(one.anchor.x), static_cast<float>(one.anchor.y)},
                    one.is_small ? colour::kMuted : colour::kText, one.is_small ? Font::kSmall : Font::kBold);
  }
}

void draw_activity(const Player& player, bool has_hung) {
  const ImVec2 at = point_at(0.5, player.current() != nullptr ? 0.86 : 0.5);
  if (has_hung) {
    caption("The device has hung", at, {0.5F, 1}, colour::kError);
  } else if (const auto slow = player.slow_frame(); slow && slow->first > 0) {
    const auto [fraction, elapsed] = *slow;
    caption(fmt::format("Computing a frame: {:.0f}%, about {:.0f} s left", 100 * fraction,
                        elapsed.count() * (1 - fraction) / fraction),
            at, {0.5F, 1});
    const float width = std::min(16 * em(), 0.8F * ImGui::GetWindowWidth());
    const ImVec2 left{at.x - width / 2, at.y + 0.4F * em()};
    claim_room(left, {width, 0.4F * em()});
    draw_bar(left, {width, 0.4F * em()}, 1, colour::kField);
    draw_bar(left, {width, 0.4F * em()}, fraction, colour::kAccent);
  } else if (player.loader.is_changing() && player.loader.changing_for() > Seconds(0.3)) {
    caption("Building kernels and inputs", at, {0.5F, 1});
  }
}

}  // namespace

void Pane::interact(const char* name, const std::optional<PaneContent>& content, const Player& player,
                    bool has_hung, ImVec2 corner, ImVec2 size) {
  const ImGuiIO& io = ImGui::GetIO();
  size = {std::max(size.x, 1.0F), std::max(size.y, 1.0F)};
  const auto pixels = [&](float units) {
    return static_cast<int>(std::round(units * io.DisplayFramebufferScale.x));
  };
  place_ = {{pixels(corner.x), pixels(io.DisplaySize.y - corner.y - size.y)},
            {pixels(size.x), pixels(size.y)}};
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  begin_fixed_window(name, corner, size, 0);
  ImGui::InvisibleButton("canvas", size);
  const bool is_hovered = ImGui::IsItemHovered() && !ImGui::IsItemActive();
  if (content) handle_mouse(*content);
  const bool points_at_values = content && pick_out_values(*content, is_hovered, player.playback.paused());
  // Where captions would overlap, the earlier one stays.
  draw_activity(player, has_hung);
  if (content) {
    if (content->verifier.is_showing()) draw_verdict(content->verifier);
    if (content->has_wipe()) draw_wipe_handle(content->look, content->pipeline == nullptr);
    draw_view_captions(*content, place_.size);
    points_at_values ? readout_.draw_beside(io.MousePos) : readout_.draw_in_corner();
  }
  ImGui::End();
  ImGui::PopStyleVar();
}

glm::dvec2 Pane::cursor() const {
  const ImGuiIO& io = ImGui::GetIO();
  const double scale = io.DisplayFramebufferScale.x;
  return {io.MousePos.x * scale - place_.origin.x,
          place_.size.y - (io.MousePos.y - ImGui::GetWindowPos().y) * scale};
}

bool Pane::pick_out_values(const PaneContent& content, bool is_hovered, bool is_paused) {
  const ViewType& type = content.type();
  if (!is_paused) played_seconds_ += ImGui::GetIO().DeltaTime;
  Probe probe;
  // A pixel shows what lies under its centre.
  if (is_hovered && type.probe != nullptr)
    probe = type.probe(cursor() + glm::dvec2(0.5, -0.5), content.data, content.look, place_.size);
  const bool is_idle = probe.elements.empty();
  if (!is_idle && content.pipeline == nullptr) {
    probe.elements.front().name = "Recording";
    probe.elements.back().name = "Live";
  } else if (!is_idle && content.look.has(kWipe.name) && !content.has_wipe()) {
    // There is no "before" to tell it from.
    probe.elements = {{"Value", probe.elements.back().array, probe.elements.back().index}};
  }
  if (is_idle && type.idle_probe != nullptr)
    probe = type.idle_probe(played_seconds_, content.data, content.look, place_.size);
  readout_.update(probe, content.data, content.pipeline != nullptr ? &content.pipeline->workload() : nullptr);
  draw_outlines(probe, place_.size);
  return !is_idle;
}

void Pane::handle_mouse(const PaneContent& content) {
  const ImGuiIO& io = ImGui::GetIO();
  Settings& look = content.look;
  const bool over_wipe = content.has_wipe() && std::abs(io.MousePos.x - point_at(look[kWipe], 0).x) < em();
  if (ImGui::IsItemActivated()) holds_wipe_ = over_wipe;
  const bool is_held = ImGui::IsItemActive();
  if (is_held ? holds_wipe_ : over_wipe && ImGui::IsItemHovered())
    ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);

  // The frame of the release counts too: on a slow renderer it may carry most of the movement.
  const bool drags = (is_held && !ImGui::IsItemActivated()) || ImGui::IsItemDeactivated();
  const double scale = io.DisplayFramebufferScale.x;
  const Gesture gesture{.canvas = place_.size,
                        .position = cursor(),
                        .drag = drags ? glm::dvec2(io.MouseDelta.x, -io.MouseDelta.y) * scale : glm::dvec2(0),
                        .wheel = ImGui::IsItemHovered() ? io.MouseWheel : 0};
  if (gesture.drag == glm::dvec2(0) && gesture.wheel == 0) return;
  if (drags && holds_wipe_) {
    look.set_nearest(kWipe, gesture.position.x / place_.size.x);
  } else {
    content.view.react(gesture, content.data, look);
  }
}

bool Pane::paint(const std::optional<PaneContent>& content, bool is_stale, bool may_refine, Detail detail) {
  if (!content) {
    is_refining_ = false;
    return std::exchange(picture_, nullptr) != nullptr;
  }
  const Canvas canvas{place_.size, detail, content->data_version};
  const int samples = !canvas.hurried() && content->type().has_edges ? kSamples : 0;
  const bool refits = !picture_ || picture_->size() != place_.size || samples != samples_;
  if (!is_stale && !refits && !(is_refining_ && may_refine) && content->look == drawn_look_) return false;
  if (refits) picture_ = std::make_unique<Framebuffer>(place_.size, samples_ = samples);
  drawn_look_ = content->look;
  picture_->bind();
  timer_.begin();
  content->view.draw(content->data, drawn_look_, canvas);
  GlTimer::end();
  is_refining_ = content->view.is_refining();
  if (content->pipeline != nullptr) content->verifier.draw(*content->pipeline, drawn_look_, canvas);
  return true;
}

void Pane::present() const {
  if (picture_) picture_->blit(0, place_);
}

}  // namespace clscope
