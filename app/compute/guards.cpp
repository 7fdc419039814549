#include "compute/guards.hpp"

#include <algorithm>
#include <atomic>
#include <set>

namespace clscope {
namespace {

/// An overrun changes the first few guard bytes. The rest keep a wider one from crashing a CPU driver.
constexpr std::size_t kGuardBytes = 64 << 10;
/// A sub-buffer starts at a multiple of what the driver asks for, which is never more than this.
constexpr std::size_t kGuardStep = 4096;
/// The guards repeat two bytes, which make a NaN as a half and as a float, so a kernel that reads them gives
/// a wrong result. The float is a signalling NaN, which even adding to it changes.
constexpr cl_uchar kHighByte = 0x7F;

void fill_guards(const Device& device, const cl::Buffer& whole, std::size_t guard) {
  // The low byte differs between neighbours, so that copying one buffer's guard to another's shows too.
  static std::atomic<unsigned> fills = 0;
  const cl_uchar2 pattern{{static_cast<cl_uchar>(0x81 + fills++ % 63), kHighByte}};
  for (const std::size_t start : {std::size_t{0}, whole.getInfo<CL_MEM_SIZE>() - guard})
    device.queue().enqueueFillBuffer(whole, pattern, start, guard);
}

/// Completes "a kernel changed ... a buffer", or is empty.
std::string where_guards_changed(const Device& device, const cl::Buffer& buffer) {
  const std::size_t guard = buffer.getInfo<CL_MEM_OFFSET>();
  if (guard == 0) return "";
  const std::size_t bytes = buffer.getInfo<CL_MEM_SIZE>();
  const cl::Buffer whole(buffer.getInfo<CL_MEM_ASSOCIATED_MEMOBJECT>()(), true);
  // The guard byte furthest from the buffer is the least likely to be damaged, so it gives the pattern.
  cl_uchar low_byte = 0;
  device.queue().enqueueReadBuffer(whole, CL_TRUE, 0, 1, &low_byte);
  for (const auto& [start, side] : {std::pair(guard + bytes, "past the end"), {0, "before the start"}}) {
    std::vector<cl_uchar> found(guard - start % 2);
    device.queue().enqueueReadBuffer(whole, CL_TRUE, start, found.size(), found.data());
    int changed = 0;
    for (std::size_t place = start; const cl_uchar byte : found)
      changed += byte != (place++ % 2 == 0 ? low_byte : kHighByte) ? 1 : 0;
    if (changed == 0) continue;
    fill_guards(device, whole, guard);
    return fmt::format("{} byte{} {} of", changed, changed == 1 ? "" : "s", side);
  }
  return "";
}

}  // namespace

cl::Buffer allocate_with_guards(const Device& device, std::size_t bytes, cl_mem_flags access) {
  const std::size_t room = (device.info().largest_allocation - bytes) / 2 / kGuardStep * kGuardStep;
  const std::size_t guard = device.info().platform == "Oclgrind" ? 0 : std::min(kGuardBytes, room);
  if (guard == 0) return {device.context(), access, bytes};
  // The second guard starts at an even place, and so with the last byte of a buffer of odd length.
  cl::Buffer whole(device.context(), access, bytes / 2 * 2 + 2 * guard);
  fill_guards(device, whole, guard);
  const cl_buffer_region middle{guard, bytes};
  cl::Buffer buffer = whole.createSubBuffer(access, CL_BUFFER_CREATE_TYPE_REGION, &middle);
  // A sub-buffer keeps its parent's memory, but on Intel's CPU runtime not its handle. So a reference to the
  // parent is held for as long as the sub-buffer lives. Wine takes no callbacks.
  const auto release = [](cl_mem /*gone*/, void* parent) { clReleaseMemObject(static_cast<cl_mem>(parent)); };
  if (clSetMemObjectDestructorCallback(buffer(), release, whole()) == CL_SUCCESS) whole() = nullptr;
  return buffer;
}

void poison(const Device& device, std::span<const Launch> step, std::span<const cl::Buffer> outputs) {
  for (const Launch& launch : step) {
    for (const cl::Buffer& buffer : launch.scratch) device.fill(buffer, kPoison);
  }
  for (const cl::Buffer& buffer : outputs) device.fill(buffer, kPoison);
}

std::string find_stray_write(Device& device, std::span<const Launch> launches) {
  std::set<cl_mem> seen;
  std::string first;
  // A buffer is named after the first kernel that has it, which for all but an input is one that writes it.
  for (const Launch& launch : launches) {
    for (std::size_t place = 0; place < launch.arguments.size(); ++place) {
      const auto* buffer = std::get_if<cl::Buffer>(&launch.arguments[place]);
      if (buffer == nullptr || !seen.insert((*buffer)()).second) continue;
      const auto name = [&] {
        return fmt::format("the buffer of {} bytes that is argument {} of kernel {}",
                           buffer->getInfo<CL_MEM_SIZE>(), place + 1,
                           launch.kernel.handle.getInfo<CL_KERNEL_FUNCTION_NAME>());
      };
      std::string problem;
      const std::shared_ptr<const Input> input = device.input_in(*buffer);
      if (const std::string where = where_guards_changed(device, *buffer); !where.empty()) {
        problem = fmt::format("a kernel changed {} {}", where, name());
      } else if (input && checksums_of(device, {buffer, 1}).front() != input->checksum.get()) {
        device.forget(input);
        problem = checksum_of(device.download(*buffer, input->host->layout())) == input->checksum.get()
                      ? kWrongChecksum
                      : fmt::format("a kernel changed an input, {}", name());
      }
      if (first.empty()) first = problem;
    }
  }
  return first;
}

}  // namespace clscope
