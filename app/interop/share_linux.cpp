#include "interop/routes.hpp"

#include <EGL/egl.h>
#include <GL/glx.h>

namespace clscope {
namespace {

template <class Pointer>
cl_context_properties property(Pointer pointer) {
  return reinterpret_cast<cl_context_properties>(pointer);
}

}  // namespace

std::vector<cl_context_properties> sharing_properties() {
  if (eglGetCurrentContext() != EGL_NO_CONTEXT) {
    return {CL_GL_CONTEXT_KHR, property(eglGetCurrentContext()), CL_EGL_DISPLAY_KHR,
            property(eglGetCurrentDisplay())};
  }
  return {CL_GL_CONTEXT_KHR, property(glXGetCurrentContext()), CL_GLX_DISPLAY_KHR,
          property(glXGetCurrentDisplay())};
}

}  // namespace clscope
