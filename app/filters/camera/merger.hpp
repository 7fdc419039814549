#pragma once

#include "filters/camera/kernels.hpp"

namespace clscope::camera {

/// The kernels that follow motion, and merge a frame with its neighbours.
class Merger {
 public:
  Merger(Device& device, const Task& task);

  /// Leaves the frame's guides in its slot.
  [[nodiscard]] std::vector<Launch> make_guides(const Frame& frame) const;
  /// Fills the pyramid's finest level, and the colours of the second if they are halved.
  [[nodiscard]] std::vector<Launch> merge(const Frame& frame, std::span<const Frame> neighbours,
                                          const Filter& filter, const cl::Buffer& constants,
                                          std::span<const cl::Buffer> levels) const;

 private:
  [[nodiscard]] Extent tiles_of(int level) const;
  /// How much of a slot's guides, or of all the vectors, belongs to finer levels.
  [[nodiscard]] int guide_start(int level) const;
  [[nodiscard]] int vector_start(int level) const;

  Format format_;
  KernelMaker maker_;
  Kernel make_guide_, halve_guide_, search_, refine_, merge_, merge_colours_;
  cl::Buffer guides_, vectors_;
};

}  // namespace clscope::camera
