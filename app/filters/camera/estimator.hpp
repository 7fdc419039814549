#pragma once

#include "filters/camera/kernels.hpp"

namespace clscope::camera {

/// The deviations of the noise that was measured, on the scale of 8 bits.
struct Noise {
  float luma = 0;
  float chroma = 0;
  float in_samples = 0;  ///< Of red, green and blue, or of Y. It is what Filter::sigma replaces.
};
constexpr Layout kNoiseLayout{{3}, 1, Scalar::kF32};

/// The kernels that measure a picture's noise, and work out the constants of its filters.
class Estimator {
 public:
  Estimator(Device& device, const Task& task);

  /// Leaves the frame's statistics in its slot.
  [[nodiscard]] std::vector<Launch> measure(const Frame& frame, const Format& format) const;
  /// Fills constants() and `noise`, from frames that have been measured.
  [[nodiscard]] Launch predict(const Frame& frame, std::span<const Frame> neighbours, const Filter& filter,
                               const cl::Buffer& noise) const;
  [[nodiscard]] const cl::Buffer& constants() const { return constants_; }

 private:
  Task task_;
  KernelMaker maker_;
  Kernel measure_cells_, rank_cells_, summarise_, predict_;
  std::shared_ptr<const Input> cosines_, weights_;
  cl::Buffer table_, summaries_, constants_;
};

}  // namespace clscope::camera
