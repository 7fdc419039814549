#include "graphics/context.hpp"

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <vector>

#include "platform/environment.hpp"
#include "platform/error.hpp"

namespace clscope {
namespace {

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

/// A context with no window or display, on the first device that gives one.
class EglContext : public Context {
 public:
  EglContext();
  ~EglContext() override;

 private:
  void* display_ = nullptr;
  void* context_ = nullptr;
};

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

}  // namespace

const char* current_window_system() { return eglGetCurrentContext() != EGL_NO_CONTEXT ? "EGL" : "GLX"; }

std::unique_ptr<Context> open_headless_context() { return std::make_unique<EglContext>(); }

std::unique_ptr<Context> open_offscreen_context() {
  // GLFW 3.4 would try Wayland all the same, whose library then complains on standard error.
  if (!has_display()) return open_headless_context();
  try {
    return std::make_unique<WindowContext>(Extent{64, 64}, false);
  } catch (const Unsupported&) {
    return open_headless_context();
  }
}

}  // namespace clscope
