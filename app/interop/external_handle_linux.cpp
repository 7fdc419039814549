#include "interop/external_handle.hpp"

#include <CL/cl_ext.h>
#include <glad/gl.h>

#include "platform/files.hpp"

namespace clscope {

const ExternalHandleKind kExternalHandle{.name = "a file descriptor",
                                         .vulkan_extension = VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME,
                                         .vulkan_export = "vkGetMemoryFdKHR",
                                         .vulkan_type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT,
                                         .opencl_extension = "cl_khr_external_memory_opaque_fd",
                                         .opencl_type = CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR,
                                         .opengl_extension = "GL_EXT_memory_object_fd"};

/// Each import gets a new descriptor, and takes it over if it succeeds.
VulkanMemory::Export make_export(PFN_vkVoidFunction vulkan_export, VkDevice device, VkDeviceMemory memory) {
  return [=](const VulkanMemory::Import& import) {
    const VkMemoryGetFdInfoKHR info{.sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR,
                                    .memory = memory,
                                    .handleType = kExternalHandle.vulkan_type};
    int descriptor = -1;
    require_success(reinterpret_cast<PFN_vkGetMemoryFdKHR>(vulkan_export)(device, &info, &descriptor),
                    "export memory");
    Descriptor unless_imported(descriptor);
    import(descriptor);
    unless_imported.release();
  };
}

bool opengl_imports_memory() { return GLAD_GL_EXT_memory_object_fd != 0; }

void import_into_memory_object(unsigned memory_object, std::size_t bytes, std::intptr_t handle) {
  glImportMemoryFdEXT(memory_object, bytes, GL_HANDLE_TYPE_OPAQUE_FD_EXT, static_cast<GLint>(handle));
}

}  // namespace clscope
