#include "platform/library.hpp"

#include "platform/win32.hpp"

#include <psapi.h>

#include <algorithm>

#include "platform/environment.hpp"

namespace clscope {

const char* const kVulkanLibrary = "vulkan-1.dll";
const char* const kNvmlLibrary = "nvml.dll";
const char* const kCudaLibrary = "nvcuda.dll";

/// Graphics drivers install it. The program loads it at the first OpenCL call, so that it starts without.
Library Library::opencl_loader() { return Library("OpenCL.dll"); }

Library::Library(const std::string& file) : handle_(LoadLibraryW(widen(file).c_str())) {
  if (handle_ == nullptr && file == kNvmlLibrary) {
    // NVIDIA's older drivers keep it off the search path.
    handle_ = LoadLibraryW(
        widen(environment_variable("ProgramW6432") + R"(\NVIDIA Corporation\NVSMI\)" + file).c_str());
  }
  if (handle_ != nullptr) return;
  const std::error_code error = last_windows_error();
  failure_ = file + ": " + error.message();
}

void* Library::address_of(const char* name) const {
  return handle_ != nullptr ? reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), name))
                            : nullptr;
}

bool is_library_loaded(const std::string& file) { return GetModuleHandleW(widen(file).c_str()) != nullptr; }

std::vector<std::string> loaded_library_paths() {
  std::vector<HMODULE> modules(4096);
  DWORD bytes = 0;
  EnumProcessModules(GetCurrentProcess(), modules.data(),
                     static_cast<DWORD>(modules.size() * sizeof(HMODULE)), &bytes);
  modules.resize(std::min(modules.size(), bytes / sizeof(HMODULE)));
  std::erase(modules, GetModuleHandleW(nullptr));
  std::vector<std::string> paths;
  for (const HMODULE module : modules) {
    std::string path = narrow(path_of_module(module));
    std::ranges::replace(path, '\\', '/');
    if (!path.empty()) paths.push_back(std::move(path));
  }
  return paths;
}

/// Each build of a driver has a folder of its own, which the registry names, so no new file can hide one.
std::vector<std::string> library_search_places() { return {}; }

}  // namespace clscope
