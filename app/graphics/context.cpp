#include "graphics/context.hpp"

#include <GLFW/glfw3.h>
#include <glad/gl.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "platform/error.hpp"
#include "platform/remedies.hpp"

namespace clscope {
namespace {

std::string gl_string(GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); }

[[noreturn]] void fail_to_open_window() {
  const char* cause = nullptr;
  glfwGetError(&cause);
  const std::string reason = cause != nullptr ? cause : "no reason given";
  glfwTerminate();
  throw Unsupported("cannot open an OpenGL 3.3 window ({}). {}", reason, kRemedies.no_window);
}

}  // namespace

void Context::load(Function (*find)(const char*)) {
  if (gladLoadGL(find) == 0) throw Unsupported("the OpenGL driver's functions cannot be loaded");
  info_ = {.renderer = gl_string(GL_RENDERER),
           .vendor = gl_string(GL_VENDOR),
           .version = gl_string(GL_VERSION),
           .window_system = current_window_system()};
  info_.is_software = renders_in_software();
  info_.uuid = renderer_uuid();
  info_.largest_storage_buffer = largest_storage_buffer();
}

bool renders_in_software() {
  return std::ranges::any_of(std::array{"llvmpipe", "softpipe", "swiftshader", "basic render driver"},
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

}  // namespace clscope
