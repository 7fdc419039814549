#pragma once

#include <cstddef>
#include <memory>

namespace clscope {

/// Unmaps memory of this size.
struct Unmap {
  std::size_t bytes;
  void operator()(void* memory) const;
};
using Pages = std::unique_ptr<void, Unmap>;

/// Zeroed memory that takes up room only where it is written. Throws std::bad_alloc.
Pages allocate_pages(std::size_t bytes);

/// What could be taken without swapping, in bytes.
std::size_t available_host_memory();

/// The most that this process has held since it started, or since restart_peak_memory(), in bytes.
/// Windows cannot restart the count.
std::size_t peak_memory();
void restart_peak_memory();

}  // namespace clscope
