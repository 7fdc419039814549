#include "compute/device_list.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>
#include <iterator>
#include <map>
#include <tuple>

#include "compute/driver_build.hpp"
#include "core/text.hpp"
#include "platform/error.hpp"
#include "platform/library.hpp"
#include "platform/pocl_cache.hpp"
#include "platform/remedies.hpp"

namespace clscope {
namespace {

/// Buffers of 2 GiB and more can leave the card unable to draw for any process: see docs/large-arrays.md.
constexpr std::size_t kLargestOnNvidia = std::size_t{2000} << 20;

/// ROCm's answer to CL_DEVICE_TOPOLOGY_AMD, which Khronos's headers do not declare.
struct AmdTopology {
  static constexpr cl_uint kPcie = 1;

  cl_uint type;
  std::array<cl_uchar, 17> unused;
  cl_uchar bus;
  cl_uchar device;
  cl_uchar function;
};

std::string pci_address_of(const cl::Device& device, std::string_view extensions) {
  const auto ask = [&](const char* extension, cl_device_info name, auto& answer) {
    return contains_ignoring_case(extensions, extension) &&
           clGetDeviceInfo(device(), name, sizeof(answer), &answer, nullptr) == CL_SUCCESS;
  };
  if (cl_device_pci_bus_info_khr bus{}; ask("cl_khr_pci_bus_info", CL_DEVICE_PCI_BUS_INFO_KHR, bus))
    return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", bus.pci_domain, bus.pci_bus, bus.pci_device,
                       bus.pci_function);
  if (AmdTopology amd{};
      ask("cl_amd_device_attribute_query", CL_DEVICE_TOPOLOGY_AMD, amd) && amd.type == AmdTopology::kPcie)
    return fmt::format("{:02x}:{:02x}.{:x}", amd.bus, amd.device, amd.function);
  return "";
}

/// Mesa's Clover stops at OpenCL C 1.1, and refuses a later version with an empty log.
std::string language_trouble(const cl::Device& device) {
  const std::string language = device.getInfo<CL_DEVICE_OPENCL_C_VERSION>();
  if (!language.starts_with("OpenCL C 1.0") && !language.starts_with("OpenCL C 1.1")) return "";
  return fmt::format("its driver has only {}, and clscope needs 1.2", trim(language));
}

DeviceInfo inspect(const cl::Platform& platform, const cl::Device& device, int index) {
  const auto type = device.getInfo<CL_DEVICE_TYPE>();
  const auto sides = device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  const std::string extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
  DeviceInfo info{.handle = device,
                  .index = index,
                  .name = std::string(trim(device.getInfo<CL_DEVICE_NAME>())),
                  .vendor = device.getInfo<CL_DEVICE_VENDOR>(),
                  .platform = platform.getInfo<CL_PLATFORM_NAME>(),
                  .driver = device.getInfo<CL_DRIVER_VERSION>(),
                  .version = device.getInfo<CL_DEVICE_VERSION>(),
                  .pci_address = pci_address_of(device, extensions),
                  .why_unusable = language_trouble(device),
                  .is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0,
                  .is_cpu = (type & CL_DEVICE_TYPE_GPU) == 0 && (type & CL_DEVICE_TYPE_CPU) != 0,
                  .is_nvidia = contains_ignoring_case(extensions, "cl_nv_compiler_options"),
                  .shares_memory = device.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>() == CL_TRUE,
                  .compute_units = static_cast<int>(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()),
                  .lanes = static_cast<int>(std::bit_floor(
                      std::clamp(device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>(), 2U, 16U))),
                  .memory = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
                  .offered_allocation = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
                  .local_memory = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(),
                  .largest_group_sides = {static_cast<int>(sides[0]), static_cast<int>(sides[1]),
                                          static_cast<int>(sides[2])},
                  .largest_group = static_cast<int>(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>())};
  info.largest_allocation = std::min(info.offered_allocation, info.is_nvidia ? kLargestOnNvidia : SIZE_MAX);
  if (info.is_nvidia) {
    info.nvidia_capability = static_cast<int>(10 * device.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV>() +
                                              device.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV>());
  }
  if (contains_ignoring_case(extensions, "cl_khr_device_uuid")) {
    const auto uuid = device.getInfo<CL_DEVICE_UUID_KHR>();
    info.uuid.assign(uuid.begin(), uuid.end());
  }
  return info;
}

std::string why_no_device(const std::vector<cl::Platform>& platforms,
                          const std::vector<std::string>& unloadable) {
  if (const Library loader = Library::opencl_loader(); !loader.failure().empty())
    return fmt::format("The OpenCL loader does not load ({}). {}", loader.failure(), kRemedies.no_opencl);
  std::vector<std::string> causes;
  causes.reserve(unloadable.size() + platforms.size());
  for (const std::string& cause : unloadable) causes.push_back("A driver's library does not load: " + cause);
  bool has_pocl = false;
  for (const cl::Platform& platform : platforms)
    has_pocl |= platform.getInfo<CL_PLATFORM_NAME>() == kPoclPlatform;
  if (has_pocl) {
    const std::string trouble = pocl_cache_trouble();
    causes.push_back(trouble.empty() ? "PoCL is installed, and POCL_DEBUG=err makes it say why it has none"
                                     : trouble);
  }
  return causes.empty() ? kRemedies.no_opencl : join(causes, ". ");
}

}  // namespace

bool DeviceInfo::has_extension(std::string_view extension) const {
  return std::ranges::count(split(handle.getInfo<CL_DEVICE_EXTENSIONS>(), ' '), extension) > 0;
}

std::vector<cl::Platform> list_platforms() {
  std::vector<cl::Platform> platforms;
  if (!Library::opencl_loader().failure().empty()) return platforms;
  cl_uint count = 0;
  if (clGetPlatformIDs(0, nullptr, &count) == CL_SUCCESS && count > 0) cl::Platform::get(&platforms);
  return platforms;
}

bool is_behind(const DeviceInfo& device, const Renderer& renderer) {
  // A software renderer is also a CPU device of Rusticl's, which must not win over a real GPU.
  // Nor must Microsoft's layer over Direct3D, which has the card's retail name where AMD's driver has none.
  if (!device.is_gpu || device.platform == "OpenCLOn12") return false;
  if (!device.uuid.empty() && !renderer.uuid.empty()) return device.uuid == renderer.uuid;
  return contains_ignoring_case(renderer.name, device.name);
}

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> devices;
  const std::vector<cl::Platform> platforms = list_platforms();
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> handles;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &handles);
    for (const cl::Device& handle : handles) {
      devices.push_back(inspect(platform, handle, static_cast<int>(devices.size())));
    }
  }
  const std::vector<std::string> unloadable = unloadable_drivers(!platforms.empty());
  if (devices.empty()) {
    throw Unsupported("no OpenCL driver offers a device. {}; `clscope doctor` looks further",
                      why_no_device(platforms, unloadable));
  }
  // Otherwise a GPU's work would silently go to the CPU.
  for (const std::string& cause : unloadable)
    fmt::print(stderr, "clscope: note: an OpenCL driver's library does not load: {}\n", cause);
  return devices;
}

std::vector<DeviceInfo> usable_among(const std::vector<DeviceInfo>& devices) {
  std::vector<DeviceInfo> usable;
  std::ranges::copy_if(devices, std::back_inserter(usable), &std::string::empty, &DeviceInfo::why_unusable);
  if (!usable.empty()) return usable;
  const DeviceInfo& first = devices.at(0);
  throw Unsupported("{} ({}) cannot be used: {}. {}", first.name, first.platform, first.why_unusable,
                    kRemedies.old_opencl);
}

DeviceInfo choose_device(const std::vector<DeviceInfo>& devices, std::string_view choice,
                         const Renderer& renderer) {
  if (choice.empty()) {
    return std::ranges::max(usable_among(devices), {}, [&](const DeviceInfo& device) {
      return std::tuple(is_behind(device, renderer), device.is_gpu, !device.shares_memory,
                        device.compute_units);
    });
  }
  const auto index = parse_number<int>(choice);
  const bool is_index = index && *index < 100;  // "4090" is part of a name.
  std::vector<DeviceInfo> matches;
  std::ranges::copy_if(devices, std::back_inserter(matches), [&](const DeviceInfo& device) {
    if (is_index) return device.index == *index;
    const char* type = device.is_gpu ? "gpu" : "cpu";
    return contains_ignoring_case(join({device.name, device.platform, device.version, type}), choice);
  });
  if (!matches.empty()) return usable_among(matches).front();
  throw UsageError("no OpenCL device matches '{}'; there is {}", choice,
                   list_names(devices, [](const DeviceInfo& device) {
                     return fmt::format("{}: {}", device.index, device.name);
                   }));
}

std::string describe(const cl::Error& error) {
  static const std::map<cl_int, std::string_view> names{
      {CL_DEVICE_NOT_AVAILABLE, "CL_DEVICE_NOT_AVAILABLE"},
      {CL_MEM_OBJECT_ALLOCATION_FAILURE, "CL_MEM_OBJECT_ALLOCATION_FAILURE"},
      {CL_OUT_OF_RESOURCES, "CL_OUT_OF_RESOURCES"},
      {CL_OUT_OF_HOST_MEMORY, "CL_OUT_OF_HOST_MEMORY"},
      {CL_PROFILING_INFO_NOT_AVAILABLE, "CL_PROFILING_INFO_NOT_AVAILABLE"},
      {CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST"},
      {CL_INVALID_VALUE, "CL_INVALID_VALUE"},
      {CL_INVALID_CONTEXT, "CL_INVALID_CONTEXT"},
      {CL_INVALID_COMMAND_QUEUE, "CL_INVALID_COMMAND_QUEUE"},
      {CL_INVALID_KERNEL_NAME, "CL_INVALID_KERNEL_NAME"},
      {CL_INVALID_KERNEL_ARGS, "CL_INVALID_KERNEL_ARGS"},
      {CL_INVALID_WORK_GROUP_SIZE, "CL_INVALID_WORK_GROUP_SIZE"},
      {CL_INVALID_OPERATION, "CL_INVALID_OPERATION"},
      {CL_INVALID_GL_OBJECT, "CL_INVALID_GL_OBJECT"},
      {CL_INVALID_PROPERTY, "CL_INVALID_PROPERTY"},
      {CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, "CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR"}};
  const auto name = names.find(error.err());
  return fmt::format("{} failed with {} ({})", error.what(), name == names.end() ? "an error" : name->second,
                     error.err());
}

}  // namespace clscope
