#pragma once

#include <map>

#include "ui/playback/live_input.hpp"
#include "ui/playback/readings.hpp"
#include "ui/presenting/baseline.hpp"
#include "ui/presenting/race.hpp"
#include "ui/presenting/stop_builder.hpp"

namespace clscope {

/// Runs what the session has chosen. It shares the device between the player, a race's rival and the builder
/// of a tour's stops, and passes each frame on to the checks and figures that want it.
class Runner {
 public:
  /// `recorded` is null without --baseline.
  Runner(const Drivers& on, Fault fault, Player& main_player, std::unique_ptr<Baseline> recorded,
         Session& session, Messages& messages, RunStatus& status);

  /// Takes the player's turn. `canvas` is the size that the scene is shown at. `has_new_sources` says that a
  /// job which starts now runs edited code, and so cannot keep the figures of the one before.
  Player::Update update(Extent canvas, bool has_new_sources);
  /// Then takes the rival's turn. It throws what the rival fails with.
  void update_race(bool has_frame, Extent canvas);
  /// Tells a device that has hung from one that is slow: slow work still reports progress.
  void watch_for_a_hang(Seconds waited);
  /// After a job has failed: selects the one that is still running, on its route and with its rival.
  void fall_back();
  /// Gives up the frames under way, and lets go of the camera. Request the job again before the next update.
  void suspend();

  /// Tells a sketch where the mouse is, from 0 to 1 and from the bottom left.
  void move_mouse(double x, double y);
  void step();
  void set_route(const Route& route);
  void next_route();
  /// Injects the fault of --inject, or else a flipped bit, or removes the one that is in.
  void toggle_fault();

  [[nodiscard]] bool is_racing() const { return race.is_on() && !session_.is_comparing(); }
  /// The fault in the frames on screen.
  [[nodiscard]] Fault shown_fault() const { return shown_fault_; }
  /// Whether update has work that should not wait.
  [[nodiscard]] bool is_busy() const {
    return player.is_busy() || verifier.is_due(player.playback.paused()) || race.is_busy() ||
           builder.is_busy();
  }
  [[nodiscard]] bool is_computing() const { return player.is_computing() || race.player().is_computing(); }
  /// Whether Player::begin_next_frame may be called.
  [[nodiscard]] bool may_compute_ahead() const;
  [[nodiscard]] bool is_changing() const {
    return player.loader.is_changing() || race.player().loader.is_changing();
  }
  [[nodiscard]] bool has_hung() const { return status_.has_hung(); }
  /// Null unless the recorded and the live picture are both ready.
  [[nodiscard]] const Baseline::Pair* compared_pair() const {
    return session_.is_comparing() && pair_ ? &*pair_ : nullptr;
  }
  /// Whether what the panes show has changed since the last call, other than in its look.
  bool take_staleness() { return std::exchange(is_stale_, false); }

  const Drivers& drivers;
  Player& player;
  LiveInput live;
  Verifier verifier;
  std::unique_ptr<Baseline> baseline;
  FrameStats stats;
  Readings readings;
  Race race;
  StopBuilder builder;
  std::map<const Route*, double> route_ms;  ///< What each route that was tried cost a frame of this job.
  Seconds timeout{30};                      ///< Work that makes no progress for this long has hung.

 private:
  [[nodiscard]] bool wants_readings() const;
  /// Keeps a picture sketch at the size of the view.
  void follow_canvas(Extent canvas);
  void accept(const Job& requested, bool has_new_sources);
  void take_outputs(std::vector<Array> outputs, Extent canvas);

  Session& session_;
  Messages& messages_;
  RunStatus& status_;
  std::optional<Baseline::Pair> pair_;
  const Route* shown_route_ = nullptr;
  Fault given_fault_;     ///< By --inject.
  Fault starting_fault_;  ///< Of the job that the player is starting, if any.
  Fault shown_fault_ = Fault::kNone;
  StallTimer stall_;
  Extent canvas_;
  bool is_stale_ = false;
};

}  // namespace clscope
