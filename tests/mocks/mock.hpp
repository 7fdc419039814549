#pragma once

#include <CL/cl.h>

#include <cstdint>
#include <string>
#include <vector>

/// The function that a mock stands in front of.
#define REAL(name) reinterpret_cast<decltype(&(name))>(mock::real(#name))

namespace mock {

/// Whether MOCK_DRIVER, a list with commas, has this part.
bool acts(const std::string& part);

/// Copies all of an OpenCL buffer into an OpenGL one, which is how the mocks share.
void copy_to_opengl(cl_command_queue queue, cl_mem from, unsigned to);

using Function = void (*)();
/// The mock's own version of an OpenGL function, or null.
Function opengl_function(const std::string& name);

// Each system has its own version of the rest.

void* real(const char* name);
bool has_gl_context();

/// The names and numbers that the specifications give this system's handles of external memory.
struct HandleKind {
  const char* vulkan_extension;
  const char* vulkan_export;
  int vulkan_request;
  int vulkan_type;
  const char* opencl_extension;
  cl_ulong opencl_type;
  const char* opengl_import;
  unsigned opengl_type;
};
extern const HandleKind kHandleKind;

/// Writes a descriptor or handle for the block of this name. Returns false if Vulkan forbids another.
bool export_handle(const std::string& block, void* handle);
/// Does with it what a driver does that imports it. Returns false if it is not open.
bool import_handle(std::intptr_t handle);
/// How many of the block's are still open.
int open_handles(const std::string& block);

}  // namespace mock
