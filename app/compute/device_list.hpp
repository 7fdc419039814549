#pragma once

#include <CL/opencl.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/extent.hpp"

namespace clscope {

constexpr std::string_view kPoclPlatform = "Portable Computing Language";

struct DeviceInfo {
  cl::Device handle;
  int index = 0;  ///< What --device takes.
  std::string name;
  std::string vendor;
  std::string platform;
  std::string driver;
  std::string version;
  std::string uuid;          ///< 16 bytes, or empty if the driver has none.
  std::string pci_address;   ///< "0000:03:00.0"; "03:00.0" if the driver gives no domain; or empty.
  std::string why_unusable;  ///< Empty unless the driver is too old for clscope's kernels.
  bool is_gpu = false;
  bool is_cpu = false;
  bool is_nvidia = false;      ///< NVIDIA's own driver, which accepts inline PTX.
  int nvidia_capability = 0;   ///< 90 for compute capability 9.0; 0 on other drivers.
  bool shares_memory = false;  ///< Its buffers live in host memory.
  int compute_units = 0;
  int lanes = 0;  ///< The floats in a vector register, from 2 to 16.
  std::size_t memory = 0;
  std::size_t offered_allocation = 0;  ///< The largest buffer, according to the driver.
  std::size_t largest_allocation = 0;  ///< The largest that is safe to use.
  std::size_t local_memory = 0;
  Extent largest_group_sides;
  int largest_group = 0;

  [[nodiscard]] bool has_extension(std::string_view extension) const;
  /// Oclgrind claims to be a GPU.
  [[nodiscard]] bool is_cpu_or_simulator() const { return is_cpu || platform == "Oclgrind"; }
  [[nodiscard]] bool is_pocl() const { return platform == kPoclPlatform; }
  /// Whether it is one of NVIDIA's data-centre GPUs. With float sums, the matrix units of an A100 or an H100
  /// run at 16 times the float rate, and a GeForce's at only twice.
  [[nodiscard]] bool has_fast_matrix_units() const {
    return nvidia_capability == 80 || nvidia_capability == 90 || nvidia_capability / 10 == 10;
  }
};

std::vector<cl::Platform> list_platforms();

/// Every device of every platform. Throws Unsupported, naming the cause, if there are none. If there are
/// some, a driver that does not load is noted on standard error.
std::vector<DeviceInfo> list_devices();

/// Those that can run clscope's kernels. Throws Unsupported, saying why, if none can.
std::vector<DeviceInfo> usable_among(const std::vector<DeviceInfo>& devices);

/// What OpenGL says about the device that it draws with.
struct Renderer {
  std::string name;
  std::string uuid;
};

/// Whether the device is the GPU that draws, as far as their UUIDs or names tell.
bool is_behind(const DeviceInfo& device, const Renderer& renderer);

/// The device that `choice` names by index or by part of its name or platform. With no choice it is the
/// device behind `renderer`, else the best GPU, else a CPU. It is never an unusable one. Throws UsageError if
/// nothing matches, and Unsupported if only those do.
DeviceInfo choose_device(const std::vector<DeviceInfo>& devices, std::string_view choice,
                         const Renderer& renderer);

/// An OpenCL failure in words: "clCreateBuffer failed with CL_OUT_OF_RESOURCES (-5)".
std::string describe(const cl::Error& error);

struct MemoryFacts {
  std::optional<double> nominal_gb_per_s;
  std::size_t cache_bytes = 0;  ///< Of the last level; 0 if unknown.
};

/// On NVIDIA's driver the first call starts CUDA, which takes a moment. Any thread may call it.
MemoryFacts memory_facts(const DeviceInfo& device);

}  // namespace clscope
