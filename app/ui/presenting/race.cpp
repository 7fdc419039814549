#include "ui/presenting/race.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace clscope {
namespace {

/// Moving the sweeps redraws the window, which takes time from a kernel that is running. So during a long
/// turn they move only this often.
constexpr Seconds kSweepInterval{0.1};

}  // namespace

Race::Race(const Drivers& drivers, Session& session, RunStatus& status)
    : verifier(drivers.sources(), status), drivers_(drivers), session_(session) {
  renew_rival();
}

void Race::follow(const Route& route, Fault fault, bool is_same_work) {
  const Job& job = session_.shown_job();
  if (!is_same_work) {
    start_over();
    auto_is_leader_ = job.variant == kAuto;
  }
  scene_ = job.scene;
  rival_->use_route(route);
  rival_->use_fault(fault);
  request_rival();
}

void Race::start_over() {
  stats_ = {};
  pace_ = {};
  position_.reset();
  verifier.forget();
}

void Race::request_rival() {
  Job job = session_.shown_job();
  job.variant = choose_rival(*scene_, session_.rival_in(scene_), session_.running_variant(), auto_is_leader_);
  if (std::exchange(requested_, job.variant) != job.variant) start_over();
  is_stepping_ = false;
  if (requested_.empty()) scene_ = nullptr;
  if (is_on()) rival_->loader.request(job);
}

const Pipeline* Race::pipeline() const {
  const Pipeline* current = rival_->current();
  const bool has_frame = current != nullptr && current->job().scene == scene_ && !current->shown().empty();
  return is_on() && has_frame && current->job().variant != session_.running_variant() ? current : nullptr;
}

bool Race::is_behind(const Player& leader) const {
  if (!is_on()) return false;
  // A simulation cannot skip ahead, so its leader waits at the start.
  if (rival_->loader.is_changing()) return scene_->is_simulation;
  if (pipeline() == nullptr) return false;
  // A pause shows the same frame on both sides, so that the pictures can be compared.
  if (leader.playback.paused() && !scene_->is_simulation)
    return pipeline()->shown_frame() != leader.current()->shown_frame();
  return pace_.next() == RacePace::kRival;
}

bool Race::yield_to(const Player& leader) {
  if (!is_on()) scene_ = nullptr;
  // The rival's frame may take hours, and is about to be out of date.
  if (leader.loader.is_changing() || !is_on()) cancel();
  if (leader.is_computing()) return true;
  if (rival_->is_computing() || (is_behind(leader) && !leader.loader.is_changing())) return false;
  if (is_on()) glFinish();
  return true;
}

void Race::keep_pace(Player& leader, double leader_ms, bool leader_has_frame) {
  pace_.set_times(stats_.steady().kernel, leader_ms);
  leader.playback.speed = is_on() ? pace_.speed(RacePace::kLeader) : 1;
  if (leader_has_frame && !rival_->loader.is_changing()) pace_.note_frame(RacePace::kLeader);
  if ((leader.is_computing() || rival_->is_computing()) && since_sweeping_.elapsed() < kSweepInterval) return;
  const Seconds passed = std::exchange(since_sweeping_, {}).elapsed();
  if (!leader.playback.paused()) pace_.advance_sweeps(std::min(passed, Seconds(1)));
}

void Race::step_rival(const Player& leader) {
  const Job& job = leader.current()->job();
  if (job.data && job.data != pipeline()->job().data && !scene_->is_simulation) rival_->feed(job.data);
  position_ = position_ && !leader.playback.paused() ? *position_ + leader.playback.stride()
                                                     : static_cast<double>(leader.current()->shown_frame());
  rival_->step();
  rival_->playback.seek(std::llround(*position_) - 1);
  is_stepping_ = true;
}

bool Race::update(Player& leader, double leader_ms, bool leader_has_frame, Extent canvas) {
  keep_pace(leader, leader_ms, leader_has_frame);
  verifier.switch_to(session_.verifies);
  const bool has_changed = verifier.update();
  if (!is_on() && !rival_->is_busy()) {
    if (rival_->current() != nullptr) renew_rival();
    return false;
  }
  if (leader.is_computing() || (leader.loader.is_changing() && !rival_->is_computing())) return has_changed;
  if (!rival_->is_computing()) {
    glFinish();
    if (is_behind(leader) && !rival_->is_busy()) step_rival(leader);
  }
  Player::Update update = rival_->update(is_on() && verifier.is_due(leader.playback.paused()));
  if (!is_on() || rival_->loader.is_changing()) return has_changed;
  if (update.rejected) throw Error(update.rejected->failure.status, update.rejected->failure.message);
  if (update.accepted && requested_ == kAuto &&
      rival_->current()->job().variant == session_.running_variant()) {
    auto_is_leader_ = true;
    request_rival();
  }
  if (!update.has_frame || pipeline() == nullptr) return has_changed;
  stats_.add({.kernel = pipeline()->kernel_ms()});
  if (std::exchange(is_stepping_, false)) pace_.note_frame(RacePace::kRival);
  if (!update.outputs.empty()) {
    verifier.start(*pipeline(), std::move(update.outputs), session_.shown_look(), canvas);
  } else if (leader.playback.paused()) {
    verifier.forget();
  }
  return true;
}

}  // namespace clscope
