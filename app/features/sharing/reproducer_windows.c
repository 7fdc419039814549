// Windows' part of reproducer.c.

#include <CL/cl_gl.h>
#define WIN32_LEAN_AND_MEAN
#define CONTEXT WINDOWS_CONTEXT  // The harness uses that name.
#include <windows.h>
#undef CONTEXT

#define FROM(library, name) ((__typeof__(&name))function_of(t, library, #name))

static void* function_of(Test* t, const char* library, const char* name) {
  HMODULE handle = LoadLibraryA(library);
  void* function = handle ? (void*)GetProcAddress(handle, name) : NULL;
  if (!function) test_skip(t, name);
  return function;
}

// opengl32.dll has the functions of OpenGL 1.1, and the driver the later ones.
static void* gl_function(Test* t, const char* name) {
  void* function = (void*)FROM("opengl32.dll", wglGetProcAddress)(name);
  // Some drivers fail with 1, 2, 3 or -1.
  return (uintptr_t)function + 1 > 4 ? function : function_of(t, "opengl32.dll", name);
}

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>
#define GL(name) ((__typeof__(&name))gl_function(t, #name))

// Makes an OpenGL context current, and fills four properties with which OpenCL can share it.
static void open_wgl_context(Test* t, cl_context_properties* properties) {
  HDC display = GetDC(CreateWindowA("STATIC", "", WS_POPUP, 0, 0, 1, 1, NULL, NULL, NULL, NULL));
  PIXELFORMATDESCRIPTOR format = {sizeof format, 1, PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL, PFD_TYPE_RGBA,
                                  32};
  __typeof__(&wglCreateContext) create = FROM("opengl32.dll", wglCreateContext);
  FROM("gdi32.dll", SetPixelFormat)(display, FROM("gdi32.dll", ChoosePixelFormat)(display, &format), &format);
  HGLRC context = create(display);
  if (!context || !FROM("opengl32.dll", wglMakeCurrent)(display, context)) test_skip(t, "a WGL context");
  const cl_context_properties own[4] = {CL_GL_CONTEXT_KHR, (intptr_t)context, CL_WGL_HDC_KHR,
                                        (intptr_t)display};
  memcpy(properties, own, sizeof own);
}

#define VK(name) FROM("vulkan-1.dll", name)
#include <vulkan/vulkan_core.h>
#include <vulkan/vulkan_win32.h>

#define VULKAN_EXTENSION "VK_KHR_external_memory_win32"
#define VULKAN_HANDLE_TYPE VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32_BIT
#define OPENCL_HANDLE_TYPE 0x2061
#define OPENCL_LOADER "OpenCL.dll"

// Vulkan gives only one handle, and no import takes it over.
static void export_handles(Test* t, VkDevice device, VkDeviceMemory memory, intptr_t handles[2]) {
  VkMemoryGetWin32HandleInfoKHR request = {VK_STRUCTURE_TYPE_MEMORY_GET_WIN32_HANDLE_INFO_KHR, NULL, memory,
                                           VULKAN_HANDLE_TYPE};
  HANDLE handle = NULL;
  ((PFN_vkGetMemoryWin32HandleKHR)VK(vkGetDeviceProcAddr)(device, "vkGetMemoryWin32HandleKHR"))(
      device, &request, &handle);
  if (!handle) test_skip(t, "an NT handle");
  handles[0] = handles[1] = (intptr_t)handle;
}

static void import_into_opengl(Test* t, GLuint memory, size_t size, intptr_t handle) {
  GL(glImportMemoryWin32HandleEXT)(memory, size, GL_HANDLE_TYPE_OPAQUE_WIN32_EXT, (void*)handle);
}
