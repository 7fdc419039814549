#pragma once

#include <optional>
#include <string>

#include "ui/playback/player.hpp"
#include "ui/playback/verifier.hpp"
#include "ui/state/frame_stats.hpp"
#include "ui/state/race_pace.hpp"
#include "ui/state/session.hpp"

namespace clscope {

/// A second variant, the rival, that runs the same job as the window's own, the leader. The two take turns,
/// and each turn starts with the device idle, so that neither is counted in the other's time. The faster one
/// gets more turns, so each advances at its own pace.
class Race {
 public:
  Race(const Drivers& drivers, Session& session, RunStatus& status);

  /// Gives the rival that the session has chosen, if any, the job that the leader now runs.
  void follow(const Route& route, Fault fault, bool is_same_work);
  [[nodiscard]] bool is_on() const { return scene_ != nullptr && !session_.rival_in(scene_).empty(); }

  /// Returns whether it is the leader's turn, and if so leaves the device idle for it.
  bool yield_to(const Player& leader);
  /// Takes the rival's turn, if that has come. Returns whether its picture has changed. It throws what the
  /// rival fails with. `leader_ms` is the leader's kernel time, or 0 while that is unknown.
  bool update(Player& leader, double leader_ms, bool leader_has_frame, Extent canvas);
  /// Gives up the rival's frame, if one is under way.
  void cancel() {
    if (rival_->is_computing()) rival_->cancel();
  }
  [[nodiscard]] bool is_busy() const { return rival_->is_busy() || (is_on() && verifier.is_due(true)); }

  /// The rival's, once it has a frame of the leader's scene.
  [[nodiscard]] const Pipeline* pipeline() const;
  [[nodiscard]] const Player& player() const { return *rival_; }
  /// The rival's variant. It may be "auto" until there is a pipeline.
  [[nodiscard]] const std::string& variant() const {
    return pipeline() != nullptr ? pipeline()->job().variant : requested_;
  }
  [[nodiscard]] const RacePace& pace() const { return pace_; }

  Verifier verifier;

 private:
  void renew_rival() { rival_.emplace(drivers_, Fault::kNone).playback.set_paused(true); }
  void start_over();
  void request_rival();
  [[nodiscard]] bool is_behind(const Player& leader) const;
  void keep_pace(Player& leader, double leader_ms, bool leader_has_frame);
  void step_rival(const Player& leader);

  const Drivers& drivers_;
  Session& session_;
  const Scene* scene_ = nullptr;
  std::optional<Player> rival_;  ///< Always paused, and stepped.
  std::string requested_;
  bool auto_is_leader_ = false;     ///< Whether "auto" is known to choose the leader's variant.
  bool is_stepping_ = false;        ///< Whether the frame under way is a new one, and not one for Verify.
  std::optional<double> position_;  ///< The rival's frame, from its first turn on.
  FrameStats stats_;
  RacePace pace_;
  Stopwatch since_sweeping_;
};

}  // namespace clscope
