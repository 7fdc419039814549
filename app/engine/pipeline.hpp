#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "engine/batch.hpp"
#include "engine/job.hpp"
#include "engine/shading.hpp"
#include "graphics/view.hpp"

namespace clscope {

enum class Drawing { kOn, kOff };

/// Joins a workload, the Batch that carries its outputs to OpenGL, its Shading, and the view that draws them.
///
/// Frames are made in batches: begin, compute, end, and then show_next and shade for each. Only compute may
/// run on another thread, and meanwhile the frame last shown can still be drawn.
class Pipeline {
 public:
  /// It shares with `previous` whatever still fits, so that changing a parameter allocates and uploads
  /// little. The two must not have batches under way at once. Without drawing, which takes an OpenCL
  /// variant, nothing reaches OpenGL or is shown.
  Pipeline(const Drivers& drivers, const Route& route, Prepared prepared, const Pipeline* previous = nullptr,
           Drawing drawing = Drawing::kOn);

  void inject(Fault fault) { injector_.fault = fault; }
  /// Between batches: goes on with another picture of the same size, or from a simulation's next state.
  void feed(const std::shared_ptr<const Array>& data);
  /// Whether it is a simulation whose state stays on the device. It then needs take_state in place of feed.
  [[nodiscard]] bool keeps_state() const;
  /// Between batches: goes on from the state that was last computed whole, if there is a new one.
  void take_state();
  /// Between batches: goes on with the mouse of these settings, if the scene uses it.
  void move_mouse(const Settings& settings);
  /// Before the first batch: a sketch that reads its last frame goes on from where `previous` is, if that
  /// runs the same text at the same size.
  void resume(const Pipeline& previous);
  /// The frame that a simulation's step now computes.
  [[nodiscard]] std::int64_t simulated() const { return simulated_; }

  [[nodiscard]] const Job& job() const { return prepared_.job; }
  [[nodiscard]] const Prepared& prepared() const { return prepared_; }
  [[nodiscard]] const Workload& workload() const { return *prepared_.workload; }
  /// The work of a step. It is not known, and so all zeros, once a kernel or shader that does it was edited.
  [[nodiscard]] Cost cost() const { return is_edited_ ? Cost() : workload().cost(); }
  [[nodiscard]] const Route& route() const { return batch_.route(); }
  [[nodiscard]] bool is_drawn() const { return drawing_ == Drawing::kOn; }
  [[nodiscard]] View& view() const { return *view_; }
  [[nodiscard]] Device& device() const { return device_; }

  [[nodiscard]] int batch_size() const { return batch_.size_for(kernel_ms_); }
  const std::vector<Targets>& begin(std::vector<std::int64_t> frames) {
    return batch_.begin(std::move(frames));
  }
  void compute(Progress& progress, const std::function<void()>& before_waiting = {});
  /// Like compute, but poisons the outputs of the last frame first, and returns what OpenCL wrote to them.
  std::vector<Array> compute_and_read(Progress& progress);
  /// The same, and then checks that the kernels wrote nowhere else. If they did, stray_write() says where.
  std::vector<Array> compute_for_checking(Progress& progress);
  [[nodiscard]] const std::string& stray_write() const { return stray_write_; }
  void end() { batch_.end(); }
  /// Forgets the frames not yet shown.
  void discard();

  [[nodiscard]] bool has_next() const { return batch_.has_next(); }
  void show_next();
  /// Whether the frame shown still waits for shader passes, and how far those are.
  [[nodiscard]] bool is_shading() const { return shading_.is_running(); }
  [[nodiscard]] double shaded_fraction() const { return shading_.fraction(); }
  /// Runs one slice of them, if any is left.
  void shade() { shading_.advance(shown_, injector_); }
  /// show_next, and all of the shading.
  void show_whole(Progress& progress);
  /// Uploads the operands, runs the shader passes and downloads their result, as a program would that wants
  /// only the numbers. A frame must have been shown.
  void shade_end_to_end(Array& result, Progress& progress);
  [[nodiscard]] std::int64_t shown_frame() const { return shown_frame_; }
  /// What the view draws: the shown inputs, then the outputs that are not hidden. Empty before the first
  /// frame.
  [[nodiscard]] std::span<const Storage* const> shown() const { return shown_; }
  void draw(const Settings& look, const Canvas& canvas) const { view_->draw(shown_, look, canvas); }

  /// For each frame of the last batch: device time of its launches and passes, and wall time on the route.
  [[nodiscard]] double kernel_ms() const { return kernel_ms_ + shading_.device_ms(); }
  [[nodiscard]] double interop_ms() const { return batch_.handover_ms() + show_ms_; }

 private:
  [[nodiscard]] std::vector<FrameLaunches> launches() const;
  void finish_shading(Progress& progress);
  void copy_state();

  Device& device_;
  Prepared prepared_;
  Drawing drawing_;
  Batch batch_;
  Shading shading_;
  Injector injector_;
  std::shared_ptr<View> view_;
  std::string edits_;  ///< The digest of the sources that the view was built from.
  std::vector<std::shared_ptr<Storage>> inputs_;
  bool inputs_are_old_ = false;
  std::int64_t simulated_ = 0;
  /// Buffers for a kept state. One is free when nothing else shares it: a check may still read an older one.
  std::vector<std::shared_ptr<const cl::Buffer>> state_buffers_;
  std::shared_ptr<const cl::Buffer> state_;
  std::shared_ptr<const cl::Buffer> next_state_;
  bool is_edited_;

  std::string stray_write_;
  std::vector<const Storage*> shown_;
  std::int64_t shown_frame_ = 0;
  double kernel_ms_ = 0;
  double show_ms_ = 0;
};

}  // namespace clscope
