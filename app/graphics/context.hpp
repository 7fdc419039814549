#pragma once

#include <array>
#include <memory>
#include <string>
#include <utility>

#include "core/extent.hpp"

struct GLFWwindow;

namespace clscope {

/// NVIDIA gives exactly the version that is asked for, so the one with compute shaders comes first.
inline constexpr std::array kGlVersions{std::pair{4, 3}, std::pair{3, 3}};

struct GlInfo {
  std::string renderer;
  std::string vendor;
  std::string version;
  std::string uuid;           ///< 16 bytes, or empty if the driver has none.
  std::string window_system;  ///< "GLX", "EGL" or "WGL".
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

/// Whether the current context draws on the CPU.
bool renders_in_software();
/// Returns the 16 bytes that identify the current context's GPU, or nothing if the driver has none.
std::string renderer_uuid();
/// Returns the current context's limit in bytes, or 0 before OpenGL 4.3.
std::size_t largest_storage_buffer();

// Each system has its own version of the rest.

/// What made the current context, as GlInfo names it.
const char* current_window_system();

/// A context that needs no desktop, where the system has such a thing: on Linux, EGL's.
std::unique_ptr<Context> open_headless_context();

/// Opens a hidden window, because NVIDIA shares only with GLX and WGL contexts. With no display it opens a
/// headless context.
std::unique_ptr<Context> open_offscreen_context();

}  // namespace clscope
