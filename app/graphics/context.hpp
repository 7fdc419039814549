#pragma once

#include <memory>
#include <string>

#include "core/extent.hpp"

struct GLFWwindow;

namespace clscope {

struct GlInfo {
  std::string renderer;
  std::string vendor;
  std::string version;
  std::string uuid;           ///< 16 bytes, or empty if the driver has none.
  std::string window_system;  ///< "GLX" or "EGL".
  bool is_software = false;
  std::size_t largest_storage_buffer = 0;
};

/// An OpenGL core context, 4.3 or else 3.3, current on the thread that made it. Constructors throw
/// Unsupported.
class Context {
 public:
  virtual ~Context() = default;
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  [[nodiscard]] const GlInfo& info() const { return info_; }

 protected:
  Context() = default;
  using Function = void (*)();
  /// Loads OpenGL's functions, once the context is current.
  void load(Function (*find)(const char*));

 private:
  GlInfo info_;
};

class WindowContext : public Context {
 public:
  WindowContext(Extent size, bool visible);
  ~WindowContext() override;

  [[nodiscard]] GLFWwindow* window() const { return window_; }

 private:
  GLFWwindow* window_ = nullptr;
};

/// A context with no window or display, on the first device that gives one.
class EglContext : public Context {
 public:
  EglContext();
  ~EglContext() override;

 private:
  void* display_ = nullptr;
  void* context_ = nullptr;
};

/// Whether the current context draws on the CPU.
bool renders_in_software();
/// Returns the 16 bytes that identify the current context's GPU, or nothing if the driver has none.
std::string renderer_uuid();
/// Returns the current context's limit in bytes, or 0 before OpenGL 4.3.
std::size_t largest_storage_buffer();

/// Opens a hidden window, because NVIDIA shares only with GLX contexts. With no display it uses EGL.
std::unique_ptr<Context> open_offscreen_context();

}  // namespace clscope
