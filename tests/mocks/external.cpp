// The three drivers' parts in the external route. With `imports`, this is Vulkan too.
//   imports          OpenCL and OpenGL import Vulkan's memory, by copying
//   dedicated-only   Vulkan exports only dedicated memory; needs-dedicated says so of each buffer instead
//   slow-external    OpenCL takes 20 ms to release the memory
//   cl-import-fails  OpenCL refuses the memory; gl-import-fails has OpenGL refuse it
// Each block that is freed adds a line to the file "descriptors": how many of its descriptors are still open.
#include <CL/cl_ext.h>
#include CLSCOPE_MOCK_OPENGL_HEADER
#include <unistd.h>
#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <cstring>
#include <fstream>
#include <map>
#include <span>
#include <utility>

#include "tests/mocks/mock.hpp"

namespace {

using mock::acts;
using mock::Function;
using mock::kHandleKind;

struct Block {
  std::string name;
  bool is_dedicated = false;
  VkDeviceSize bytes = 0;
  GLuint in_opengl = 0;
  bool is_acquired = false;
};

constexpr const char* kUuid = "0123456789abcdef";
/// A block is imported into both APIs before the next is allocated.
Block* newest_block = nullptr;
bool opengl_expects_dedicated = false;
VkDeviceSize buffer_bytes = 0;
std::map<cl_mem, Block*> blocks;

VkResult allocate_block(VkDevice, const VkMemoryAllocateInfo* info, const void*, Block** block) {
  static int count = 0;
  bool is_dedicated = false;
  bool is_exportable = false;
  for (const auto* next = static_cast<const VkBaseInStructure*>(info->pNext); next != nullptr;
       next = next->pNext) {
    is_dedicated |= next->sType == VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO;
    is_exportable |= next->sType == VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO &&
                     reinterpret_cast<const VkExportMemoryAllocateInfo*>(next)->handleTypes ==
                         static_cast<VkFlags>(kHandleKind.vulkan_type);
  }
  if (!is_exportable || is_dedicated != (acts("dedicated-only") || acts("needs-dedicated")))
    return VK_ERROR_UNKNOWN;
  *block = newest_block = new Block{"block-" + std::to_string(getpid()) + '-' + std::to_string(++count) + '.',
                                    is_dedicated, info->allocationSize};
  return VK_SUCCESS;
}

void free_block(VkDevice, Block* block, const void*) {
  std::ofstream("descriptors", std::ios::app | std::ios::binary) << mock::open_handles(block->name) << '\n';
  delete block;
}

/// Both systems' requests have the same fields.
VkResult export_block(VkDevice, const VkMemoryGetFdInfoKHR* info, void* handle) {
  const bool is_valid = info->sType == kHandleKind.vulkan_request &&
                        info->handleType == kHandleKind.vulkan_type &&
                        mock::export_handle(reinterpret_cast<Block*>(info->memory)->name, handle);
  return is_valid ? VK_SUCCESS : VK_ERROR_UNKNOWN;
}

VkResult create_device(VkPhysicalDevice, const VkDeviceCreateInfo* info) {
  return std::strcmp(info->ppEnabledExtensionNames[0], kHandleKind.vulkan_extension) == 0
             ? VK_SUCCESS
             : VK_ERROR_EXTENSION_NOT_PRESENT;
}

void import_into_opengl(GLuint, GLuint64 bytes, GLenum type, std::intptr_t handle) {
  const bool is_refused = acts("gl-import-fails") || opengl_expects_dedicated != newest_block->is_dedicated ||
                          bytes != newest_block->bytes || type != kHandleKind.opengl_type ||
                          !mock::import_handle(handle);
  opengl_expects_dedicated = false;
  if (is_refused) glEnable(GL_NONE);  // This records an error.
}

void store_in_block(GLenum target, GLsizeiptr bytes, GLuint, GLuint64) {
  glBufferData(target, bytes, nullptr, GL_DYNAMIC_DRAW);
  GLint name = 0;
  glGetIntegerv(GL_ARRAY_BUFFER_BINDING, &name);
  newest_block->in_opengl = name;
}

cl_int acquire_blocks(cl_command_queue /*queue*/, cl_uint count, const cl_mem* buffers) {
  for (cl_mem buffer : std::span(buffers, count)) blocks.at(buffer)->is_acquired = true;
  return CL_SUCCESS;
}

cl_int release_blocks(cl_command_queue queue, cl_uint count, const cl_mem* buffers) {
  if (acts("slow-external")) usleep(20'000);
  for (cl_mem buffer : std::span(buffers, count)) {
    if (!std::exchange(blocks.at(buffer)->is_acquired, false)) return CL_INVALID_OPERATION;
    mock::copy_to_opengl(queue, buffer, blocks.at(buffer)->in_opengl);
  }
  return CL_SUCCESS;
}

template <class Pointer>
Function erased(Pointer function) {
  return reinterpret_cast<Function>(function);
}

/// For the calls whose arguments do not matter.
int succeed() { return 0; }

}  // namespace

Function mock::opengl_function(const std::string& name) {
  static const std::map<std::string, Function> functions{
      {"glGetUnsignedBytei_vEXT",
       erased(+[](GLenum, GLuint, GLubyte* uuid) { std::memcpy(uuid, kUuid, VK_UUID_SIZE); })},
      {"glMemoryObjectParameterivEXT",
       erased(+[](GLuint, GLenum, const GLint* value) { opengl_expects_dedicated = *value == GL_TRUE; })},
      {kHandleKind.opengl_import, erased(import_into_opengl)},
      {"glBufferStorageMemEXT", erased(store_in_block)}};
  return acts("imports") && functions.contains(name) ? functions.at(name) : nullptr;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

Function vkGetInstanceProcAddr(VkInstance, const char* name) {
  static const std::map<std::string, Function> functions{
      {"vkEnumeratePhysicalDevices",
       erased(+[](VkInstance, std::uint32_t* count) { return *count = 1, VK_SUCCESS; })},
      {"vkGetPhysicalDeviceProperties2", erased(+[](VkPhysicalDevice, VkPhysicalDeviceProperties2* card) {
         std::memcpy(static_cast<VkPhysicalDeviceIDProperties*>(card->pNext)->deviceUUID, kUuid,
                     VK_UUID_SIZE);
       })},
      {"vkGetPhysicalDeviceMemoryProperties",
       erased(+[](VkPhysicalDevice, VkPhysicalDeviceMemoryProperties* memory) {
         *memory = {.memoryTypeCount = 1, .memoryTypes = {{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT}}};
       })},
      {"vkGetPhysicalDeviceExternalBufferProperties",
       erased(+[](VkPhysicalDevice, const void*, VkExternalBufferProperties* offer) {
         VkExternalMemoryFeatureFlags& features = offer->externalMemoryProperties.externalMemoryFeatures;
         features = VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT;
         if (acts("dedicated-only")) features |= VK_EXTERNAL_MEMORY_FEATURE_DEDICATED_ONLY_BIT;
       })},
      {"vkCreateBuffer", erased(+[](VkDevice, const VkBufferCreateInfo* info) {
         return buffer_bytes = info->size, VK_SUCCESS;
       })},
      {"vkGetBufferMemoryRequirements2", erased(+[](VkDevice, const void*, VkMemoryRequirements2* needs) {
         // As on NVIDIA's driver, a block may be larger than was asked for.
         needs->memoryRequirements = {.size = (buffer_bytes + 15) / 16 * 16, .memoryTypeBits = 1};
         static_cast<VkMemoryDedicatedRequirements*>(needs->pNext)->requiresDedicatedAllocation =
             acts("needs-dedicated") ? VK_TRUE : VK_FALSE;
       })},
      {"vkAllocateMemory", erased(allocate_block)},
      {"vkFreeMemory", erased(free_block)},
      {"vkCreateDevice", erased(create_device)},
      {kHandleKind.vulkan_export, erased(export_block)}};
  return functions.contains(name) ? functions.at(name) : erased(succeed);
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_ulong* properties, cl_mem_flags flags,
                                    size_t bytes, void* /*host*/, cl_int* error) {
  *error = CL_INVALID_PROPERTY;
  // The handle, the list of one device with its end, and the end of all.
  const bool is_well_formed = properties[0] == kHandleKind.opencl_type && properties[2] == 0x2051 &&
                              properties[3] != 0 && properties[4] == 0 && properties[5] == 0;
  if (acts("cl-import-fails") || !is_well_formed || bytes > newest_block->bytes ||
      !mock::import_handle(static_cast<std::intptr_t>(properties[1])))
    return nullptr;
  cl_mem buffer = clCreateBuffer(context, flags, bytes, nullptr, error);
  blocks[buffer] = newest_block;
  return buffer;
}

void* clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char* name) {
  if (std::strcmp(name, "clEnqueueAcquireExternalMemObjectsKHR") == 0)
    return reinterpret_cast<void*>(acquire_blocks);
  if (std::strcmp(name, "clEnqueueReleaseExternalMemObjectsKHR") == 0)
    return reinterpret_cast<void*>(release_blocks);
  return REAL(clGetExtensionFunctionAddressForPlatform)(platform, name);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
