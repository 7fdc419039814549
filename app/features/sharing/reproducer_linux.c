// Linux's part of reproducer.c.

#include <CL/cl_gl.h>
#include <dlfcn.h>

#define FROM(library, name) ((__typeof__(&name))function_of(t, library, #name))

static void* function_of(Test* t, const char* library, const char* name) {
  void* handle = dlopen(library, RTLD_NOW);
  void* function = handle ? dlsym(handle, name) : NULL;
  if (!function) test_skip(t, name);
  return function;
}

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GL/glx.h>
#define GL(name) ((__typeof__(&name))FROM("libEGL.so.1", eglGetProcAddress)(#name))

// Each makes an OpenGL context current, and fills four properties with which OpenCL can share it.
static void open_egl_context(Test* t, cl_context_properties* properties) {
  void* device = NULL;
  EGLint count = 0;
  ((EGLBoolean(*)(EGLint, void**, EGLint*))FROM("libEGL.so.1", eglGetProcAddress)("eglQueryDevicesEXT"))(
      1, &device, &count);
  const EGLenum platform_device = 0x313F;
  EGLDisplay display = FROM("libEGL.so.1", eglGetPlatformDisplay)(platform_device, device, NULL);
  FROM("libEGL.so.1", eglInitialize)(display, NULL, NULL);
  FROM("libEGL.so.1", eglBindAPI)(EGL_OPENGL_API);
  EGLContext context = FROM("libEGL.so.1", eglCreateContext)(display, NULL, EGL_NO_CONTEXT, NULL);
  if (!context || !FROM("libEGL.so.1", eglMakeCurrent)(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
    test_skip(t, "an EGL context");
  const cl_context_properties own[4] = {CL_GL_CONTEXT_KHR, (intptr_t)context, CL_EGL_DISPLAY_KHR,
                                        (intptr_t)display};
  memcpy(properties, own, sizeof own);
}

static void open_glx_context(Test* t, cl_context_properties* properties) {
  Display* display = FROM("libX11.so.6", XOpenDisplay)(NULL);
  if (!display) test_skip(t, "an X display");
  int count = 0;
  GLXFBConfig* configs = FROM("libGL.so.1", glXChooseFBConfig)(
      display, 0, (int[]){GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, None}, &count);
  if (count == 0) test_skip(t, "a GLX context");
  GLXContext context =
      FROM("libGL.so.1", glXCreateNewContext)(display, configs[0], GLX_RGBA_TYPE, NULL, True);
  GLXPbuffer surface = FROM("libGL.so.1", glXCreatePbuffer)(
      display, configs[0], (int[]){GLX_PBUFFER_WIDTH, 1, GLX_PBUFFER_HEIGHT, 1, None});
  FROM("libGL.so.1", glXMakeContextCurrent)(display, surface, surface, context);
  const cl_context_properties own[4] = {CL_GL_CONTEXT_KHR, (intptr_t)context, CL_GLX_DISPLAY_KHR,
                                        (intptr_t)display};
  memcpy(properties, own, sizeof own);
}

#define VK(name) FROM("libvulkan.so.1", name)
#include <vulkan/vulkan_core.h>

#define VULKAN_EXTENSION "VK_KHR_external_memory_fd"
#define VULKAN_HANDLE_TYPE VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT
#define OPENCL_HANDLE_TYPE 0x2060
#define OPENCL_LOADER "libOpenCL.so.1"

// Each import takes a descriptor over.
static void export_handles(Test* t, VkDevice device, VkDeviceMemory memory, intptr_t handles[2]) {
  VkMemoryGetFdInfoKHR request = {VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, NULL, memory, VULKAN_HANDLE_TYPE};
  for (int i = 0, descriptor = -1; i < 2; handles[i++] = descriptor)
    ((PFN_vkGetMemoryFdKHR)VK(vkGetDeviceProcAddr)(device, "vkGetMemoryFdKHR"))(device, &request,
                                                                                &descriptor);
}

static void import_into_opengl(Test* t, GLuint memory, size_t size, intptr_t handle) {
  GL(glImportMemoryFdEXT)(memory, size, GL_HANDLE_TYPE_OPAQUE_FD_EXT, (int)handle);
}
