#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <cstddef>
#include <cstdint>
#include <string>

#include "interop/vulkan_memory.hpp"

// How a block of Vulkan's memory is handed to OpenCL and OpenGL: as a file descriptor on Linux, and as an NT
// handle on Windows.
namespace clscope {

/// What each API calls this system's kind of handle.
struct ExternalHandleKind {
  const char* name;  ///< "a file descriptor"
  const char* vulkan_extension;
  const char* vulkan_export;  ///< The function.
  VkExternalMemoryHandleTypeFlagBits vulkan_type;
  const char* opencl_extension;
  std::uint64_t opencl_type;
  const char* opengl_extension;
};
extern const ExternalHandleKind kExternalHandle;

/// Returns the function behind VulkanMemory::export_to, which keeps this system's rules on who closes a
/// handle. `vulkan_export` is the function that kExternalHandle names.
VulkanMemory::Export make_export(PFN_vkVoidFunction vulkan_export, VkDevice device, VkDeviceMemory memory);

/// Whether the current context has the extension.
bool opengl_imports_memory();
void import_into_memory_object(unsigned memory_object, std::size_t bytes, std::intptr_t handle);

/// Throws Unsupported or BeyondDevice unless Vulkan could do `step`.
void require_success(VkResult result, const std::string& step);

}  // namespace clscope
