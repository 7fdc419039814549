#pragma once

#include <optional>
#include <vector>

#include "engine/fault.hpp"
#include "engine/job.hpp"
#include "stress/load.hpp"

namespace clscope {

/// Computes one frame of a scene over and over. The first pass is held against the CPU reference and kept on
/// the device, and every later one against that, bit for bit. A slow frame goes in parts, where it can.
class SceneLoad : public Load {
 public:
  /// `fault` damages the later passes. Throws Unsupported for a variant that runs in OpenGL.
  SceneLoad(Device& device, const Prepared& prepared, std::int64_t frame, Fault fault, Sampling sampling);

  Turn take_turn(Progress& progress) override;

 private:
  [[nodiscard]] std::vector<Launch> step_into(const std::vector<cl::Buffer>& buffers,
                                              const std::optional<Box>& part) const;
  [[nodiscard]] Launch comparison(std::size_t output, const std::optional<Box>& part, int slot) const;
  void warm_up();
  bool run_first_pass(const std::optional<Box>& part, Turn& turn, Progress& progress);
  void run_later_passes(const std::optional<Box>& part, int count, Turn& turn, Progress& progress);
  [[nodiscard]] double share_of(const std::optional<Box>& part) const;

  Device& device_;
  std::shared_ptr<const Workload> workload_;
  std::int64_t frame_;
  Fault fault_;
  Sampling sampling_;
  std::vector<Output> outputs_;
  std::vector<cl::Buffer> first_pass_;
  std::vector<cl::Buffer> later_pass_;
  Kernel compare_;
  cl::Buffer findings_;

  Extent block_;  ///< The least part that can be run.
  Extent blocks_;
  std::size_t next_block_ = 0;
  std::size_t blocks_per_turn_;  ///< More than there are, if a turn has several frames.
  bool has_first_pass_ = false;  ///< Of the whole frame.
};

}  // namespace clscope
