#pragma once

#include <cstddef>
#include <string>

namespace clscope {

/// A block of a GPU's memory, allocated by Vulkan so that other APIs can import it. That is all that Vulkan
/// does here, and its loader is only opened when the first block is made.
class VulkanMemory {
 public:
  /// `uuid` names the GPU, and is the same in every call. Throws Unsupported, naming the step that failed, or
  /// BeyondDevice.
  VulkanMemory(const std::string& uuid, std::size_t bytes);
  ~VulkanMemory();
  VulkanMemory(const VulkanMemory&) = delete;
  VulkanMemory& operator=(const VulkanMemory&) = delete;

  /// At least what was asked for. Importers must be told this size.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  /// A new file descriptor for the block, which a successful import takes over.
  [[nodiscard]] int export_descriptor() const;

 private:
  class Gpu;

  const Gpu& gpu_;
  void* memory_ = nullptr;
  std::size_t bytes_ = 0;
};

}  // namespace clscope
