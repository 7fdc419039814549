#pragma once

#include <algorithm>
#include <cstring>
#include <memory>

#include "compute/device.hpp"

// What the filters move pictures to a device and back with.
namespace clscope {

inline Extent within(Extent size, Extent limit) {
  return {std::min(size.x, limit.x), std::min(size.y, limit.y)};
}

/// Copies `size` pixels between RGBA pictures of the same depth.
inline void copy_pixels(const std::byte* from, const Layout& from_layout, Index from_corner, std::byte* to,
                        const Layout& to_layout, Index to_corner, Extent size) {
  const std::size_t each = bytes_of(from_layout.scalar);
  for (int y = 0; y < size.y; ++y) {
    std::memcpy(to + to_layout.offset({to_corner.x, to_corner.y + y}) * each,
                from + from_layout.offset({from_corner.x, from_corner.y + y}) * each, 4 * each * size.x);
  }
}

/// Host memory that a discrete GPU can reach at full speed.
inline std::shared_ptr<std::byte> pinned_memory(const Device& device, const cl::CommandQueue& queue,
                                                std::size_t bytes) {
  const cl::Buffer buffer(device.context(), CL_MEM_ALLOC_HOST_PTR, bytes);
  void* mapped = queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes);
  const auto unmap = [queue, buffer](std::byte* memory) {
    clEnqueueUnmapMemObject(queue(), buffer(), memory, 0, nullptr, nullptr);
    clFinish(queue());
  };
  return {static_cast<std::byte*>(mapped), unmap};
}

}  // namespace clscope
