#include "ui/playback/player.hpp"

#include "engine/capture.hpp"
#include "scenes/sketch/lookup.hpp"

namespace clscope {
namespace {

constexpr Seconds kLongestWait{0.03};
constexpr Seconds kSlowFrame{0.7};
/// A longer step would share the device with the drawing, and its time would be wrong.
constexpr double kLongestStepAheadMs = 1;

}  // namespace

Player::Player(const Drivers& drivers, Fault fault)
    : loader([this, &drivers](const Job& job) {
        return prepare(drivers, fitted_to_canvas(job, {canvas_width_, canvas_height_}));
      }),
      drivers_(drivers),
      route_(drivers.routes().front()),
      fault_(fault) {}

void Player::step() {
  playback.step();
  if (!current_ || computing_.valid()) return;
  current_->discard();
  computed_.reset();
  playback.seek(current_->shown_frame());
}

void Player::cancel() {
  progress_->cancelled = true;
  playback.set_steps(0);
  if (!computing_.valid() && current_) current_->discard();
}

std::optional<std::pair<float, Seconds>> Player::slow_frame() const {
  if (!is_computing() || since_batch_began_.elapsed() < kSlowFrame) return std::nullopt;
  return std::pair(
      is_shading() ? static_cast<float>(current_->shaded_fraction()) : progress_->fraction.load(),
      since_batch_began_.elapsed());
}

Player::Update Player::update(bool wants_outputs) {
  wants_outputs_ = wants_outputs;
  Update update;
  poll_loader(update);
  const Scene* prepared = loader.prepared_scene();
  try {
    if (failure_ahead_) std::rethrow_exception(std::exchange(failure_ahead_, nullptr));
    if (computing_.valid()) {
      if (prepared != nullptr) progress_->cancelled = true;
    } else if (prepared != nullptr) {
      start_job(update);
      // A new scene's shaders and uploads have already kept the panel waiting, so its batch is polled later.
      if (current_ && current_->job().scene != prepared) return update;
    } else if (current_ && !is_shading()) {
      continue_job();
    }
    poll_batch(update);
    if (!computing_.valid() && current_) show_frame(update);
    return update;
  } catch (const Interrupted&) {
    // A newer job or a stop has cancelled the batch, which is no failure.
  } catch (...) {
    update.rejected = Rejection{(candidate_ ? candidate_ : current_)->job().scene, current_failure()};
    // A running scene that fails would only fail again.
    if (!candidate_) playback.set_paused(true);
    if (current_) current_->discard();
    playback.set_steps(0);
  }
  candidate_.reset();
  loader.finish();
  return update;
}

void Player::begin_next_frame() {
  // A sketch that follows the mouse would lag a frame behind it.
  if (is_computing() || loader.is_changing() || playback.paused() ||
      current_->job().settings.has(kMouseX.name) || current_->kernel_ms() > kLongestStepAheadMs)
    return;
  wants_outputs_ = false;
  try {
    continue_job();
  } catch (...) {
    failure_ahead_ = std::current_exception();
  }
}

void Player::finish_next_frame() {
  // A new job is reported by update, so only that may finish its first frame.
  if (candidate_) return;
  try {
    Update unchanged;
    poll_batch(unchanged);
  } catch (...) {
    failure_ahead_ = std::current_exception();
  }
}

void Player::poll_loader(Update& update) {
  const bool is_idle = !computing_.valid() && (!current_ || !playback.wants_frame());
  try {
    loader.update(is_idle ? kLongestWait : Seconds(0));
  } catch (const Interrupted&) {
    return;
  } catch (...) {
    update.rejected = Rejection{loader.preparing_scene(), current_failure()};
  }
}

void Player::start_job(Update& update) {
  const Scene* scene = loader.prepared_scene();
  if (current_) current_->discard();
  try {
    Prepared prepared = loader.start();
    // A batch would hold up one frame in so many.
    if (Settings& settings = prepared.job.settings; settings.has(kFramesAhead.name))
      settings.resolve(kFramesAhead, 1);
    candidate_ = std::make_unique<Pipeline>(drivers_, *route_, std::move(prepared), current_.get());
  } catch (...) {
    update.rejected = Rejection{scene, current_failure()};
    loader.finish();
    return;
  }
  candidate_->inject(fault_);
  if (current_ && !playback.held_frame()) candidate_->resume(*current_);
  playback.seek(playback.held_frame().value_or(current_ ? current_->shown_frame() : 0));
  begin_batch(*candidate_);
}

void Player::continue_job() {
  if (playback.wants_frame() && !current_->has_next()) {
    const auto data = std::exchange(fed_, nullptr);
    const Job& job = current_->job();
    if (data && job.data && job.data->size() == data->size()) current_->feed(data);
    if (const auto state = std::exchange(next_state_, nullptr)) current_->feed(state);
    current_->take_state();
    if (const auto mouse = std::exchange(mouse_, std::nullopt)) current_->move_mouse(*mouse);
    begin_batch(*current_);
  } else if (!playback.wants_frame() && wants_outputs_) {
    playback.seek(current_->shown_frame());
    begin_batch(*current_);
  }
}

void Player::begin_batch(Pipeline& pipeline) {
  std::vector<std::int64_t> frames(playback.paused() ? 1 : pipeline.batch_size());
  for (std::int64_t& frame : frames) frame = current_ ? playback.advance() : playback.frame();
  // A simulation takes one step a frame, however long that is, and each step starts from the last one's
  // output.
  const bool is_simulation = pipeline.job().scene->is_simulation;
  pipeline.begin(is_simulation ? std::vector{pipeline.simulated()} : std::move(frames));
  batch_is_wanted_ = wants_outputs_;
  progress_ = std::make_unique<Progress>();
  since_batch_began_ = {};
  computed_.reset();
  computing_ = std::async(std::launch::async,
                          [&pipeline, &progress = *progress_, checks = wants_outputs_, is_simulation] {
                            if (checks) return std::optional(pipeline.compute_for_checking(progress));
                            if (is_simulation && !pipeline.keeps_state())
                              return std::optional(pipeline.compute_and_read(progress));
                            pipeline.compute(progress);
                            return std::optional<std::vector<Array>>();
                          });
}

void Player::poll_batch(Update& update) {
  if (!is_ready(computing_, kLongestWait)) return;
  Pipeline& pipeline = candidate_ ? *candidate_ : *current_;
  auto finished = std::move(computing_);
  try {
    pipeline.end();
    computed_ = finished.get();
  } catch (...) {
    pipeline.discard();
    throw;
  }
  if (!candidate_) return;
  fed_.reset();
  next_state_.reset();
  current_ = std::move(candidate_);
  // A simulation reaches a held frame only by taking every step before it.
  if (current_->job().scene->is_simulation && playback.held_frame())
    playback.set_steps(*playback.held_frame() + 1);
  update.accepted = loader.finish();
  awaits_first_frame_ = true;
}

void Player::show_frame(Update& update) {
  if (!is_shading()) {
    const bool is_due = update.accepted || playback.wants_frame() || computed_;
    if (!is_due || !current_->has_next()) return;
    current_->show_next();
  }
  current_->shade();
  if (is_shading()) return;

  update.has_frame = true;
  const Scene& scene = *current_->job().scene;
  if (std::exchange(awaits_first_frame_, false) || !scene.is_still) ++data_version_;
  if (computed_ && !current_->has_next())
    update.outputs = with_shaded(*current_, *std::exchange(computed_, {}));
  if (scene.is_simulation && !current_->keeps_state() && !update.outputs.empty()) {
    next_state_ = std::make_shared<const Array>(update.outputs.front().copy());
    if (!batch_is_wanted_) update.outputs.clear();
  }
  playback.note_frame(std::exchange(since_frame_, {}).elapsed());
}

}  // namespace clscope
