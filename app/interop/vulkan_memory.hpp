#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace clscope {

/// A block of a GPU's memory, allocated by Vulkan so that other APIs can import it. That is all that Vulkan
/// does here, and its loader is only opened when the first block is made.
class VulkanMemory {
 public:
  using Import = std::function<void(std::intptr_t handle)>;
  using Export = std::function<void(const Import&)>;

  /// `uuid` names the GPU, and is the same in every call. Throws Unsupported, naming the step that failed, or
  /// BeyondDevice.
  VulkanMemory(const std::string& uuid, std::size_t bytes);

  /// At least what was asked for. Importers must be told this size.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  /// Whether the driver would export it only as the memory of one buffer. OpenGL must be told so.
  [[nodiscard]] bool is_dedicated() const { return is_dedicated_; }
  /// Calls `import` with a descriptor or handle for the block, which `import` must not close. It throws if
  /// the driver refuses the block.
  void export_to(const Import& import) const { export_(import); }

 private:
  class Gpu;

  const Gpu& gpu_;
  std::shared_ptr<void> buffer_;
  std::shared_ptr<void> memory_;
  Export export_;
  std::size_t bytes_ = 0;
  bool is_dedicated_ = false;
};

}  // namespace clscope
