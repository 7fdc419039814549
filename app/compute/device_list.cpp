#include "compute/device_list.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <tuple>

#include "core/error.hpp"
#include "core/text.hpp"

namespace clscope {
namespace {

/// Buffers of 2 GiB and more can leave the card unable to draw for any process: see docs/interop.md.
constexpr std::size_t kLargestOnNvidia = std::size_t{2000} << 20;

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
  if (cl_device_pci_bus_info_khr bus;
      contains_ignoring_case(extensions, "cl_khr_pci_bus_info") &&
      clGetDeviceInfo(device(), CL_DEVICE_PCI_BUS_INFO_KHR, sizeof(bus), &bus, nullptr) == CL_SUCCESS) {
    info.pci_address = fmt::format("{:04x}:{:02x}:{:02x}.{:x}", bus.pci_domain, bus.pci_bus, bus.pci_device,
                                   bus.pci_function);
  }
  return info;
}

}  // namespace

std::vector<cl::Platform> list_platforms() {
  std::vector<cl::Platform> platforms;
  cl_uint count = 0;
  if (clGetPlatformIDs(0, nullptr, &count) == CL_SUCCESS && count > 0) cl::Platform::get(&platforms);
  return platforms;
}

bool is_behind(const DeviceInfo& device, const Renderer& renderer) {
  // A software renderer has a CPU twin under Rusticl, which must not win over a real GPU.
  if (!device.is_gpu) return false;
  if (!device.uuid.empty() && !renderer.uuid.empty()) return device.uuid == renderer.uuid;
  return contains_ignoring_case(renderer.name, device.name);
}

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> devices;
  for (const cl::Platform& platform : list_platforms()) {
    std::vector<cl::Device> handles;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &handles);
    for (const cl::Device& handle : handles) {
      devices.push_back(inspect(platform, handle, static_cast<int>(devices.size())));
    }
  }
  if (devices.empty()) {
    throw Unsupported(
        "no OpenCL driver offers a device. Install your GPU vendor's OpenCL driver, or pocl-opencl-icd to "
        "run on the CPU; `clscope doctor` looks further");
  }
  return devices;
}

DeviceInfo choose_device(const std::vector<DeviceInfo>& devices, std::string_view choice,
                         const Renderer& renderer) {
  if (choice.empty()) {
    return std::ranges::max(devices, {}, [&](const DeviceInfo& device) {
      return std::tuple(is_behind(device, renderer), device.is_gpu, !device.shares_memory,
                        device.compute_units);
    });
  }
  const auto index = parse_number<int>(choice);
  const bool is_index = index && *index < 100;  // "4090" is part of a name.
  const auto found = std::ranges::find_if(devices, [&](const DeviceInfo& device) {
    if (is_index) return device.index == *index;
    const char* type = device.is_gpu ? "gpu" : "cpu";
    return contains_ignoring_case(join({device.name, device.platform, device.version, type}), choice);
  });
  if (found != devices.end()) return *found;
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
