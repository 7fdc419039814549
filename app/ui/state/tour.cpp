#include "ui/state/tour.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"

namespace clscope {
namespace {

/// The timer gives up on a stop that has shown no frame after this long.
constexpr Seconds kLongestArrival{45};

}  // namespace

void Tour::start(TourKind kind, std::vector<TourStop> stops, std::size_t first, bool has_timer) {
  end();
  kind_ = kind;
  stops_ = std::move(stops);
  index_ = std::min(first, stops_.size() - 1);
  built_ = kind == TourKind::kWalk ? stops_.size() : 0;
  has_timer_ = has_timer;
  if (!is_waiting()) head_for(index_, 1);
}

void Tour::start_walk(bool has_timer) {
  const Job& selected = session_.job();
  std::vector<TourStop> stops;
  std::size_t first = 0;
  for (const Job& job : session_.jobs()) {
    for (const Variant& variant : job.scene->variants) {
      if (&job == &selected && (&variant == job.scene->variants.data() || variant.name == job.variant))
        first = stops.size();
      stops.push_back({.job = {job.scene, std::string(variant.name)},
                       .title = fmt::format("{}: {}", job.scene->title,
                                            variant.label.empty() ? as_words(variant.name) : variant.label),
                       .caption = std::string(variant.help)});
    }
  }
  start(TourKind::kWalk, std::move(stops), first, has_timer);
}

void Tour::end() {
  stops_.clear();
  running_.reset();
  skipped_.clear();
  is_blank_ = is_under_way_ = false;
}

void Tour::append(TourStop stop) {
  if (built_ == stops_.size()) ++built_;
  stops_.push_back(std::move(stop));
}

void Tour::note_built(std::size_t count) {
  const bool was_waiting = is_waiting();
  built_ = std::max(built_, count);
  if (was_waiting && !is_waiting()) head_for(index_, 1);
}

void Tour::move(int direction) {
  const bool was_blank = is_blank_;
  take_over();
  if (!is_on() || is_waiting() || was_blank) return;
  const bool is_at_end = kind_ == TourKind::kTalk && index_ == (direction > 0 ? stops_.size() - 1 : 0);
  if (!is_at_end) return head_for(neighbour(direction), direction);
  if (shown() == nullptr) head_for(index_, -direction);
}

void Tour::go_to(std::size_t place) {
  take_over();
  if (place < stops_.size() && !is_waiting()) head_for(place, 1);
}

void Tour::update(Seconds played, double kernel_ms, const std::string& live_input) {
  if (!is_on() || is_waiting()) return;
  // A minimised window is not updated, and that time does not count.
  if (!is_blank_) stayed_ += std::min(played, Seconds(1));
  if (kind_ == TourKind::kWalk) {
    follow_walk(kernel_ms, live_input);
  } else if (is_under_way_ && !loader_.is_changing()) {
    is_under_way_ = false;
    stayed_ = {};
    // Any sooner, Verify would spend its first check on the stop before.
    session_.verifies |= stops_[index_].verifies;
  }
  if (!has_timer_ || stayed_ < (is_under_way_ ? std::max(pace, kLongestArrival) : pace)) return;
  if (is_under_way_) {
    skip("its first frame takes too long here");
  } else if (neighbour(1) < built_) {
    head_for(neighbour(1), 1);
  }
}

bool Tour::skip(const std::string& reason) {
  if (!is_on() || !is_under_way_ || ++skips_ >= stops_.size()) return false;
  const TourStop& stop = stops_[index_];
  const bool is_walk = kind_ == TourKind::kWalk;
  const std::string name = is_walk ? stop.job.variant : fmt::format("stop {}", index_ + 1);
  fmt::print(stderr, "The tour skips {}{}: {}\n", is_walk ? fmt::format("{} ", stop.job.scene->name) : "",
             name, reason);
  skipped_ = skips_ == 1
                 ? fmt::format("Skipped {}: {}", name, split(reason, '\n').front())
                 : fmt::format("Skipped {} {} that do not run here", skips_, is_walk ? "variants" : "stops");
  index_ = neighbour(direction_);
  request();
  return true;
}

const TourStop* Tour::shown() const {
  if (!is_on() || is_waiting()) return nullptr;
  if (kind_ == TourKind::kWalk) return running_ ? &stops_[*running_] : nullptr;
  return stops_[index_].job.scene->name == session_.job().scene->name ? &stops_[index_] : nullptr;
}

const TourStop* Tour::stop_before() const {
  const TourStop* now = shown();
  for (const TourStop* stop = now;
       stop != nullptr && stop != stops_.data() && (--stop)->job.scene == now->job.scene;) {
    if (stop->kernel_ms > 0 && stop->work == now->work) return stop;
  }
  return nullptr;
}

std::optional<std::size_t> Tour::index_of(const Scene& scene, std::string_view variant) const {
  const auto found = std::ranges::find_if(stops_, [&](const TourStop& stop) {
    return stop.job.scene->name == scene.name && stop.job.variant == variant;
  });
  return found == stops_.end() ? std::nullopt : std::optional<std::size_t>(found - stops_.begin());
}

void Tour::follow_walk(double kernel_ms, const std::string& live_input) {
  const Job& job = session_.shown_job();
  const std::optional<std::size_t> running = index_of(*job.scene, session_.running_variant());
  // The note of what was skipped goes when the user, and not the tour, moves elsewhere.
  if (std::exchange(running_, running) != running && !is_under_way_) skipped_.clear();
  if (!running || kernel_ms <= 0) return;
  stops_[*running].kernel_ms = kernel_ms;
  stops_[*running].work = join(job.settings.changes()) + job.input + live_input;
  // The user may have chosen another scene or variant, and the tour goes on from there.
  if (loader_.is_changing()) return;
  if (std::exchange(is_under_way_, false)) stayed_ = {};
  index_ = *running;
}

void Tour::head_for(std::size_t place, int direction) {
  index_ = place;
  direction_ = direction;
  skips_ = 0;
  skipped_.clear();
  request();
}

void Tour::request() {
  is_under_way_ = true;
  stayed_ = {};
  const TourStop& stop = stops_[index_];
  if (kind_ == TourKind::kWalk) return session_.set_variant(stop.job.scene, stop.job.variant);
  Job job = stop.job;
  if (open_input) open_input(index_, job);
  session_.start_afresh(job, stop.race, stop.fault);
}

}  // namespace clscope
