#include "ui/playback/live_input.hpp"

#include <thread>

namespace clscope {
namespace {

/// The job is prepared again this often, so that what it estimates from the picture follows the light.
constexpr Seconds kEstimateLife{2};
constexpr Seconds kLongestStep{0.5};

}  // namespace

void LiveInput::choose(const std::string& name) {
  name_ = name;
  close();
}

void LiveInput::follow(Session& session, Player& player) {
  if (name_.empty()) return;
  if (!source_) {
    source_ = std::make_unique<LiveSource>(name_);
    serial_ = 0;
    awaits_frame_ = true;
    prepared_size_.reset();
  }
  const bool paused = player.playback.paused();
  source_->set_paused(paused && !awaits_frame_);
  if (paused && awaits_frame_ && serial_ > 0) {
    // A paused window is updated too seldom to stop the source after one frame, so it waits here.
    for (const Stopwatch waiting; source_->newest().serial == serial_ && waiting.elapsed() < kLongestStep;)
      std::this_thread::sleep_for(Seconds(0.001));
    source_->set_paused(true);
    awaits_frame_ = false;
  }
  const LiveFrame frame = source_->newest();
  if (!frame.picture || frame.serial == serial_ || player.loader.is_changing()) return;
  serial_ = frame.serial;
  awaits_frame_ = false;
  session.set_data(frame.picture);

  const bool is_due = since_preparing_.elapsed() > kEstimateLife && !player.slow_frame() &&
                      !(player.current() != nullptr && player.current()->workload().follows_its_data());
  if (prepared_size_ == frame.picture->size() && !is_due && !paused) return player.feed(frame.picture);
  prepared_size_ = frame.picture->size();
  since_preparing_ = {};
  player.loader.request(session.job());
}

}  // namespace clscope
