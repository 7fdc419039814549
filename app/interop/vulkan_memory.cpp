#include "interop/vulkan_memory.hpp"

#include <bit>
#include <vector>

#include "interop/external_handle.hpp"
#include "platform/error.hpp"
#include "platform/library.hpp"
#include "platform/remedies.hpp"

/// Looks a Vulkan function up, with its own type.
#define VULKAN(gpu, name) reinterpret_cast<PFN_##name>((gpu).find(#name))

namespace clscope {
namespace {

constexpr VkBufferUsageFlags kBufferUsage =
    VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT;

}  // namespace

void require_success(VkResult result, const std::string& step) {
  if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY)
    throw BeyondDevice("the device has too little free memory for this size");
  if (result == VK_ERROR_INCOMPATIBLE_DRIVER) throw Unsupported("no Vulkan driver is installed");
  if (result != VK_SUCCESS)
    throw Unsupported("Vulkan could not {} (error {})", step, static_cast<int>(result));
}

/// It lives as long as the process: starting Vulkan is slow, and drivers dislike being unloaded.
class VulkanMemory::Gpu {
 public:
  static const Gpu& of(const std::string& uuid) {
    static const Gpu gpu(uuid);
    return gpu;
  }

  [[nodiscard]] PFN_vkVoidFunction find(const char* name) const { return find_(instance_, name); }

  VkDevice device = VK_NULL_HANDLE;
  std::uint32_t local_types = 0;  ///< A bit for each memory type that is on the card.
  bool exports_only_dedicated = false;

 private:
  explicit Gpu(const std::string& uuid) {
    const Library loader(kVulkanLibrary);
    find_ = loader.find<PFN_vkGetInstanceProcAddr>("vkGetInstanceProcAddr");
    if (find_ == nullptr)
      throw Unsupported("the Vulkan loader, {}, does not load: {}", kRemedies.vulkan_loader,
                        loader.failure());
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .apiVersion = VK_API_VERSION_1_1};
    const VkInstanceCreateInfo instance{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                        .pApplicationInfo = &application};
    require_success(VULKAN(*this, vkCreateInstance)(&instance, nullptr, &instance_), "start");

    VkPhysicalDevice card = card_with(uuid);
    const float priority = 0;
    const VkDeviceQueueCreateInfo queue{
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
    const char* extension = kExternalHandle.vulkan_extension;
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue,
                                  .enabledExtensionCount = 1,
                                  .ppEnabledExtensionNames = &extension};
    require_success(VULKAN(*this, vkCreateDevice)(card, &info, nullptr, &device),
                    std::string("open the GPU with ") + extension);

    VkPhysicalDeviceMemoryProperties memory;
    VULKAN(*this, vkGetPhysicalDeviceMemoryProperties)(card, &memory);
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      if ((memory.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) != 0)
        local_types |= 1U << type;
    }

    const VkPhysicalDeviceExternalBufferInfo wanted{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO,
        .usage = kBufferUsage,
        .handleType = kExternalHandle.vulkan_type};
    VkExternalBufferProperties offered{.sType = VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES};
    VULKAN(*this, vkGetPhysicalDeviceExternalBufferProperties)(card, &wanted, &offered);
    const VkExternalMemoryFeatureFlags features = offered.externalMemoryProperties.externalMemoryFeatures;
    if ((features & VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT) == 0)
      throw Unsupported("Vulkan cannot export a buffer as {}", kExternalHandle.name);
    exports_only_dedicated = (features & VK_EXTERNAL_MEMORY_FEATURE_DEDICATED_ONLY_BIT) != 0;
  }

  [[nodiscard]] VkPhysicalDevice card_with(const std::string& uuid) const {
    std::uint32_t count = 64;
    std::vector<VkPhysicalDevice> cards(count);
    require_success(VULKAN(*this, vkEnumeratePhysicalDevices)(instance_, &count, cards.data()),
                    "list its devices");
    cards.resize(count);
    for (VkPhysicalDevice card : cards) {
      VkPhysicalDeviceIDProperties identity{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
      VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                             .pNext = &identity};
      VULKAN(*this, vkGetPhysicalDeviceProperties2)(card, &properties);
      if (uuid == std::string(identity.deviceUUID, identity.deviceUUID + VK_UUID_SIZE)) return card;
    }
    throw Unsupported("no Vulkan device has the OpenCL device's UUID");
  }

  PFN_vkGetInstanceProcAddr find_ = nullptr;
  VkInstance instance_ = VK_NULL_HANDLE;
};

VulkanMemory::VulkanMemory(const std::string& uuid, std::size_t bytes) : gpu_(Gpu::of(uuid)) {
  // Vulkan never uses the buffer. It tells which memory would suit, and is what dedicated memory belongs to.
  const VkExternalMemoryBufferCreateInfo external{
      .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
      .handleTypes = static_cast<VkFlags>(kExternalHandle.vulkan_type)};
  const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                .pNext = &external,
                                .size = bytes,
                                .usage = kBufferUsage};
  VkBuffer buffer = VK_NULL_HANDLE;
  require_success(VULKAN(gpu_, vkCreateBuffer)(gpu_.device, &info, nullptr, &buffer),
                  "make an exportable buffer");
  buffer_.reset(buffer, [&gpu = gpu_](VkBuffer own) {
    VULKAN(gpu, vkDestroyBuffer)(gpu.device, own, nullptr);
  });

  const VkBufferMemoryRequirementsInfo2 question{.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_REQUIREMENTS_INFO_2,
                                                 .buffer = buffer};
  VkMemoryDedicatedRequirements dedication{.sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS};
  VkMemoryRequirements2 answer{.sType = VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2, .pNext = &dedication};
  VULKAN(gpu_, vkGetBufferMemoryRequirements2)(gpu_.device, &question, &answer);
  const VkMemoryRequirements& needs = answer.memoryRequirements;
  // A mere preference is not followed, since OpenCL has no way to be told that memory is dedicated.
  is_dedicated_ = gpu_.exports_only_dedicated || dedication.requiresDedicatedAllocation == VK_TRUE;

  const std::uint32_t types = needs.memoryTypeBits & gpu_.local_types;
  if (types == 0) throw Unsupported("Vulkan cannot export this GPU's own memory");
  const VkMemoryDedicatedAllocateInfo dedicated{.sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
                                                .buffer = buffer};
  const VkExportMemoryAllocateInfo exported{.sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
                                            .pNext = is_dedicated_ ? &dedicated : nullptr,
                                            .handleTypes = static_cast<VkFlags>(kExternalHandle.vulkan_type)};
  const VkMemoryAllocateInfo allocation{
      .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
      .pNext = &exported,
      .allocationSize = needs.size,
      .memoryTypeIndex = static_cast<std::uint32_t>(std::countr_zero(types))};
  VkDeviceMemory memory = VK_NULL_HANDLE;
  require_success(VULKAN(gpu_, vkAllocateMemory)(gpu_.device, &allocation, nullptr, &memory),
                  "allocate exportable memory");
  memory_.reset(memory, [&gpu = gpu_](VkDeviceMemory own) {
    VULKAN(gpu, vkFreeMemory)(gpu.device, own, nullptr);
  });
  bytes_ = needs.size;
  if (is_dedicated_)
    require_success(VULKAN(gpu_, vkBindBufferMemory)(gpu_.device, buffer, memory, 0),
                    "bind dedicated memory");
  export_ = make_export(gpu_.find(kExternalHandle.vulkan_export), gpu_.device, memory);
}

}  // namespace clscope
