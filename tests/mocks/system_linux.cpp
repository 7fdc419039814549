// On Linux the mocks are a library that is preloaded.
// With MOCK_READ_ONLY, no file can be removed, even by root.
#include <EGL/egl.h>
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "tests/mocks/mock.hpp"

const mock::HandleKind mock::kHandleKind{.vulkan_extension = "VK_KHR_external_memory_fd",
                                         .vulkan_export = "vkGetMemoryFdKHR",
                                         .vulkan_request = 1000074002,
                                         .vulkan_type = 1,
                                         .opencl_extension = "cl_khr_external_memory_opaque_fd",
                                         .opencl_type = 0x2060,
                                         .opengl_import = "glImportMemoryFdEXT",
                                         .opengl_type = 0x9586};

void* mock::real(const char* name) { return dlsym(RTLD_NEXT, name); }

bool mock::has_gl_context() { return REAL(eglGetCurrentContext)() != EGL_NO_CONTEXT; }

bool mock::export_handle(const std::string& block, void* handle) {
  *static_cast<int*>(handle) = memfd_create(block.c_str(), MFD_CLOEXEC);
  return true;
}

bool mock::import_handle(std::intptr_t handle) { return close(static_cast<int>(handle)) == 0; }

int mock::open_handles(const std::string& block) {
  int count = 0;
  std::error_code closed;
  for (const auto& link : std::filesystem::directory_iterator("/proc/self/fd"))
    count += read_symlink(link, closed).string().find(block) != std::string::npos ? 1 : 0;
  return count;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

// A search path would not do: some builds of FFmpeg have loaded the real one already.
void* dlopen(const char* file, int flags) noexcept {
  const bool is_vulkan = file != nullptr && std::strcmp(file, "libvulkan.so.1") == 0 && mock::acts("imports");
  // A null name stands for the whole process, where a preloaded library comes first.
  return REAL(dlopen)(is_vulkan ? nullptr : file, flags);
}

mock::Function eglGetProcAddress(const char* name) {
  const mock::Function own = mock::opengl_function(name);
  return own != nullptr ? own : REAL(eglGetProcAddress)(name);
}

int remove(const char* path) noexcept {
  if (std::getenv("MOCK_READ_ONLY") == nullptr) return REAL(remove)(path);
  errno = EROFS;
  return -1;
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
