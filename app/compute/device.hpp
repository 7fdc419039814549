#pragma once

#include <CL/opencl.hpp>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "compute/checksum.hpp"
#include "compute/device_list.hpp"
#include "compute/kernel.hpp"
#include "compute/programs.hpp"
#include "core/array.hpp"
#include "core/sources.hpp"
#include "platform/error.hpp"

namespace clscope {

/// Repeated, this byte is a NaN in every float format.
constexpr cl_uchar kPoison = 0xFF;

/// Data that kernels only read, held on the host for references and on the device for kernels.
struct Input {
  std::shared_ptr<const Array> host;
  cl::Buffer buffer;
  std::shared_future<Checksum> checksum;  ///< Of what was uploaded to the buffer.
};

/// An input with no buffer, for what only the view or a shader reads.
inline std::shared_ptr<const Input> host_input(Array array) {
  return std::make_shared<const Input>(Input{std::make_shared<const Array>(std::move(array))});
}

/// A kernel's source did not compile. The message holds the compiler's log.
class BuildFailure : public DeviceError {
 public:
  BuildFailure(std::string_view file, std::string_view log, bool of_users_source)
      : DeviceError("{} did not build:\n{}", file, log), is_users(of_users_source) {}
  bool is_users;  ///< Whether the source differs from the built-in one.
};

/// An open OpenCL device: its context, its one in-order queue, and the programs built for it.
/// Any thread may call it.
class Device {
 public:
  /// `properties` are added to the context's, as pairs with no terminator.
  explicit Device(DeviceInfo info, Sources sources = {}, std::vector<cl_context_properties> properties = {});

  [[nodiscard]] const DeviceInfo& info() const { return info_; }
  [[nodiscard]] const Sources& sources() const { return sources_; }
  [[nodiscard]] const cl::Context& context() const { return context_; }
  [[nodiscard]] const cl::CommandQueue& queue() const { return queue_; }

  /// The kernel `name` of a file such as "cl/nlm/tuned.cl". Besides `defines`, NVIDIA_CAPABILITY is defined
  /// as DeviceInfo::nvidia_capability, NVIDIA's compiler keeps to MOST_REGISTERS, and RELAXED_MATHS=1 turns
  /// on -cl-fast-relaxed-math. The source is read anew, and compiled if it is new. Throws BuildFailure.
  Kernel kernel(std::string_view file, const char* name, const Defines& defines = {});
  /// The same from other sources than the device's own.
  Kernel kernel(const Sources& sources, std::string_view file, const char* name, const Defines& defines = {});
  /// Turns the kernel cache on disk off.
  void compile_afresh() { programs_.compile_afresh(); }

  /// Throws BeyondDevice unless the device can hold buffers of all these sizes at once.
  void require_room(const std::vector<std::size_t>& sizes) const;
  /// A buffer with guard bytes on both sides, which find_stray_write checks.
  [[nodiscard]] cl::Buffer allocate(std::size_t bytes) const;
  [[nodiscard]] Array download(const cl::Buffer& buffer, const Layout& layout) const;
  void fill(const cl::Buffer& buffer, cl_uchar byte) const;

  /// The input called `key`. `make` runs only if nothing else holds that input, so a workload that replaces
  /// another gets its data at once.
  std::shared_ptr<const Input> input(const std::string& key, const std::function<Array()>& make);
  /// The same for an array that exists already.
  std::shared_ptr<const Input> input(const std::shared_ptr<const Array>& array);
  /// The input that has this buffer, or null.
  std::shared_ptr<const Input> input_in(const cl::Buffer& buffer);
  /// Makes the next workload that asks for this input get a new one.
  void forget(const std::shared_ptr<const Input>& input);

 private:
  std::shared_ptr<const Input> find_or_upload(const std::string& key,
                                              const std::function<std::shared_ptr<const Array>()>& make);

  DeviceInfo info_;
  Sources sources_;
  cl::Context context_;
  cl::CommandQueue queue_;
  Programs programs_;
  std::mutex inputs_mutex_;
  std::map<std::string, std::weak_ptr<const Input>> inputs_;
};

}  // namespace clscope
