#pragma once

#include <CL/opencl.hpp>
#include <atomic>
#include <future>
#include <map>
#include <mutex>
#include <string>

#include "compute/device_list.hpp"
#include "compute/kernel_cache.hpp"

namespace clscope {

/// The programs of one device, each built once, or taken from the disk. Any thread may call it, and waits
/// only for the program that it asks for.
class Programs {
 public:
  Programs(const DeviceInfo& device, cl::Context context);

  /// Throws cl::BuildError.
  cl::Program get(const std::string& source, const std::string& options);
  /// From now on the disk is neither read nor written.
  void compile_afresh() { uses_disk_ = false; }

 private:
  [[nodiscard]] cl::Program build(const std::string& source, const std::string& options) const;

  cl::Device device_;
  std::string device_identity_;
  cl::Context context_;
  KernelCache disk_;
  std::atomic<bool> uses_disk_;
  std::mutex mutex_;
  std::map<std::pair<std::string, std::string>, std::shared_future<cl::Program>> built_;
};

}  // namespace clscope
