#include "ui/presenting/stop_builder.hpp"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "graphics/framebuffer.hpp"
#include "platform/memory.hpp"
#include "ui/state/race_pace.hpp"

namespace clscope {
namespace {

constexpr std::size_t kMostHeldBytes = std::size_t{1} << 30;
/// A kernel's launches take their lasting shape by this frame, and PoCL compiles it for each shape.
constexpr int kFramesToBuild = 3;
/// A frame that takes longer has met every shape by itself.
constexpr double kLongFrameMs = 300;
/// A frame that is under way and has taken this long has shown that it runs.
constexpr Seconds kLongestTrial{15};

/// About what a prepared job takes. Its outputs stand in for the scratch buffers that it may have.
std::size_t bytes_held_by(const Prepared& prepared) {
  const Workload& workload = *prepared.workload;
  std::set<const Array*> arrays{prepared.job.data.get()};
  for (const ShownInput& shown : workload.shown_inputs()) arrays.insert(shown.input->host.get());
  for (const auto& operand : workload.operands()) arrays.insert(operand->host.get());
  arrays.erase(nullptr);
  std::size_t bytes = 0;
  for (const Array* array : arrays) bytes += array->layout().bytes();
  for (const Output& output : workload.outputs()) bytes += output.layout.bytes();
  return bytes;
}

/// As a pane would, and at about its size, so that the view uses the same shaders.
void draw_off_screen(const Pipeline& pipeline, const GlInfo& gl) {
  const Canvas canvas{{1280, 720}, gl.is_software ? Detail::kHurried : Detail::kFull, 1};
  const bool has_samples = !canvas.hurried() && view_type(pipeline.job().scene->view).has_edges;
  const Framebuffer picture(canvas.size, has_samples ? kSamples : 0);
  picture.bind();
  pipeline.draw(pipeline.job().look, canvas);
  if (pipeline.view().is_refining()) pipeline.draw(pipeline.job().look, canvas);
  glFinish();
}

}  // namespace

StopBuilder::StopBuilder(const Drivers& drivers)
    : drivers_(drivers),
      budget_(std::min({kMostHeldBytes, drivers.device().info().memory / 4, available_host_memory() / 4})) {}

void StopBuilder::start(const std::vector<TourStop>& stops) {
  entries_.clear();
  for (const TourStop& stop : stops) entries_.push_back({stop});
  built_ = 0;
  rival_.clear();
  // A compiler cannot be interrupted, so its thread is left to end.
  is_outdated_ = player_ || holding_.valid();
}

std::shared_ptr<const Array> StopBuilder::data(std::size_t place) const {
  if (place >= entries_.size()) return nullptr;
  const std::optional<Prepared>& held = entries_[place].held;
  return held ? held->job.data : nullptr;
}

void StopBuilder::update(std::size_t place) {
  if (is_ready(holding_)) {
    try {
      Prepared prepared = holding_.get();
      if (!is_outdated_) entries_[holding_for_].held = std::move(prepared);
    } catch (...) {
      if (!is_outdated_) entries_[holding_for_].stop.problem = current_failure().message;
    }
  }
  if (holding_.valid()) return;
  if (player_) return poll_player();
  is_outdated_ = false;
  keep_to_budget(place);
  while (built_ < entries_.size() && !problem(built_).empty()) ++built_;
  built_ < entries_.size() ? run(entries_[built_].stop.job) : hold_neighbours(place);
}

void StopBuilder::run(const Job& job) {
  player_.emplace(drivers_, Fault::kNone).playback.set_paused(true);
  player_->loader.request(job);
  frames_ = 0;
}

void StopBuilder::poll_player() {
  const auto slow = player_->slow_frame();
  const bool gives_up = is_outdated_ || (slow && slow->first > 0 && slow->second > kLongestTrial);
  if (gives_up) player_->cancel();
  // Reading the first frame back builds the kernels that check it.
  Player::Update update = player_->update(frames_ == 0 && !gives_up);
  if (is_outdated_) {
    if (!player_->is_busy()) player_.reset();
    return;
  }
  if (update.rejected) return finish_stop(update.rejected->failure.message);
  try {
    if (update.has_frame) take_frame(std::move(update.outputs));
  } catch (...) {
    return finish_stop(current_failure().message);
  }
  if (!player_->is_busy() && !holding_.valid()) run_rival();
}

void StopBuilder::take_frame(std::vector<Array> outputs) {
  const Pipeline& pipeline = *player_->current();
  if (frames_ == 0) draw_off_screen(pipeline, drivers_.context().info());
  if (frames_ == 0 && rival_.empty()) {
    entries_[built_].held = pipeline.prepared();
    entries_[built_].bytes = bytes_held_by(pipeline.prepared());
    // Figures such as the energy of the bodies have kernels of their own.
    if (!outputs.empty()) {
      holding_for_ = built_;
      holding_ =
          std::async(std::launch::async, [prepared = pipeline.prepared(), arrays = std::move(outputs)] {
            Progress progress;
            std::ignore = prepared.workload->readings(arrays, progress);
            std::ignore = prepared.workload->fingerprint(progress);
            return prepared;
          });
    }
  }
  ++frames_;
  if (frames_ < (pipeline.kernel_ms() < kLongFrameMs ? kFramesToBuild : 1)) player_->step();
}

void StopBuilder::run_rival() {
  const Entry& entry = entries_[built_];
  Job job = entry.stop.job;
  const std::string leader = entry.held ? entry.held->job.variant : job.variant;
  const Pipeline* last = player_->current();
  const bool raced_itself = rival_ == kAuto && last != nullptr && last->job().variant == leader;
  if (!rival_.empty() && !raced_itself) return finish_stop("");
  rival_ = choose_rival(*job.scene, entry.stop.race, leader, raced_itself || job.variant == kAuto);
  if (rival_.empty()) return finish_stop("");
  job.variant = rival_;
  job.data = data(built_);
  run(job);
}

void StopBuilder::finish_stop(const std::string& problem) {
  const std::string rival = std::exchange(rival_, "");
  entries_[built_++].stop.problem =
      problem.empty() || rival.empty() ? problem : fmt::format("{} cannot race: {}", rival, problem);
  player_.reset();
}

void StopBuilder::hold_neighbours(std::size_t place) {
  // One before the first wraps to a number that no stop has.
  for (const std::size_t near : {place + 1, place - 1}) {
    if (near >= entries_.size() || entries_[near].held || !problem(near).empty()) continue;
    holding_for_ = near;
    holding_ = std::async(std::launch::async, [&drivers = drivers_, job = entries_[near].stop.job] {
      return prepare(drivers, job);
    });
    return;
  }
}

void StopBuilder::keep_to_budget(std::size_t place) {
  std::size_t bytes = 0;
  for (std::size_t distance = 0; distance <= std::max(entries_.size(), place); ++distance) {
    for (const std::size_t index : std::set{place + distance, place - distance}) {
      if (index >= entries_.size() || !entries_[index].held) continue;
      const std::size_t more = entries_[index].bytes;
      if (distance <= 1 || bytes + more <= budget_) {
        bytes += more;
      } else {
        entries_[index].held.reset();
      }
    }
  }
}

}  // namespace clscope
