#pragma once

#include <optional>
#include <vector>

#include "engine/fault.hpp"
#include "engine/job.hpp"
#include "platform/clock.hpp"
#include "stress/load.hpp"

namespace clscope {

/// Computes a few frames of a scene over and over, one in each turn. A frame's first pass is checked against
/// the CPU reference and kept on the device, and every later pass must equal it bit for bit. A slow frame is
/// computed in parts, if its workload allows that.
class SceneLoad : public Load {
 public:
  /// `fault` damages the later passes. Throws Unsupported for a variant that runs in OpenGL.
  SceneLoad(Device& device, const Prepared& prepared, std::int64_t frame, Fault fault, Sampling sampling);

  Turn take_turn(Progress& progress) override;

 private:
  struct Frame {
    std::int64_t number;
    /// Null for a simulation's later step, until the step before it has passed.
    std::shared_ptr<const Workload> workload;
    std::vector<cl::Buffer> first_pass;
    std::size_t next_block = 0;
    bool has_first_pass = false;  ///< Of the whole frame.
  };

  [[nodiscard]] static std::vector<Launch> step_into(const Frame& frame,
                                                     const std::vector<cl::Buffer>& buffers,
                                                     const std::optional<Box>& part);
  [[nodiscard]] Launch comparison(const Frame& frame, std::size_t output, const std::optional<Box>& part,
                                  int slot) const;
  void warm_up();
  bool run_first_pass(const Frame& frame, const std::optional<Box>& part, Turn& turn, Progress& progress);
  void check_first_pass(const Frame& frame, std::size_t output, const std::optional<Box>& part, Turn& turn);
  void run_later_passes(const Frame& frame, const std::optional<Box>& part, int count, Turn& turn,
                        Progress& progress);
  [[nodiscard]] double share_of(const std::optional<Box>& part) const;

  Device& device_;
  Fault fault_;
  Sampling sampling_;
  std::vector<Output> outputs_;
  std::vector<Frame> frames_;
  std::size_t next_frame_ = 0;
  std::vector<cl::Buffer> later_pass_;
  Kernel compare_;
  cl::Buffer findings_;

  Extent block_;  ///< The least part that can be run.
  Extent blocks_;
  std::size_t blocks_per_turn_;  ///< More than there are, if a turn has several frames.
  Stopwatch since_stray_check_;
};

}  // namespace clscope
