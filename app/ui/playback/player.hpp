#pragma once

#include <exception>

#include <atomic>

#include "engine/failure.hpp"
#include "engine/pipeline.hpp"
#include "ui/state/job_loader.hpp"
#include "ui/state/playback.hpp"

namespace clscope {

/// Keeps a scene running without ever blocking the window: jobs are prepared, and kernels waited for, on
/// other threads. A new job replaces the running one only once its first frame has been computed.
class Player {
 public:
  struct Rejection {
    const Scene* scene;
    Failure failure;
  };
  /// What happened in one call of update().
  struct Update {
    bool has_frame = false;
    std::optional<Job> accepted;  ///< As it was requested.
    std::optional<Rejection> rejected;
    std::vector<Array> outputs;  ///< Of the new frame, if they were asked for.
  };

  Player(const Drivers& drivers, Fault fault);
  ~Player() { progress_->cancelled = true; }
  Player(const Player&) = delete;
  Player& operator=(const Player&) = delete;

  /// The running job goes on with this picture, if it has one of that size.
  void feed(std::shared_ptr<const Array> picture) { fed_ = std::move(picture); }
  /// The running job goes on with the mouse of these settings.
  void move_mouse(const Settings& settings) { mouse_ = settings; }
  /// How many pixels a picture sketch of automatic size gets, in the jobs prepared from now on.
  void use_canvas(Extent canvas) {
    canvas_width_ = canvas.x;
    canvas_height_ = canvas.y;
  }
  /// For the jobs that start from now on.
  void use_route(const Route& route) { route_ = &route; }
  void use_fault(Fault fault) { fault_ = fault; }
  /// Pauses, and advances by one frame from the one on screen.
  void step();
  /// Gives up the frame under way.
  void cancel();

  /// Moves the work on. It waits only briefly, so the panel does not stall. With `wants_outputs`, the next
  /// batch is read back, even if that means computing a paused frame again.
  Update update(bool wants_outputs);
  /// Call these before and after drawing a new frame. If the next is quick, it is computed meanwhile, which
  /// hides the time that the buffers take to change hands. It is not read back. The next update shows it, or
  /// reports its failure.
  void begin_next_frame();
  void finish_next_frame();

  /// The pipeline on screen. Null until the first frame.
  [[nodiscard]] const Pipeline* current() const { return current_.get(); }
  /// Changes whenever the data on screen does, so that a view knows when it may refine its picture.
  [[nodiscard]] std::uint64_t data_version() const { return data_version_; }
  /// Whether it has work on the device.
  [[nodiscard]] bool is_computing() const { return computing_.valid() || is_shading(); }
  [[nodiscard]] bool is_busy() const {
    return loader.is_changing() || is_computing() || playback.wants_frame();
  }
  /// How far a frame that is taking long has come, and how long it has taken.
  [[nodiscard]] std::optional<std::pair<float, Seconds>> slow_frame() const;

  Playback playback;
  JobLoader loader;

 private:
  [[nodiscard]] bool is_shading() const { return current_ && current_->is_shading(); }
  void poll_loader(Update& update);
  void start_job(Update& update);
  void continue_job();
  void begin_batch(Pipeline& pipeline);
  void poll_batch(Update& update);
  void show_frame(Update& update);

  const Drivers& drivers_;
  std::atomic<int> canvas_width_ = 640;
  std::atomic<int> canvas_height_ = 360;
  const Route* route_;
  Fault fault_;
  bool wants_outputs_ = false;
  bool batch_is_wanted_ = false;  ///< Whether outputs were wanted when the batch began.
  bool awaits_first_frame_ = false;
  std::uint64_t data_version_ = 0;
  std::optional<std::vector<Array>> computed_;  ///< Of the last frame of the batch.
  std::shared_ptr<const Array> fed_;            ///< The next frame's picture.
  std::shared_ptr<const Array> next_state_;     ///< Of a simulation.
  std::optional<Settings> mouse_;
  std::exception_ptr failure_ahead_;
  Stopwatch since_frame_;
  Stopwatch since_batch_began_;
  std::unique_ptr<Pipeline> current_;
  std::unique_ptr<Pipeline> candidate_;  ///< A new job, while its first batch is computed.
  std::unique_ptr<Progress> progress_ = std::make_unique<Progress>();
  std::future<std::optional<std::vector<Array>>> computing_;  ///< Last, so that its thread ends first.
};

}  // namespace clscope
