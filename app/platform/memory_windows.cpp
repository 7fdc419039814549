#include "platform/memory.hpp"

#include "platform/win32.hpp"

#include <psapi.h>

#include <algorithm>

namespace clscope {

void Unmap::operator()(void* memory) const { VirtualFree(memory, 0, MEM_RELEASE); }

Pages allocate_pages(std::size_t bytes) {
  void* memory = VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
  if (memory == nullptr) throw std::bad_alloc();
  return {memory, Unmap{bytes}};
}

std::size_t available_host_memory() {
  MEMORYSTATUSEX status{.dwLength = sizeof status};
  GlobalMemoryStatusEx(&status);
  // Windows promises no more than it could keep, even if that memory is never written.
  return std::min(status.ullAvailPhys, status.ullAvailPageFile);
}

std::size_t peak_memory() {
  PROCESS_MEMORY_COUNTERS counters{};
  GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
  return counters.PeakWorkingSetSize;
}

void restart_peak_memory() {}

}  // namespace clscope
