#include "platform/win32.hpp"

#include "interop/routes.hpp"

namespace clscope {

std::vector<cl_context_properties> sharing_properties() {
  return {CL_GL_CONTEXT_KHR, reinterpret_cast<cl_context_properties>(wglGetCurrentContext()), CL_WGL_HDC_KHR,
          reinterpret_cast<cl_context_properties>(wglGetCurrentDC())};
}

}  // namespace clscope
