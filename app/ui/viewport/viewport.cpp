#include "ui/viewport/viewport.hpp"

#include <algorithm>
#include <cmath>

#include "graphics/picture/picture_view.hpp"
#include "ui/attempt.hpp"
#include "ui/presenting/banners.hpp"
#include "ui/text/positions.hpp"
#include "ui/widgets/theme.hpp"

namespace clscope {
namespace {

void bind_for_interface() {
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  // Dear ImGui puts back the program that it finds, which is an error if its view has been deleted.
  glUseProgram(0);
}

/// Where the mouse has just moved to inside this rectangle, as a sketch's `mouse`: on a picture, that is its
/// uv.
std::optional<glm::dvec2> moved_mouse(const PaneContent& content, ImVec2 corner, ImVec2 size, Extent canvas) {
  const ImGuiIO& io = ImGui::GetIO();
  const glm::dvec2 share{(io.MousePos.x - corner.x) / size.x, 1 - (io.MousePos.y - corner.y) / size.y};
  if (content.pipeline == nullptr || (io.MouseDelta.x == 0 && io.MouseDelta.y == 0) ||
      share != glm::clamp(share, 0.0, 1.0))
    return std::nullopt;
  if (content.pipeline->job().scene->view != ViewKind::kPicture) return share;
  const picture_view::Placement placement(content.data[0]->layout().size, content.look, canvas);
  return (share * to_vector(canvas) - placement.corner) / placement.size + glm::dvec2(0, 1);
}

/// A window over the panes that only holds captions. It can be begun several times in a frame.
void begin_captions(ImVec2 corner, ImVec2 size) {
  ImGui::SetNextWindowPos(corner);
  ImGui::SetNextWindowSize(size);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::Begin("captions", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoInputs |
                   ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PopStyleVar();
}

}  // namespace

std::optional<PaneContent> Viewport::content(Side side) const {
  const bool of_rival = side == Side::kRival;
  const Verifier& verifier = of_rival ? runner_.race.verifier : runner_.verifier;
  if (const Baseline::Pair* pair = runner_.compared_pair(); pair != nullptr && !of_rival)
    return PaneContent{*pair->view, {&pair->recorded, &pair->live}, session_.baseline_look, verifier};
  if (of_rival && !runner_.is_racing()) return std::nullopt;
  const Pipeline* pipeline = of_rival ? runner_.race.pipeline() : runner_.player.current();
  if (pipeline == nullptr || pipeline->shown().empty()) return std::nullopt;
  const std::vector<const Storage*> data(pipeline->shown().begin(), pipeline->shown().end());
  const std::uint64_t version = (of_rival ? runner_.race.player() : runner_.player).data_version();
  return PaneContent{pipeline->view(), data, session_.shown_look(), verifier, pipeline, version};
}

void Viewport::interact(float left, bool has_panel) {
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  ImVec2 corner{left, 0};
  ImVec2 size{display.x - left, display.y};
  const bool has_hung = runner_.has_hung();
  corner.y = operations_.draw(corner, size.x);
  size.y -= corner.y;
  draw_banners(runner_, session_, tour_, corner, size);

  // Where captions would overlap, the earlier one stays.
  begin_captions(corner, size);
  if (!has_panel) draw_summary();
  draw_messages(has_panel);
  ImGui::End();

  float width = size.x;
  if (runner_.is_racing()) {
    width = std::floor((size.x - em() / 8) / 2);
    rival_.interact("rival", content(Side::kRival), runner_.race.player(), has_hung, corner, {width, size.y});
  }
  main_.interact("main", content(Side::kMain), runner_.player, has_hung, {display.x - width, corner.y},
                 {width, size.y});
  if (const auto shown = content(Side::kMain)) {
    if (const auto mouse = moved_mouse(*shown, corner, size, main_.size()))
      runner_.move_mouse(mouse->x, mouse->y);
  }

  if (const auto shown = content(Side::kMain); shown && has_panel && !tour_.is_on()) {
    begin_captions(corner, size);
    caption_if_room(std::string(shown->type().mouse_help),
                    {point_at(0.5, 1).x, point_at(0.5, 1).y - 0.6F * em()}, {0.5F, 1}, colour::kMuted,
                    Font::kSmall);
    ImGui::End();
  }
}

void Viewport::draw_summary() const {
  const float bottom = point_at(0, 1).y - 0.6F * em();
  if (const FrameStats& stats = runner_.stats; !stats.history().empty()) {
    caption(fmt::format("{}  ·  kernel {}", stats.describe_rate(runner_.player.playback.paused()),
                        format_time(stats.steady().kernel)),
            {point_at(0, 1).x + 0.7F * em(), bottom}, {0, 1}, colour::kText, Font::kBold);
  }
  caption(kPanelHint, {point_at(1, 1).x - 0.7F * em(), bottom}, {1, 1}, colour::kMuted, Font::kSmall);
}

void Viewport::draw_messages(bool has_panel) {
  if (std::exchange(notice_, messages_.notice) != messages_.notice) since_notice_ = {};
  const ImVec2 foot = point_at(0.5, 1);
  const ImVec2 at{foot.x, foot.y - 0.6F * em()};
  const auto say = [&](const std::string& words, ImU32 tint) { caption(words, at, {0.5F, 1}, tint); };

  if (const auto& build_error = edits_.build_error())
    return say(shortened(build_error->describe(), 300) + "\nThe last good version is running",
               colour::kError);
  if (!has_panel && !messages_.error.empty()) return say(shortened(messages_.error, 600), colour::kError);
  if (!has_panel && !notice_.empty() && since_notice_.elapsed() < kNoticeLife) say(notice_, colour::kAccent);
}

bool Viewport::paint() {
  const Detail detail = runner_.drivers.context().info().is_software ? Detail::kHurried : Detail::kFull;
  // In a race, drawing waits for both turns, or it would share the device with one of them.
  const bool is_idle = !runner_.is_racing() || !runner_.is_computing();
  const bool is_stale = is_idle && runner_.take_staleness();
  bool has_painted = main_.paint(content(Side::kMain), is_stale, is_idle, detail);
  has_painted |= rival_.paint(content(Side::kRival), is_stale, is_idle, detail);
  // An edited shader can build and still misuse a uniform.
  if (has_painted && edits_.has_changed())
    attempt(messages_, [] { require_no_gl_error("drawing with the edited shaders"); });
  return has_painted;
}

void Viewport::present() const {
  // Clearing what the picture then covers would take an H100 0.6 ms at 4K.
  constexpr int kBeyond = 1 << 16;
  const auto [corner, size] = main_.covered();
  glEnable(GL_SCISSOR_TEST);
  for (const Box& margin :
       {Box{{}, {corner.x, kBeyond}}, Box{{corner.x + size.x, 0}, {kBeyond, kBeyond}},
        Box{{corner.x, 0}, {size.x, corner.y}}, Box{{corner.x, corner.y + size.y}, {size.x, kBeyond}}}) {
    glScissor(margin.origin.x, margin.origin.y, std::max(margin.size.x, 0), std::max(margin.size.y, 0));
    present_nothing();
  }
  glDisable(GL_SCISSOR_TEST);
  main_.present();
  rival_.present();
  bind_for_interface();
}

void Viewport::present_nothing() {
  bind_for_interface();
  glClearColor(0.02F, 0.025F, 0.05F, 1);
  glClear(GL_COLOR_BUFFER_BIT);
}

}  // namespace clscope
