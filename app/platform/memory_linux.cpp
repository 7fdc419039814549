#include "platform/memory.hpp"

#include <sys/mman.h>

#include <fstream>
#include <string>
#include <string_view>

namespace clscope {
namespace {

std::size_t bytes_listed(const char* file, std::string_view label) {
  std::ifstream table(file);
  std::size_t kibibytes = 0;
  for (std::string word; kibibytes == 0 && table >> word;) {
    if (word == label) table >> kibibytes;
  }
  return kibibytes << 10;
}

}  // namespace

void Unmap::operator()(void* memory) const { munmap(memory, bytes); }

Pages allocate_pages(std::size_t bytes) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  // With small pages, faulting a volume in takes longer than filling it.
  madvise(memory, bytes, MADV_HUGEPAGE);
  return {memory, Unmap{bytes}};
}

std::size_t available_host_memory() { return bytes_listed("/proc/meminfo", "MemAvailable:"); }

std::size_t peak_memory() { return bytes_listed("/proc/self/status", "VmHWM:"); }

void restart_peak_memory() { std::ofstream("/proc/self/clear_refs") << '5'; }

}  // namespace clscope
