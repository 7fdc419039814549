#pragma once

#include <array>
#include <optional>

#include "filters/camera/estimator.hpp"
#include "filters/camera/merger.hpp"
#include "filters/camera/model.hpp"

namespace clscope::camera {

/// All the kernels and working memory for one task. Copies share them.
class Denoiser {
 public:
  /// Throws BeyondDevice if the device has too little room.
  Denoiser(Device& device, const Task& task);

  [[nodiscard]] const Task& task() const { return task_; }
  [[nodiscard]] const Estimator& estimator() const { return estimator_; }

  /// What each frame needs once, before it is denoised or serves as a neighbour.
  [[nodiscard]] std::vector<Launch> analyse(const Frame& frame) const;
  /// `noise` has kNoiseLayout. Of `denoised`, only the rows of the task's field are written.
  [[nodiscard]] std::vector<Launch> denoise(const Frame& frame, std::span<const Frame> neighbours,
                                            const Filter& filter, const cl::Buffer& denoised,
                                            const cl::Buffer& noise) const;
  /// Denoises a part of a picture, with the constants that the estimator last predicted for all of it.
  [[nodiscard]] std::vector<Launch> denoise_part(const cl::Buffer& noisy, const Format& format,
                                                 const cl::Buffer& denoised) const;

 private:
  using Pyramid = std::array<cl::Buffer, kLevels>;

  [[nodiscard]] int channels_of(int level) const;
  [[nodiscard]] int planes_of(int level) const { return channels_of(level) + (merger_ ? 1 : 0); }
  [[nodiscard]] std::vector<Launch> filter_pyramid(const cl::Buffer& noisy, const Format& format,
                                                   const cl::Buffer& denoised) const;
  [[nodiscard]] std::vector<Launch> filter_level(int level, Extent size) const;

  Task task_;
  KernelMaker maker_;
  int compute_units_;
  Estimator estimator_;
  std::optional<Merger> merger_;
  Kernel unpack_, pack_, shrink_, lift_;
  std::array<Kernel, kLevels> means_, wiener_;
  Pyramid noisy_, lifted_, first_pass_, denoised_;
};

}  // namespace clscope::camera
