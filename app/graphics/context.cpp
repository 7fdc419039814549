#include "graphics/context.hpp"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLFW/glfw3.h>
#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <vector>

#include "core/text.hpp"
#include "platform/environment.hpp"
#include "platform/error.hpp"

namespace clscope {
namespace {

/// NVIDIA gives exactly the version that is asked for, so the one with compute shaders comes first.
constexpr std::array kGlVersions{std::pair{4, 3}, std::pair{3, 3}};

std::string gl_string(GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); }

[[noreturn]] void fail_to_open_window() {
  const char* cause = nullptr;
  glfwGetError(&cause);
  const std::string reason = cause != nullptr ? cause : "no reason given";
  glfwTerminate();
  throw Unsupported(
      "cannot open an OpenGL 3.3 window ({}). `clscope render` needs no display, and LIBGL_ALWAYS_SOFTWARE=1 "
      "draws on the CPU where the driver is older, as Panfrost is",
      reason);
}

/// Hardware devices come first in EGL's list, and Mesa's software one last.
std::vector<EGLDeviceEXT> egl_devices() {
  const auto query = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  std::vector<EGLDeviceEXT> devices(32);
  EGLint count = 0;
  if (query != nullptr) query(static_cast<EGLint>(devices.size()), devices.data(), &count);
  devices.resize(count);
  return devices;
}

EGLContext create_egl_context(EGLDisplay display) {
  for (const auto& [major, minor] : kGlVersions) {
    const std::array<EGLint, 7> core{EGL_CONTEXT_MAJOR_VERSION,
                                     major,
                                     EGL_CONTEXT_MINOR_VERSION,
                                     minor,
                                     EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                     EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                     EGL_NONE};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, core.data());
    if (context != EGL_NO_CONTEXT) return context;
  }
  return EGL_NO_CONTEXT;
}

}  // namespace

void Context::load(Function (*find)(const char*)) {
  if (gladLoadGL(find) == 0) throw Unsupported("the OpenGL driver's functions cannot be loaded");
  info_ = {.renderer = gl_string(GL_RENDERER),
           .vendor = gl_string(GL_VENDOR),
           .version = gl_string(GL_VERSION),
           .window_system = eglGetCurrentContext() != EGL_NO_CONTEXT ? "EGL" : "GLX"};
  info_.is_software = renders_in_software();
  info_.uuid = renderer_uuid();
  info_.largest_storage_buffer = largest_storage_buffer();
}

bool renders_in_software() {
  return std::ranges::any_of(std::array{"llvmpipe", "softpipe", "swiftshader"},
                             [renderer = gl_string(GL_RENDERER)](const char* name) {
                               return contains_ignoring_case(renderer, name);
                             });
}

std::size_t largest_storage_buffer() {
  GLint64 bytes = 0;
  if (GLAD_GL_VERSION_4_3 != 0) glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &bytes);
  return bytes;
}

std::string renderer_uuid() {
  if (GLAD_GL_EXT_memory_object == 0) return "";
  std::array<GLubyte, GL_UUID_SIZE_EXT> uuid{};
  glGetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, uuid.data());
  return glGetError() == GL_NO_ERROR ? std::string(uuid.begin(), uuid.end()) : "";
}

WindowContext::WindowContext(Extent size, bool visible) {
  if (glfwInit() == GLFW_FALSE) fail_to_open_window();
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  // A full screen on the projector stays there while the speaker works in another window.
  glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
#ifdef GLFW_WAYLAND_APP_ID
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, "clscope");
#endif
  glfwWindowHint(GLFW_VISIBLE, visible ? GLFW_TRUE : GLFW_FALSE);
  for (const auto& [major, minor] : kGlVersions) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, major);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, minor);
    if (window_ == nullptr) window_ = glfwCreateWindow(size.x, size.y, "clscope", nullptr, nullptr);
  }
  if (window_ == nullptr) fail_to_open_window();
  glfwMakeContextCurrent(window_);
  load(glfwGetProcAddress);
}

WindowContext::~WindowContext() { glfwTerminate(); }

EglContext::EglContext() {
  for (EGLDeviceEXT device : egl_devices()) {
    display_ = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    if (eglInitialize(display_, nullptr, nullptr) == EGL_FALSE) continue;
    eglBindAPI(EGL_OPENGL_API);
    context_ = create_egl_context(display_);
    if (context_ != EGL_NO_CONTEXT &&
        eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE) {
      load(eglGetProcAddress);
      return;
    }
    eglTerminate(display_);
  }
  throw Unsupported(
      "no EGL driver offers OpenGL 3.3. Install your GPU vendor's driver, or libegl-mesa0 and "
      "libgl1-mesa-dri to draw on the CPU");
}

EglContext::~EglContext() {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display_, context_);
}

std::unique_ptr<Context> open_offscreen_context() {
  // GLFW 3.4 would try Wayland all the same, whose library then complains on standard error.
  if (!has_display()) return std::make_unique<EglContext>();
  try {
    return std::make_unique<WindowContext>(Extent{64, 64}, false);
  } catch (const Unsupported&) {
    return std::make_unique<EglContext>();
  }
}

}  // namespace clscope
