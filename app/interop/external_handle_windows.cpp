#include "interop/external_handle.hpp"

#include "platform/win32.hpp"

#include <CL/cl_ext.h>
#include <glad/gl.h>
#include <vulkan/vulkan_win32.h>

namespace clscope {

const ExternalHandleKind kExternalHandle{.name = "an NT handle",
                                         .vulkan_extension = VK_KHR_EXTERNAL_MEMORY_WIN32_EXTENSION_NAME,
                                         .vulkan_export = "vkGetMemoryWin32HandleKHR",
                                         .vulkan_type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32_BIT,
                                         .opencl_extension = "cl_khr_external_memory_win32",
                                         .opencl_type = CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KHR,
                                         .opengl_extension = "GL_EXT_memory_object_win32"};

/// Vulkan may be asked for a block's NT handle only once, and no import takes the handle over. So both
/// imports get the same one, which is closed with the block.
VulkanMemory::Export make_export(PFN_vkVoidFunction vulkan_export, VkDevice device, VkDeviceMemory memory) {
  const VkMemoryGetWin32HandleInfoKHR info{.sType = VK_STRUCTURE_TYPE_MEMORY_GET_WIN32_HANDLE_INFO_KHR,
                                           .memory = memory,
                                           .handleType = kExternalHandle.vulkan_type};
  HANDLE exported = nullptr;
  require_success(reinterpret_cast<PFN_vkGetMemoryWin32HandleKHR>(vulkan_export)(device, &info, &exported),
                  "export memory");
  return [handle = std::shared_ptr<void>(own(exported))](const VulkanMemory::Import& import) {
    import(reinterpret_cast<std::intptr_t>(handle.get()));
  };
}

bool opengl_imports_memory() { return GLAD_GL_EXT_memory_object_win32 != 0; }

void import_into_memory_object(unsigned memory_object, std::size_t bytes, std::intptr_t handle) {
  glImportMemoryWin32HandleEXT(memory_object, bytes, GL_HANDLE_TYPE_OPAQUE_WIN32_EXT,
                               reinterpret_cast<void*>(handle));
}

}  // namespace clscope
