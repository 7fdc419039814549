#pragma once

#include <glm/fwd.hpp>
#include <string_view>

#include "core/sources.hpp"
#include "graphics/handle.hpp"
#include "graphics/storage.hpp"

namespace clscope {

/// A linked GLSL program. Its files have no #version line. Setters apply to the program in use.
class Shader {
 public:
  /// In GLSL 3.30. Throws DeviceError with the compiler's log.
  Shader(const Sources& sources, std::string_view vertex_file, std::string_view fragment_file,
         const Defines& defines = {});
  /// A compute shader, in GLSL 4.30.
  Shader(const Sources& sources, std::string_view compute_file, const Defines& defines);
  ~Shader() { glDeleteProgram(program_); }
  Shader(const Shader&) = delete;
  Shader& operator=(const Shader&) = delete;

  void use() const { glUseProgram(program_); }
  void set(const char* uniform, int value) const;
  void set(const char* uniform, double value) const;
  void set(const char* uniform, Index value) const;
  void set(const char* uniform, const glm::dvec2& value) const;
  void set(const char* uniform, const glm::dvec3& value) const;
  void set(const char* uniform, const glm::dmat4& value) const;
  void set_texture(const char* uniform, int unit, const Storage& texture) const;

 protected:
  /// The file of each type of shader, such as GL_VERTEX_SHADER.
  using Files = std::initializer_list<std::pair<GLenum, std::string_view>>;

  Shader() : program_(glCreateProgram()) {}
  void build(const Sources& sources, int version, Files files, const Defines& defines) const;

 private:
  [[nodiscard]] GLint locate(const char* uniform) const { return glGetUniformLocation(program_, uniform); }

  GLuint program_ = 0;
};

constexpr std::string_view kScreenVertexFile = "glsl/screen.vert";
/// Draws a triangle that covers the viewport. The program in use must have that vertex shader.
void draw_screen(const VertexArrayHandle& no_attributes);

/// Whether to draw with compute shaders where a view can. NVIDIA's data-centre GPUs run them on all their
/// units, and fragment shaders on very few. No other maker's GPU has been measured, and llvmpipe is slower.
bool prefers_compute_shaders();

/// A fragment shader run on every pixel of the viewport, at the far plane.
///
/// One that includes glsl/pixel.glsl runs as a compute shader where those are preferred. It must draw into a
/// Framebuffer that is not multisampled.
class ScreenShader : public Shader {
 public:
  ScreenShader(const Sources& sources, std::string_view fragment_file, const Defines& defines = {});

  void draw() const;
  /// Draws only the pixels in `area`.
  void draw(const Box& area) const;

 private:
  VertexArrayHandle no_attributes_;
  bool is_compute_;
};

}  // namespace clscope
