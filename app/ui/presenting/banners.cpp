#include "ui/presenting/banners.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "ui/widgets/imgui_compat.hpp"
#include "ui/widgets/parameter_widget.hpp"
#include "ui/widgets/theme.hpp"

namespace clscope {
namespace {

/// Times closer than this are within the noise of a live window.
constexpr double kLeastGain = 1.05;
/// The most of the viewport's height that a caption takes.
constexpr float kCaptionShare = 0.22F;

/// What each fault does, in the order of Fault.
constexpr std::array<std::string_view, kFaultNames.size()> kFaultEffects{"",
                                                                         "one bit of the result is flipped",
                                                                         "one number of the result is a NaN",
                                                                         "new results never reach OpenGL",
                                                                         "the last launch is left out",
                                                                         "the device's queue is blocked"};

/// The rectangle that the banners share.
struct BannerArea {
  ImVec2 corner;
  ImVec2 size;
  /// Lengths are in this. It is the body text's height, or less where the rectangle is small.
  float unit = std::min({em(), size.y / 32, size.x / 24});
};

/// How a line of a banner is written.
struct Lettering {
  float height;
  ImU32 tint = colour::kText;
  bool is_bold = false;

  /// The smallest face that need not be enlarged, since glyphs are sharpest near their own size.
  [[nodiscard]] ImFont* face() const {
    static constexpr std::array kRegular{Font::kSmall, Font::kBody, Font::kLead};
    static constexpr std::array kBold{Font::kBold, Font::kTitle, Font::kLarge};
    const auto faces = is_bold ? std::span<const Font>(kBold) : std::span<const Font>(kRegular);
    const auto is_enough = [&](Font one) { return imgui_compat::height_of(font(one)) >= std::floor(height); };
    return font(*std::find_if(faces.begin(), faces.end() - 1, is_enough));
  }
  /// With no `room`, nothing wraps.
  [[nodiscard]] ImVec2 measure(const std::string& words, float room = 0) const {
    return face()->CalcTextSizeA(std::floor(height), FLT_MAX, room, words.c_str());
  }
  void draw(const std::string& words, ImVec2 at, float room = 0) const {
    ImGui::GetWindowDrawList()->AddText(face(), std::floor(height), {std::floor(at.x), std::floor(at.y)},
                                        tint, words.c_str(), nullptr, room);
  }
};

/// Draws one line in `room`. If it is too wide, it is made a little smaller, then loses words from its end,
/// and then is made smaller still. `anchor` is 0 for its left end at `at`, and 1 for its right end. Returns
/// its width.
float fit_text(std::string words, ImVec2 at, float anchor, float room, Lettering with) {
  std::ranges::replace(words, '\n', ' ');
  const float full = with.height;
  std::string line = words;
  while (with.measure(line).x > room && with.height > 2) {
    // A time is one word and its unit, and is never cut.
    if (with.height < 0.75F * full && std::ranges::count(words, ' ') > 1) {
      words.erase(words.rfind(' '));
      line = words + "…";
    } else {
      with.height -= 1;
    }
  }
  const float width = with.measure(line).x;
  with.draw(line, {at.x - anchor * width, at.y + (full - with.height) / 2});
  return width;
}

std::string format_ratio(double one, double other) {
  const double ratio = std::max(one / other, other / one);
  return fmt::format("{:.{}f}×", ratio, ratio < 2 ? 2 : ratio < 20 ? 1 : 0);
}

/// Starts a strip along the area's top, and takes that from the area. Returns the strip's corner.
ImVec2 begin_top_banner(const char* name, BannerArea& area, float units, ImU32 tint) {
  const ImVec2 corner = area.corner;
  const float height = std::floor(units * area.unit);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
  begin_fixed_window(name, corner, {area.size.x, height}, tint);
  ImGui::PopStyleVar();
  area.corner.y += height;
  area.size.y -= height;
  return corner;
}

void draw_fault_banner(Fault fault, bool verifies, BannerArea& area) {
  const float unit = area.unit;
  const ImVec2 corner = begin_top_banner("fault", area, 2.3F, IM_COL32(122, 26, 38, 255));
  const float room = area.size.x - 2 * unit;
  const std::string keys =
      verifies || room < 36 * unit ? "J removes it" : "C checks the result, J removes it";
  const float left =
      room - unit - fit_text(keys, {corner.x + unit + room, corner.y + 0.7F * unit}, 1, room / 2, {unit});
  const std::string whole =
      fmt::format("Fault injected: {}", kFaultEffects.at(static_cast<std::size_t>(fault)));
  const Lettering large{1.5F * unit, colour::kText, true};
  // fit_text takes up to a quarter off the letters before it drops words.
  fit_text(0.8F * large.measure(whole).x < left ? whole : "Fault injected",
           {corner.x + unit, corner.y + 0.4F * unit}, 0, left, large);
  ImGui::End();
}

/// Whether one frame looks like the next, so that only a sweep can show the pace.
bool needs_sweeps(const Pipeline& pipeline) {
  const Scene& scene = *pipeline.job().scene;
  return scene.is_still || scene.takes == InputKind::kPicture || !pipeline.workload().moves();
}

/// A line runs down each picture once for each frame. Until it has passed for the first time, that is dim.
void draw_sweeps(const RacePace& pace, const BannerArea& area) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const float bottom = area.corner.y + area.size.y;
  for (const RacePace::Side side : {RacePace::kRival, RacePace::kLeader}) {
    const float left = area.corner.x + (side == RacePace::kLeader ? area.size.x / 2 : 0);
    const float right = left + area.size.x / 2;
    const auto share = static_cast<float>(std::fmod(pace.sweeps(side), 1));
    const float line = std::floor(std::lerp(area.corner.y, bottom, share));
    if (pace.sweeps(side) < 1) list.AddRectFilled({left, line}, {right, bottom}, IM_COL32(6, 8, 15, 150));
    const ImU32 tint = pace.speed(side) * kLeastGain > 1 ? colour::kAccent : colour::kWarning;
    list.AddRectFilledMultiColor({left, std::max(line - 2 * area.unit, area.corner.y)}, {right, line},
                                 with_alpha(tint, 0), with_alpha(tint, 0), with_alpha(tint, 70),
                                 with_alpha(tint, 70));
    list.AddRectFilled({left, line}, {right, line + std::ceil(area.unit / 8)}, tint);
  }
}

/// The ratio of the two times, and which side it favours. `at` is the middle of its top.
void draw_race_result(const RacePace& pace, std::array<bool, 2> wrong, ImVec2 at, float room, float unit) {
  const RacePace::Side faster = pace.speed(RacePace::kLeader) < 1 ? RacePace::kRival : RacePace::kLeader;
  const bool is_level = pace.speed(RacePace::kRival) * pace.speed(RacePace::kLeader) * kLeastGain > 1;
  const ImU32 tint = wrong.at(faster) ? colour::kError : is_level ? colour::kText : colour::kAccent;
  fit_text(format_ratio(pace.ms(RacePace::kRival), pace.ms(RacePace::kLeader)), at, 0.5F, room,
           {2 * unit, tint, true});
  fit_text(wrong.at(faster)              ? "but wrong"
           : is_level                    ? "level"
           : faster == RacePace::kLeader ? "faster →"
                                         : "← faster",
           {at.x, at.y + 2 * unit}, 0.5F, room, {unit, tint, true});
}

void draw_race_banner(const Runner& runner, BannerArea& area) {
  const float unit = area.unit;
  const float centre_room = std::min(8 * unit, area.size.x / 4);
  const float room = (area.size.x - centre_room) / 2 - 1.6F * unit;
  // With no room for both on one line, the time takes the place of the variant's help.
  const bool is_narrow = room < 11 * unit;
  const ImVec2 corner = begin_top_banner("race", area, is_narrow ? 5.6F : 4.9F, colour::kBackdrop);
  const RacePace& pace = runner.race.pace();
  const Pipeline& leader = *runner.player.current();
  const std::array names{runner.race.variant(), leader.job().variant};
  const std::array wrong{!runner.race.verifier.failure().empty(), !runner.verifier.failure().empty()};
  const bool sweeps = needs_sweeps(leader);

  for (const RacePace::Side side : {RacePace::kRival, RacePace::kLeader}) {
    const auto anchor = static_cast<float>(side);
    const float outer = corner.x + std::lerp(unit, area.size.x - unit, anchor);
    const float inner = outer + (1 - 2 * anchor) * room;
    const auto row = [&](float x, float units) { return ImVec2(x, corner.y + units * unit); };
    const bool leads = pace.speed(static_cast<RacePace::Side>(1 - side)) * kLeastGain < 1;
    const ImU32 tint = wrong.at(side) ? colour::kError : leads ? colour::kAccent : colour::kText;
    const float used = fit_text(variant_label(*leader.job().scene, names.at(side)), row(outer, 0.55F), anchor,
                                is_narrow ? room : room / 2, {1.5F * unit, colour::kText, true});
    const std::string time = pace.ms(side) > 0 ? format_time(pace.ms(side)) : "…";
    const auto count = sweeps ? static_cast<std::int64_t>(pace.sweeps(side)) : pace.frames(side);
    const std::string frames = fmt::format("{} frame{}", count, count == 1 ? "" : "s");
    if (is_narrow) {
      fit_text(time, row(outer, 2.85F), anchor, room, {1.5F * unit, tint, true});
      fit_text(frames, row(outer, 4.3F), anchor, room, {unit, tint});
    } else {
      fit_text(time, row(inner, 0.55F), 1 - anchor, room - used - unit, {1.5F * unit, tint, true});
      fit_text(frames, row(inner, 3.15F), 1 - anchor, 6 * unit, {1.25F * unit, tint});
      if (const Variant* variant = leader.job().scene->find_variant(names.at(side));
          variant && room > 20 * unit)
        fit_text(std::string(variant->help), row(outer, 3.3F), anchor, room - 7 * unit,
                 {unit, colour::kMuted});
    }
    // As everywhere in the window, the longer bar is the faster.
    const ImVec2 bar{inner - outer, 0.45F * unit};
    draw_bar(row(outer, 2.25F), bar, 1, colour::kField);
    if (pace.has_times()) draw_bar(row(outer, 2.25F), bar, pace.speed(side), leads ? tint : colour::kMuted);
  }
  if (pace.has_times()) {
    const float middle = corner.x + area.size.x / 2;
    draw_race_result(pace, wrong, {middle, corner.y + 0.35F * unit}, centre_room, unit);
    if (sweeps && pace.slowdown() >= 1.5) {
      fit_text(fmt::format("slowed {:.0f}×", pace.slowdown()), {middle, corner.y + 3.55F * unit}, 0.5F,
               centre_room, {0.9F * unit, colour::kMuted});
    }
  }
  ImGui::End();
  // A pause is for comparing the pictures. The banners are transparent while the editor covers them.
  if (sweeps && pace.has_times() && !runner.player.playback.paused() && ImGui::GetStyle().Alpha > 0)
    draw_sweeps(pace, area);
}

/// One mark for each stop, which on a walk are in a group for each scene. The one on screen fills as its time
/// goes.
void draw_stops(const Tour& tour, ImVec2 corner, float width, float unit) {
  const std::vector<TourStop>& stops = tour.stops();
  const auto starts_group = [&](const TourStop& stop) {
    return !tour.is_scripted() && &stop != stops.data() && (&stop - 1)->job.scene != stop.job.scene;
  };
  const float gap = std::min(0.7F * unit, width / 60);
  const float step = (width - gap * static_cast<float>(std::ranges::count_if(stops, starts_group))) /
                     static_cast<float>(stops.size());
  const TourStop* shown = tour.shown();
  const std::size_t reached = tour.is_waiting()  ? tour.built()
                              : shown != nullptr ? shown - stops.data() + 1
                                                 : tour.place();
  float x = corner.x;
  for (const TourStop& stop : stops) {
    if (starts_group(stop)) x += gap;
    const auto mark = [&](float share, ImU32 tint) {
      ImGui::GetWindowDrawList()->AddRectFilled(
          {x, corner.y}, {x + share * (step - std::min(unit, step) / 4), corner.y + unit / 4}, tint);
    };
    mark(1, &stop < stops.data() + reached ? colour::kSelected : colour::kField);
    if (&stop == tour.coming()) mark(1, colour::kMuted);
    if (&stop == shown) mark(static_cast<float>(tour.progress()), colour::kAccent);
    x += step;
  }
}

/// What the tour is doing besides showing a stop, if anything.
std::string tour_activity(const Tour& tour) {
  if (const TourStop* coming = tour.coming()) return "Preparing " + coming->title;
  if (!tour.skipped().empty() || tour.built() >= tour.stops().size()) return tour.skipped();
  return fmt::format("Building stop {} of {}", tour.built() + 1, tour.stops().size());
}

/// The kernel time of a walk's stop, and its gain over the variant before.
std::pair<std::string, ImU32> describe_gain(const Tour& tour) {
  const TourStop* stop = tour.shown();
  if (stop == nullptr || stop->kernel_ms <= 0) return {"", colour::kText};
  const std::string time = format_time(stop->kernel_ms);
  const TourStop* before = tour.stop_before();
  if (before == nullptr) return {time, colour::kText};
  const double gain = before->kernel_ms / stop->kernel_ms;
  const std::string ratio = format_ratio(before->kernel_ms, stop->kernel_ms);
  const auto [words, tint] = gain > kLeastGain       ? std::pair{ratio + " faster than", colour::kAccent}
                             : gain < 1 / kLeastGain ? std::pair{ratio + " slower than", colour::kWarning}
                                                     : std::pair{std::string("level with"), colour::kMuted};
  return {fmt::format("{}, {} {}", time, words, variant_label(*before->job.scene, before->job.variant)),
          tint};
}

/// Rare glyphs are made when one is first drawn, which takes a while. So that no click waits for that, this
/// draws every title and caption, tiny and in the banner's own colour.
void ask_for_glyphs(const std::vector<TourStop>& stops, ImVec2 at) {
  for (const TourStop& stop : stops) {
    std::string words = stop.title + stop.caption;
    std::erase_if(words, [](unsigned char byte) { return byte < 0x80; });
    Lettering{1, colour::kBackdrop, true}.draw(words, {at.x, at.y + 2});
  }
}

void draw_tour_banner(const Tour& tour, const Scene& selected, BannerArea& area) {
  const float unit = area.unit;
  const float room = area.size.x - 2.4F * unit;
  const TourStop* stop = tour.shown();
  const std::string title =
      stop != nullptr ? stop->title : std::string(tour.is_waiting() ? "Getting ready" : selected.title);
  const std::string words = stop != nullptr ? stop->caption : "";
  // The caption grows with the window, like a slide's text, and shrinks if it is long.
  Lettering caption{std::clamp(area.size.y / 26, 1.5F * unit, std::max(2.5F * em(), 1.5F * unit)),
                    colour::kText, true};
  while (caption.measure(words, room).y > kCaptionShare * area.size.y && caption.height > 2)
    caption.height -= 1;
  const float summary_height = tour.is_scripted() ? 0 : 1.3F * unit;
  const float caption_height = words.empty() ? 0 : caption.measure(words, room).y + 0.4F * unit;
  const float height = std::floor(3.3F * unit + summary_height + caption_height);

  area.size.y -= height;
  const float top = area.corner.y + area.size.y;
  const float left = area.corner.x + 1.2F * unit;
  begin_fixed_window("tour", {area.corner.x, top}, {area.size.x, height}, colour::kBackdrop);
  if (tour.is_waiting()) ask_for_glyphs(tour.stops(), {left, top});
  const std::string activity = tour_activity(tour);
  const ImU32 activity_tint =
      activity == tour.skipped() && !activity.empty() ? colour::kWarning : colour::kMuted;
  const float y = top + 0.6F * unit + summary_height;
  float taken = 0;
  if (tour.is_scripted()) {
    taken =
        fit_text(activity.empty() ? fmt::format("{} / {}", tour.place() + 1, tour.stops().size()) : activity,
                 {left + room, y + 0.25F * unit}, 1, room / 2, {unit, activity_tint});
  } else {
    const Scene& scene = stop != nullptr ? *stop->job.scene : selected;
    fit_text(activity.empty() ? std::string(scene.summary) : activity, {left, top + 0.6F * unit}, 0, room,
             {unit, activity_tint});
    const auto [figures, tint] = describe_gain(tour);
    taken = fit_text(figures, {left + room, y}, 1, 0.55F * room, {1.3F * unit, tint, true});
  }
  fit_text(title, {left, y}, 0, room - taken - unit, {1.3F * unit, colour::kAccent, true});
  caption.draw(words, {left, y + 1.6F * unit}, room);
  draw_stops(tour, {left, top + height - 0.9F * unit}, room, unit);
  ImGui::End();
}

}  // namespace

void draw_banners(const Runner& runner, const Session& session, const Tour& tour, ImVec2& corner,
                  ImVec2& size) {
  BannerArea area{corner, size};
  // Dear ImGui clips a window's text to within half its padding.
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  if (tour.is_on()) draw_tour_banner(tour, *session.job().scene, area);
  if (runner.shown_fault() != Fault::kNone) draw_fault_banner(runner.shown_fault(), session.verifies, area);
  if (runner.is_racing()) draw_race_banner(runner, area);
  ImGui::PopStyleVar();
  corner = area.corner;
  size = area.size;
}

void draw_blank_screen(const Tour& tour) {
  if (tour.is_blank())
    ImGui::GetForegroundDrawList()->AddRectFilled({0, 0}, ImGui::GetIO().DisplaySize, IM_COL32_BLACK);
}

}  // namespace clscope
