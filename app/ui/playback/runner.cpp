#include "ui/playback/runner.hpp"

#include <algorithm>
#include <cmath>

#include "platform/subprocess.hpp"
#include "scenes/sketch/lookup.hpp"
#include "ui/attempt.hpp"

namespace clscope {

Runner::Runner(const Drivers& on, Fault fault, Player& main_player, std::unique_ptr<Baseline> recorded,
               Session& session, Messages& messages, RunStatus& status)
    : drivers(on),
      player(main_player),
      verifier(on.sources(), status),
      baseline(std::move(recorded)),
      race(on, session, status),
      builder(on),
      session_(session),
      messages_(messages),
      status_(status),
      given_fault_(fault),
      starting_fault_(fault) {
  session.fault = fault;
  if (!baseline) return;
  session.find_recorded = [this](const Job& job) { return baseline->nearest(job, drivers.device().info()); };
  session.baseline_look = Settings(view_type(ViewKind::kPicture).parameters);
  // The wipe starts off the middle, where some pictures have a line of their own.
  session.baseline_look.apply("wipe=0.62");
  session.toggle_baseline();
}

Player::Update Runner::update(Extent canvas, bool has_new_sources) {
  is_stale_ |= verifier.switch_to(session_.verifies);
  if (verifier.update()) {
    status_.note_check();
    is_stale_ = true;
  }
  if (attempt(messages_, [&] { readings.update(); }) == ExitStatus::kWrong) status_.note_wrong_result();
  if (session_.job().scene->takes != InputKind::kPicture || session_.is_comparing()) {
    live.close();
  } else if (!race.player().is_computing()) {
    live.follow(session_, player);
  }
  if (pair_ && (!session_.is_comparing() || player.loader.is_changing())) {
    pair_.reset();
    is_stale_ = true;
  }

  follow_canvas(canvas);
  Player::Update update;
  if (!player.is_computing()) player.use_fault(starting_fault_ = session_.fault);
  if (!builder.is_computing() && race.yield_to(player))
    update = player.update(verifier.is_due(player.playback.paused()) || wants_readings());
  if (update.accepted) accept(*update.accepted, has_new_sources);
  if (!update.outputs.empty()) {
    attempt(messages_, [&] { take_outputs(std::move(update.outputs), canvas); });
  } else if (update.has_frame && player.playback.paused()) {
    verifier.forget();
    readings.outdate();
  }
  if (session_.is_comparing() && !pair_ && !player.is_busy() && !update.rejected) {
    pair_ = baseline->pair_with(*session_.compared(), *player.current(), drivers.sources());
    is_stale_ = true;
  }
  if (update.has_frame) {
    route_ms[shown_route_] = stats.steady().interop;
    status_.note_frame();
    is_stale_ = true;
  }
  return update;
}

void Runner::update_race(bool has_frame, Extent canvas) {
  if (!builder.is_computing()) is_stale_ |= race.update(player, stats.steady().kernel, has_frame, canvas);
}

bool Runner::may_compute_ahead() const {
  // Rivals take turns, live input must not lag, and a frame that is checked is computed when it is due.
  return player.current() != nullptr && !race.is_on() && !is_computing() && !builder.is_computing() &&
         live.name().empty() && !verifier.is_due(false) && !wants_readings();
}

void Runner::watch_for_a_hang(Seconds waited) {
  const bool is_waiting = is_computing() || is_changing() || builder.is_computing();
  if (!is_waiting) stall_ = {};
  const bool had_hung = has_hung();
  status_.set_hung(is_waiting && stall_.after(waited) > timeout);
  if (had_hung && !has_hung()) messages_.error.clear();
  if (!has_hung()) return;
  messages_.error = "The device has hung. Close clscope and start it again; unsaved edits are kept";
  messages_.error += kAdviceOnAHang;
  if (had_hung) return;
  fmt::print(stderr, "clscope: the device has hung: it made no progress for {:g} s{}\n", timeout.count(),
             kAdviceOnAHang);
  stats = {};
  verifier.forget();
  is_stale_ = true;
}

void Runner::fall_back() {
  session_.select_shown();
  player.use_route(player.current()->route());
  session_.fault = shown_fault_;
  race.follow(player.current()->route(), shown_fault_, true);
}

void Runner::suspend() {
  if (player.is_computing()) player.cancel();
  race.cancel();
  live.close();
}

void Runner::follow_canvas(Extent canvas) {
  // A CPU computes whole fractions of a large canvas, to keep the animation smooth.
  constexpr double kMostPixelsOnCpu = 300'000;
  if (canvas == canvas_ || player.loader.is_changing()) return;
  canvas_ = canvas;
  const double excess =
      drivers.device().info().is_cpu ? static_cast<double>(canvas.count()) / kMostPixelsOnCpu : 1;
  const int divisor = static_cast<int>(std::ceil(std::sqrt(excess)));
  player.use_canvas(divide_up(canvas, {divisor, divisor}));
  if (follows_canvas(session_.job())) player.loader.request(session_.job());
}

void Runner::move_mouse(double x, double y) {
  if (player.playback.paused() || !session_.job().settings.has(kMouseX.name)) return;
  session_.set_mouse(x, y);
  player.move_mouse(session_.job().settings);
}

void Runner::step() {
  session_.leave_baseline();
  live.step();
  player.step();
}

void Runner::set_route(const Route& route) {
  player.use_route(route);
  session_.request();
}

void Runner::next_route() {
  const std::vector<const Route*>& routes = drivers.routes();
  set_route(*routes[(std::ranges::find(routes, shown_route_) - routes.begin() + 1) % routes.size()]);
}

void Runner::toggle_fault() {
  const Fault usual = given_fault_ != Fault::kNone ? given_fault_ : Fault::kBitflip;
  session_.inject(session_.fault == Fault::kNone ? usual : Fault::kNone);
}

bool Runner::wants_readings() const {
  // In a race, their kernels would be counted in the rival's time.
  if (race.is_on()) return false;
  // A paused frame that fails would be computed again and again.
  const bool paused = player.playback.paused();
  return readings.is_due(player.current(), paused) && (!paused || messages_.error.empty());
}

void Runner::accept(const Job& requested, bool has_new_sources) {
  const bool has_same_fault = std::exchange(shown_fault_, starting_fault_) == starting_fault_;
  status_.expect_wrong_results(shown_fault_ != Fault::kNone && shown_fault_ != given_fault_);
  const bool is_same_work =
      session_.accept(requested, player.current()->job()) && !has_new_sources && has_same_fault;
  const Route* route = &player.current()->route();
  if (!is_same_work) route_ms.clear();
  // Live input has the same job prepared again and again, which is no reason to start the figures afresh.
  const bool goes_on = std::exchange(shown_route_, route) == route && is_same_work && !live.name().empty();
  if (!goes_on) {
    stats = {};
    verifier.forget();
    readings.forget();
  }
  race.follow(*route, shown_fault_, goes_on);
}

void Runner::take_outputs(std::vector<Array> outputs, Extent canvas) {
  if (player.playback.paused()) readings.outdate();
  if (wants_readings()) readings.start(*player.current(), outputs);
  verifier.start(*player.current(), std::move(outputs), session_.shown_look(), canvas);
}

}  // namespace clscope
