#include "compute/device.hpp"

#include <fmt/format.h>

#include <numeric>

#include "compute/guards.hpp"
#include "core/text.hpp"
#include "platform/error.hpp"
#include "platform/pocl_cache.hpp"

namespace clscope {
namespace {

/// A CPU's kernels read a larger input from the host's own array, which has no guard bytes.
constexpr std::size_t kLargestCopiedInput = 1 << 20;

cl::Context create_context(const cl::Device& device, std::vector<cl_context_properties> properties) {
  const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
  properties.insert(properties.end(),
                    {CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform()), 0});
  return {device, properties.data()};
}

std::size_t mebibytes(std::size_t bytes) { return (bytes + (1 << 20) - 1) >> 20; }

}  // namespace

Device::Device(DeviceInfo info, Sources sources, std::vector<cl_context_properties> properties)
    : info_(std::move(info)),
      sources_(std::move(sources)),
      context_(create_context(info_.handle, std::move(properties))),
      queue_(context_, info_.handle, CL_QUEUE_PROFILING_ENABLE),
      programs_(info_, context_) {}

Kernel Device::kernel(std::string_view file, const char* name, const Defines& defines) {
  return kernel(sources_, file, name, defines);
}

Kernel Device::kernel(const Sources& sources, std::string_view file, const char* name,
                      const Defines& defines) {
  // Without -w, PoCL prints a count of warnings wherever a vector is wider than the processor's. A sketch
  // chooses its own warnings, and may write 0.5 for 0.5f, as a shader would.
  std::string options =
      fmt::format("-cl-std=CL1.2 {} -DNVIDIA_CAPABILITY={}{}",
                  defines.contains("CLSCOPE_SKETCH") ? "-cl-single-precision-constant" : "-w",
                  info_.nvidia_capability, as_options(defines));
  if (const auto most = defines.find("MOST_REGISTERS"); info_.is_nvidia && most != defines.end()) {
    options += fmt::format(" -cl-nv-maxrregcount={}", most->second);
  }
  if (const auto relaxed = defines.find("RELAXED_MATHS"); relaxed != defines.end() && relaxed->second != 0)
    options += " -cl-fast-relaxed-math";

  const std::string source = sources.load(file);
  try {
    const cl::Kernel kernel(programs_.get(source, options), name);
    return {kernel, fmt::format("{} {}", file, options),
            static_cast<int>(kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(info_.handle))};
  } catch (const cl::BuildError& error) {
    if (const std::string trouble = info_.is_pocl() ? pocl_cache_trouble() : ""; !trouble.empty())
      throw DeviceError("{}", trouble);
    // Some versions of opencl.hpp put an empty entry first.
    const cl::BuildLogType logs = error.getBuildLog();
    const std::string_view log = logs.empty() ? std::string_view() : trim(logs.back().second);
    throw BuildFailure(file, log.empty() ? describe(error) : sources.with_file_names(file, log),
                       source != Sources().load(file));
  } catch (const cl::Error& error) {
    if (error.err() != CL_INVALID_KERNEL_NAME) throw;
    throw BuildFailure(file, fmt::format("it has no kernel called {}", name), source != Sources().load(file));
  }
}

void Device::require_room(const std::vector<std::size_t>& sizes) const {
  for (const std::size_t bytes : sizes) {
    if (bytes > info_.largest_allocation) {
      const bool is_our_limit = info_.largest_allocation < info_.offered_allocation;
      throw BeyondDevice("this size needs a buffer of {} MiB, but {} allows at most {} MiB", mebibytes(bytes),
                         is_our_limit ? "on NVIDIA's driver clscope" : info_.name,
                         mebibytes(info_.largest_allocation));
    }
  }
  if (const std::size_t total = std::reduce(sizes.begin(), sizes.end()); total > info_.memory) {
    throw BeyondDevice("this size needs {} MiB, but {} has {} MiB", mebibytes(total), info_.name,
                       mebibytes(info_.memory));
  }
}

cl::Buffer Device::allocate(std::size_t bytes) const {
  require_room({bytes});
  return allocate_with_guards(*this, bytes, CL_MEM_READ_WRITE);
}

Array Device::download(const cl::Buffer& buffer, const Layout& layout) const {
  Array array = Array::resident(layout);
  queue_.enqueueReadBuffer(buffer, CL_TRUE, 0, layout.bytes(), array.as().data());
  return array;
}

void Device::fill(const cl::Buffer& buffer, cl_uchar byte) const {
  queue_.enqueueFillBuffer(buffer, byte, 0, buffer.getInfo<CL_MEM_SIZE>());
}

std::shared_ptr<const Input> Device::input(const std::string& key, const std::function<Array()>& make) {
  return find_or_upload(key, [&] { return std::make_shared<const Array>(make()); });
}

std::shared_ptr<const Input> Device::input(const std::shared_ptr<const Array>& array) {
  // The input keeps the array alive, so no other array can take its address meanwhile.
  return find_or_upload(fmt::format("{}", fmt::ptr(array.get())), [&] { return array; });
}

std::shared_ptr<const Input> Device::input_in(const cl::Buffer& buffer) {
  const std::scoped_lock lock(inputs_mutex_);
  for (const auto& entry : inputs_) {
    if (auto input = entry.second.lock(); input && input->buffer() == buffer()) return input;
  }
  return nullptr;
}

void Device::forget(const std::shared_ptr<const Input>& input) {
  const std::scoped_lock lock(inputs_mutex_);
  std::erase_if(inputs_, [&](const auto& entry) { return entry.second.lock() == input; });
}

std::shared_ptr<const Input> Device::find_or_upload(
    const std::string& key, const std::function<std::shared_ptr<const Array>()>& make) {
  const std::scoped_lock lock(inputs_mutex_);
  std::erase_if(inputs_, [](const auto& entry) { return entry.second.expired(); });
  if (auto held = inputs_[key].lock()) return held;

  const std::shared_ptr<const Array> host = make();
  const auto bytes = host->as();
  require_room({bytes.size()});
  const bool is_lent = info_.is_cpu && bytes.size() > kLargestCopiedInput;
  const cl::Buffer buffer = is_lent ? cl::Buffer(context_, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR,
                                                 bytes.size(), const_cast<std::byte*>(bytes.data()))
                                    : allocate_with_guards(*this, bytes.size(), CL_MEM_READ_ONLY);
  // With CL_MEM_COPY_HOST_PTR, NVIDIA's driver would first make a copy of its own on the host.
  if (!is_lent) queue_.enqueueWriteBuffer(buffer, CL_TRUE, 0, bytes.size(), bytes.data());
  auto input = std::make_shared<const Input>(
      Input{host, buffer, std::async(std::launch::deferred, [host] { return checksum_of(*host); })});
  // A kernel could change the host's own bytes, so their sum cannot wait until it is needed.
  if (is_lent) input->checksum.get();
  inputs_[key] = input;
  return input;
}

}  // namespace clscope
