#include "graphics/shader.hpp"

#include <algorithm>
#include <array>
#include <glm/mat4x4.hpp>
#include <string>

#include "core/text.hpp"
#include "platform/error.hpp"

namespace clscope {
namespace {

constexpr Extent kPixelGroup{16, 8};

/// The log of a shader or program whose `step` failed, or nothing.
std::optional<std::string> failure_of(GLuint name, GLenum step, PFNGLGETSHADERIVPROC query,
                                      PFNGLGETSHADERINFOLOGPROC read_log) {
  GLint succeeded = GL_FALSE;
  query(name, step, &succeeded);
  if (succeeded == GL_TRUE) return std::nullopt;
  std::array<char, 8192> log{};
  read_log(name, log.size(), nullptr, log.data());
  return std::string(trim(log.data()));
}

void attach(GLuint program, GLenum type, const Sources& sources, std::string_view file,
            const std::string& preamble) {
  const std::string text = preamble + sources.load(file);
  const GLuint shader = glCreateShader(type);
  const char* characters = text.c_str();
  glShaderSource(shader, 1, &characters, nullptr);
  glCompileShader(shader);
  const auto log = failure_of(shader, GL_COMPILE_STATUS, glGetShaderiv, glGetShaderInfoLog);
  glAttachShader(program, shader);
  glDeleteShader(shader);
  if (log) throw DeviceError("{} did not build:\n{}", file, sources.with_file_names(file, *log));
}

}  // namespace

Shader::Shader(const Sources& sources, std::string_view vertex_file, std::string_view fragment_file,
               const Defines& defines)
    : Shader() {
  build(sources, 330, {{GL_VERTEX_SHADER, vertex_file}, {GL_FRAGMENT_SHADER, fragment_file}}, defines);
}

Shader::Shader(const Sources& sources, std::string_view compute_file, const Defines& defines) : Shader() {
  build(sources, 430, {{GL_COMPUTE_SHADER, compute_file}}, defines);
}

void Shader::build(const Sources& sources, int version, Files files, const Defines& defines) const {
  std::string preamble = fmt::format("#version {} core\n", version);
  for (const auto& [macro, value] : defines) preamble += fmt::format("#define {} {}\n", macro, value);
  for (const auto& [type, file] : files) attach(program_, type, sources, file, preamble);
  glLinkProgram(program_);
  if (const auto log = failure_of(program_, GL_LINK_STATUS, glGetProgramiv, glGetProgramInfoLog))
    throw DeviceError("{} did not link:\n{}", list_names(files, &Files::value_type::second), *log);
}

void Shader::set(const char* uniform, int value) const { glUniform1i(locate(uniform), value); }

void Shader::set(const char* uniform, Index value) const {
  glUniform3i(locate(uniform), value.x, value.y, value.z);
}

void Shader::set(const char* uniform, double value) const {
  glUniform1f(locate(uniform), static_cast<float>(value));
}

void Shader::set(const char* uniform, const glm::dvec2& value) const {
  const glm::vec2 single(value);
  glUniform2fv(locate(uniform), 1, &single[0]);
}

void Shader::set(const char* uniform, const glm::dvec3& value) const {
  const glm::vec3 single(value);
  glUniform3fv(locate(uniform), 1, &single[0]);
}

void Shader::set(const char* uniform, const glm::dmat4& value) const {
  const glm::mat4 single(value);
  glUniformMatrix4fv(locate(uniform), 1, GL_FALSE, &single[0][0]);
}

void Shader::set_texture(const char* uniform, int unit, const Storage& texture) const {
  glActiveTexture(GL_TEXTURE0 + unit);
  texture.bind();
  glActiveTexture(GL_TEXTURE0);
  set(uniform, unit);
}

bool prefers_compute_shaders() {
  const std::string_view vendor = reinterpret_cast<const char*>(glGetString(GL_VENDOR));
  return GLAD_GL_VERSION_4_3 != 0 && vendor.starts_with("NVIDIA");
}

ScreenShader::ScreenShader(const Sources& sources, std::string_view fragment_file, const Defines& defines)
    : is_compute_(prefers_compute_shaders() &&
                  std::ranges::count(sources.files_of(fragment_file), "glsl/pixel.glsl") > 0) {
  if (is_compute_) {
    Defines all = defines;
    all.insert({{"PIXEL_GROUP_WIDTH", kPixelGroup.x}, {"PIXEL_GROUP_HEIGHT", kPixelGroup.y}});
    build(sources, 430, {{GL_COMPUTE_SHADER, fragment_file}}, all);
  } else {
    build(sources, 330, {{GL_VERTEX_SHADER, kScreenVertexFile}, {GL_FRAGMENT_SHADER, fragment_file}},
          defines);
  }
}

void ScreenShader::draw() const {
  if (!is_compute_) return draw_screen(no_attributes_);
  std::array<GLint, 4> viewport{};
  glGetIntegerv(GL_VIEWPORT, viewport.data());
  draw({{viewport[0], viewport[1]}, {viewport[2], viewport[3]}});
}

void ScreenShader::draw(const Box& area) const {
  if (is_compute_) {
    if (area.size.x <= 0 || area.size.y <= 0) return;
    GLint target = 0;
    glGetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                                          GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, &target);
    glBindImageTexture(0, target, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    set("pixel_origin", area.origin);
    set("pixel_count", Index{area.size.x, area.size.y});
    const Extent groups = divide_up(area.size, kPixelGroup);
    // Stores to an image are ordered neither after earlier commands nor before later ones.
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    glDispatchCompute(groups.x, groups.y, 1);
    glMemoryBarrier(GL_FRAMEBUFFER_BARRIER_BIT);
    return;
  }
  glEnable(GL_SCISSOR_TEST);
  glScissor(area.origin.x, area.origin.y, area.size.x, area.size.y);
  draw();
  glDisable(GL_SCISSOR_TEST);
}

void draw_screen(const VertexArrayHandle& no_attributes) {
  glBindVertexArray(no_attributes.name());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace clscope
