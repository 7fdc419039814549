#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ui/state/session.hpp"

namespace clscope {

constexpr Seconds kTourPace{8};

enum class TourKind {
  kStory,  ///< The built-in talk.
  kWalk,   ///< Every variant of every scene, with the settings that the user has chosen.
  kTalk,   ///< The user's own.
};

/// One stop of a tour. On a walk, only the scene and the variant of its job count.
struct TourStop {
  Job job;
  std::string race;
  bool verifies = false;
  Fault fault{};
  std::string title;
  std::string caption;
  std::string problem;  ///< Why it cannot be shown. With one, the job may have no scene.

  double kernel_ms = 0;  ///< When it last ran on a walk.
  std::string work;      ///< The settings and input of that run. Only times of the same work are compared.
};

/// Takes the session from stop to stop, by a timer or a clicker.
class Tour {
 public:
  Tour(Session& session, const JobLoader& loader) : session_(session), loader_(loader) {}

  /// Starts a story or a talk at the stop `first`. A talk waits until note_built has counted all its stops.
  void start(TourKind kind, std::vector<TourStop> stops, std::size_t first, bool has_timer);
  /// Starts at the selected variant. For "auto" that is the scene's first.
  void start_walk(bool has_timer);
  void end();
  void append(TourStop stop);
  /// The first `count` stops are built. The timer does not go beyond them.
  void note_built(std::size_t count);

  /// Goes one stop on for 1, or back for -1, and ends the timer. A talk stays at its ends, where the others
  /// go round. On a blank screen, it only brings the picture back.
  void move(int direction);
  /// The same for any stop.
  void go_to(std::size_t place);
  /// Ends the timer, and brings the picture back.
  void take_over() { has_timer_ = is_blank_ = false; }
  void toggle_blank() { is_blank_ = is_on() && !is_blank_; }
  /// `played` is the unpaused time since the last call. `kernel_ms` is of the running job, or 0 if unknown.
  void update(Seconds played, double kernel_ms, const std::string& live_input);
  /// Passes over the stop that was requested and has failed. Returns false if the failure is not the tour's,
  /// or there is nowhere left to go.
  bool skip(const std::string& reason);

  [[nodiscard]] bool is_on() const { return !stops_.empty(); }
  [[nodiscard]] TourKind kind() const { return kind_; }
  /// Whether a story or a talk is on.
  [[nodiscard]] bool is_scripted() const { return is_on() && kind_ != TourKind::kWalk; }
  /// Whether someone is giving a talk, or has taken the story over from its timer.
  [[nodiscard]] bool has_speaker() const {
    return is_scripted() && (kind_ == TourKind::kTalk || !has_timer_);
  }
  /// Whether a talk has yet to show its first stop, because some are not built.
  [[nodiscard]] bool is_waiting() const { return kind_ == TourKind::kTalk && built_ < stops_.size(); }
  [[nodiscard]] bool is_blank() const { return is_blank_; }
  [[nodiscard]] const std::vector<TourStop>& stops() const { return stops_; }
  [[nodiscard]] std::size_t built() const { return built_; }
  /// The stop that was requested last.
  [[nodiscard]] std::size_t place() const { return index_; }
  /// The stop whose caption belongs on screen. It is null before the first, and while the user has left the
  /// tour's stops for another scene.
  [[nodiscard]] const TourStop* shown() const;
  /// Whether the stop that was requested last has had a frame.
  [[nodiscard]] bool has_arrived() const { return shown() != nullptr && !is_under_way_; }
  /// The stop that is being prepared, unless it is shown() already.
  [[nodiscard]] const TourStop* coming() const {
    return is_under_way_ && &stops_[index_] != shown() ? &stops_[index_] : nullptr;
  }
  /// On a walk, the nearest earlier stop that has a time for the same work, or null.
  [[nodiscard]] const TourStop* stop_before() const;
  /// Which stops were passed over on the way here, and why.
  [[nodiscard]] const std::string& skipped() const { return skipped_; }
  /// How much of this stop's time has gone, from 0 to 1. It is 1 without the timer.
  [[nodiscard]] double progress() const {
    return !has_timer_ || is_under_way_ ? 1 : std::min(stayed_ / pace, 1.0);
  }

  Seconds pace = kTourPace;
  /// Called with the job of a story's or talk's stop just before that is requested, to see to its input.
  std::function<void(std::size_t place, Job& job)> open_input;

 private:
  [[nodiscard]] std::optional<std::size_t> index_of(const Scene& scene, std::string_view variant) const;
  void follow_walk(double kernel_ms, const std::string& live_input);
  /// Requests a stop. If that fails, the tour goes on in `direction`.
  void head_for(std::size_t place, int direction);
  void request();
  [[nodiscard]] std::size_t neighbour(int direction) const {
    return (index_ + stops_.size() + direction) % stops_.size();
  }

  Session& session_;
  const JobLoader& loader_;
  TourKind kind_ = TourKind::kStory;
  std::vector<TourStop> stops_;
  std::size_t built_ = 0;
  std::size_t index_ = 0;
  std::optional<std::size_t> running_;  ///< On a walk, the stop of the running variant.
  int direction_ = 1;
  bool has_timer_ = false;
  bool is_blank_ = false;
  bool is_under_way_ = false;  ///< Whether the stop at index_ has been requested and has not come yet.
  std::size_t skips_ = 0;
  std::string skipped_;
  Seconds stayed_{0};
};

}  // namespace clscope
