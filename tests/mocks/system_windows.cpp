// Windows cannot preload a library, so there the mocks are linked into a second clscope.exe, where they come
// before the imports of OpenCL.dll. That program also stands for vulkan-1.dll and nvml.dll.
//   no-loader  there is no OpenCL.dll
//   no-opengl  no OpenGL window opens
//   crash      there is an access violation in glu32.dll, which stands for a driver, when a context is made
// Each OpenCL context that is tied to the current WGL context adds a line to the file "contexts".
#include <windows.h>

#include <CL/cl_gl.h>
#include <glad/gl.h>

#include <fstream>
#include <map>
#include <set>

#include "tests/mocks/mock.hpp"

using mock::acts;

const mock::HandleKind mock::kHandleKind{.vulkan_extension = "VK_KHR_external_memory_win32",
                                         .vulkan_export = "vkGetMemoryWin32HandleKHR",
                                         .vulkan_request = 1000073003,
                                         .vulkan_type = 2,
                                         .opencl_extension = "cl_khr_external_memory_win32",
                                         .opencl_type = 0x2061,
                                         .opengl_import = "glImportMemoryWin32HandleEXT",
                                         .opengl_type = 0x9587};

void* mock::real(const char* name) {
  static const HMODULE loader = LoadLibraryA("OpenCL.dll");
  return reinterpret_cast<void*>(GetProcAddress(loader, name));
}

bool mock::has_gl_context() { return wglGetCurrentContext() != nullptr; }

/// An event stands for the memory, and keeps its name while a handle is open.
bool mock::export_handle(const std::string& block, void* handle) {
  static std::set<std::string> exported;
  if (!exported.insert(block).second) return false;
  *static_cast<HANDLE*>(handle) = CreateEventA(nullptr, TRUE, FALSE, block.c_str());
  return true;
}

bool mock::import_handle(std::intptr_t handle) { return SetEvent(reinterpret_cast<HANDLE>(handle)) != 0; }

int mock::open_handles(const std::string& block) {
  const HANDLE event = OpenEventA(SYNCHRONIZE, FALSE, block.c_str());
  return event != nullptr && CloseHandle(event) != 0 ? 1 : 0;
}

namespace {

constexpr GLenum kNoNormals = 100002;

HMODULE WINAPI load_library(const wchar_t* file) {
  const std::wstring_view name = file;
  if (name == L"OpenCL.dll" && acts("no-loader")) return LoadLibraryExW(L"absent.dll", nullptr, 0);
  const bool is_mock =
      name == L"nvml.dll" || (acts("imports") && (name == L"vulkan-1.dll" || name == L"OpenCL.dll"));
  return is_mock ? GetModuleHandleW(nullptr) : LoadLibraryExW(file, nullptr, 0);
}

template <class Pointer>
void replace(Pointer& function, const char* name) {
  function = reinterpret_cast<Pointer>(mock::opengl_function(name));
}

}  // namespace

extern "C" {

void gluQuadricNormals(void* quadric, GLenum normals);

decltype(&load_library) __wrap___imp_LoadLibraryW = load_library;

void* __real_glfwCreateWindow(int width, int height, const char* title, void* monitor, void* share);
void* __wrap_glfwCreateWindow(int width, int height, const char* title, void* monitor, void* share) {
  return acts("no-opengl") ? nullptr : __real_glfwCreateWindow(width, height, title, monitor, share);
}

int __real_gladLoadGL(GLADloadfunc find);
int __wrap_gladLoadGL(GLADloadfunc find) {
  const int version = __real_gladLoadGL(find);
  if (!acts("imports")) return version;
  GLAD_GL_EXT_memory_object = GLAD_GL_EXT_memory_object_win32 = 1;
  glCreateMemoryObjectsEXT = [](GLsizei /*count*/, GLuint* name) { *name = 1; };
  glDeleteMemoryObjectsEXT = [](GLsizei /*count*/, const GLuint* /*name*/) {};
  replace(glGetUnsignedBytei_vEXT, "glGetUnsignedBytei_vEXT");
  replace(glMemoryObjectParameterivEXT, "glMemoryObjectParameterivEXT");
  replace(glImportMemoryWin32HandleEXT, "glImportMemoryWin32HandleEXT");
  replace(glBufferStorageMemEXT, "glBufferStorageMemEXT");
  return version;
}

cl_context clCreateContext(const cl_context_properties* properties, cl_uint count,
                           const cl_device_id* devices,
                           void(CL_CALLBACK* notify)(const char*, const void*, size_t, void*), void* data,
                           cl_int* error) {
  if (acts("crash")) gluQuadricNormals(reinterpret_cast<void*>(8), kNoNormals);
  std::map<cl_context_properties, cl_context_properties> given;
  for (; properties != nullptr && *properties != 0; properties += 2) given[properties[0]] = properties[1];
  if (given.contains(CL_GL_CONTEXT_KHR)) {
    const bool is_valid = given.size() == 3 && given[CL_CONTEXT_PLATFORM] != 0 && mock::has_gl_context() &&
                          reinterpret_cast<HGLRC>(given[CL_GL_CONTEXT_KHR]) == wglGetCurrentContext() &&
                          reinterpret_cast<HDC>(given[CL_WGL_HDC_KHR]) == wglGetCurrentDC();
    if (!is_valid) return *error = CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, nullptr;
    std::ofstream("contexts", std::ios::app) << "WGL\n";
  }
  return REAL(clCreateContext)(nullptr, count, devices, notify, data, error);
}
}
