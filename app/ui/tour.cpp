#include "ui/tour.hpp"

#include "core/text.hpp"
#include "ui/session.hpp"

namespace clscope {
namespace {

/// The timer gives up on a stop that has shown no frame after this long.
constexpr Seconds kLongestArrival{45};

}  // namespace

Tour::Tour(Session& session, std::optional<Seconds> pace) : pace_(pace) {
  for (const Job& job : session.jobs()) {
    for (const Variant& variant : job.scene->variants) stops_.push_back({job.scene, &variant});
  }
  const Job& job = session.job();
  place_ = place_of(job.scene, job.variant == kAuto ? job.scene->variants.front().name : job.variant);
  session.go_to(job.scene, stops_[place_].variant->name);
}

std::size_t Tour::place_of(const Scene* scene, std::string_view variant) const {
  const auto is_it = [&](const Stop& stop) { return stop.scene == scene && stop.variant->name == variant; };
  return std::ranges::find_if(stops_, is_it) - stops_.begin();
}

void Tour::update(Session& session) {
  // A minimised window is not updated, and that time does not count.
  const Seconds passed = std::min(std::exchange(since_update_, {}).elapsed(), Seconds(1));
  if (!session.player.paused()) stayed_ += passed;
  if (const Pipeline* current = session.player.current()) {
    const Job& job = session.shown_job();
    Stop* running = &stops_.at(place_of(job.scene, current->job().variant));
    const bool has_moved = std::exchange(shown_, running) != running;
    if (session.stats.steady().kernel > 0) {
      shown_->kernel_ms = session.stats.steady().kernel;
      shown_->work = join(job.settings.changes()) + job.input + session.live.name();
      // The user may have chosen another scene or variant, and the tour goes on from there.
      if (!session.player.is_changing()) {
        if (std::exchange(is_under_way_, false)) stayed_ = {};
        place_ = shown_ - stops_.data();
      }
    }
    if (has_moved && !is_under_way_) skipped_.clear();
  }
  if (!pace_ || stayed_ < (is_under_way_ ? std::max(*pace_, kLongestArrival) : *pace_)) return;
  if (!is_under_way_) return set_out(session, 1);
  skip(session, {ExitStatus::kNothingRan, "its first frame takes too long here"});
}

void Tour::move(Session& session, int direction) {
  pace_.reset();
  set_out(session, direction);
}

void Tour::set_out(Session& session, int direction) {
  direction_ = direction;
  skips_ = 0;
  skipped_.clear();
  head_for_next(session);
}

void Tour::head_for_next(Session& session) {
  place_ = (place_ + stops_.size() + direction_) % stops_.size();
  is_under_way_ = true;
  stayed_ = {};
  session.go_to(stops_[place_].scene, stops_[place_].variant->name);
}

bool Tour::skip(Session& session, const Failure& failure) {
  if (!is_under_way_ || ++skips_ >= stops_.size()) return false;
  const Stop& stop = stops_[place_];
  fmt::print(stderr, "The tour skips {} {}: {}\n", stop.scene->name, stop.variant->name, failure.message);
  skipped_ = skips_ == 1
                 ? fmt::format("Skipped {}: {}", stop.variant->name, split(failure.message, '\n').front())
                 : fmt::format("Skipped {} variants that do not run here", skips_);
  head_for_next(session);
  return true;
}

const Tour::Stop* Tour::stop_before() const {
  for (const Stop* stop = shown_;
       stop != nullptr && stop != stops_.data() && (--stop)->scene == shown_->scene;) {
    if (stop->kernel_ms > 0 && stop->work == shown_->work) return stop;
  }
  return nullptr;
}

std::optional<float> Tour::progress() const {
  if (!pace_) return std::nullopt;
  return is_under_way_ ? 1 : static_cast<float>(std::min(stayed_ / *pace_, 1.0));
}

}  // namespace clscope
