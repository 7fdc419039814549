#pragma once

#include <future>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ui/playback/player.hpp"
#include "ui/state/tour.hpp"

namespace clscope {

/// Builds a tour's stops ahead, in order. It runs and draws each one off screen, because some drivers compile
/// only at the first launch or draw. The programs then stay in the device's and the drivers' caches. It also
/// holds the inputs of as many stops as fit a budget, and always those of the stops beside the current one.
class StopBuilder {
 public:
  explicit StopBuilder(const Drivers& drivers);

  /// Forgets the earlier stops. Those that have a problem already are passed over.
  void start(const std::vector<TourStop>& stops);
  /// Moves the work on, and waits only briefly. `place` is the current stop. It takes turns with the window's
  /// players: call it only while it is_computing(), or none of them is.
  void update(std::size_t place);

  [[nodiscard]] bool is_computing() const { return player_ && player_->is_computing(); }
  [[nodiscard]] bool is_busy() const { return player_ || holding_.valid() || built_ < entries_.size(); }
  /// How many stops are done, whether or not they ran.
  [[nodiscard]] std::size_t built() const { return built_; }
  /// Why that stop cannot be shown, or nothing.
  [[nodiscard]] const std::string& problem(std::size_t place) const {
    return entries_.at(place).stop.problem;
  }
  /// What the stop's input holds, or null if it has none or that is not held now.
  [[nodiscard]] std::shared_ptr<const Array> data(std::size_t place) const;

 private:
  struct Entry {
    TourStop stop;
    /// While it lives, Device::input gives its inputs at once to the job that shows the stop.
    std::optional<Prepared> held;
    std::size_t bytes = 0;  ///< About what that takes.
  };

  void run(const Job& job);
  void poll_player();
  void take_frame(std::vector<Array> outputs);
  /// After a run: starts that of the stop's rival, or else finishes the stop.
  void run_rival();
  void finish_stop(const std::string& problem);
  void hold_neighbours(std::size_t place);
  void keep_to_budget(std::size_t place);

  const Drivers& drivers_;
  std::size_t budget_;  ///< In bytes.
  std::vector<Entry> entries_;
  std::size_t built_ = 0;
  std::string rival_;  ///< The variant that is being run for the stop's race, if it is not the stop's own.
  int frames_ = 0;
  bool is_outdated_ = false;  ///< Whether the work under way is for stops that have been forgotten.
  std::optional<Player> player_;
  std::size_t holding_for_ = 0;
  std::future<Prepared> holding_;  ///< What the stop at holding_for_ is about to hold.
};

}  // namespace clscope
