#include "features/builtins/glsl_runner.hpp"

#include <fmt/format.h>

#include "features/builtins/glsl_source.hpp"
#include "features/builtins/tally.hpp"
#include "graphics/handle.hpp"

namespace clscope::features::builtins {
namespace {

/// GLSL 4.60, section 4.7.1: subnormals may be flushed, NaNs need not exist, and the rounding mode is
/// undefined.
constexpr FloatRules kGlslFloats{
    .has_subnormals = false, .has_infinities = false, .rounds_to_nearest = false};

constexpr const char* kCoveringTriangle =
    "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }\n";

/// Draws one check's trials into a texture. It puts back the framebuffer and the viewport that it found.
class TrialPainter {
 public:
  TrialPainter() {
    glGetIntegerv(GL_VIEWPORT, old_viewport_.data());
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
    glBindVertexArray(no_attributes_.name());
    glActiveTexture(GL_TEXTURE0);
  }
  ~TrialPainter() {
    // The program that was in use is not put back: if it had been deleted, it went when it was replaced.
    glUseProgram(0);
    glDeleteProgram(program_);
    glBindFramebuffer(GL_FRAMEBUFFER, old_framebuffer_);
    glViewport(old_viewport_[0], old_viewport_[1], old_viewport_[2], old_viewport_[3]);
  }
  TrialPainter(const TrialPainter&) = delete;
  TrialPainter& operator=(const TrialPainter&) = delete;

  /// Throws DeviceError with the compiler's log.
  void build(int version, const std::string& fragment) const {
    attach(GL_VERTEX_SHADER, fmt::format("#version {}\n{}", version, kCoveringTriangle));
    attach(GL_FRAGMENT_SHADER, fmt::format("#version {}\n{}", version, fragment));
    glLinkProgram(program_);
    GLint is_linked = 0;
    glGetProgramiv(program_, GL_LINK_STATUS, &is_linked);
    if (is_linked == 0)
      throw DeviceError("The shader did not link:\n{}", log_of(glGetProgramInfoLog, program_));
    glUseProgram(program_);
  }

  /// Each trial is drawn into rows of its own, and all are read back at once, since a round trip to a GPU
  /// takes far longer than a trial.
  void run(std::span<const Trial> trials, Tally& tally) const {
    std::vector<Bits> inputs;
    std::vector<GLint> first_inputs;
    std::vector<GLint> first_rows{0};
    for (const Trial& trial : trials) {
      first_inputs.push_back(static_cast<GLint>(inputs.size()));
      for (std::size_t item = 0; item < trial.items(); ++item) {
        for (const Input& input : trial.inputs) {
          if (input.passing != Passing::kLiteral)
            inputs.insert(inputs.end(), input.of_item(item).begin(), input.of_item(item).end());
        }
      }
      const auto texels = static_cast<GLint>(trial.items() * results_per_item(trial));
      first_rows.push_back(first_rows.back() + divide_up(texels, kTextureWidth));
    }
    std::vector<Bits> results(std::size_t{kTextureWidth} * first_rows.back(), ~Bits{0});
    upload(results_, results);
    upload(inputs_, inputs);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, results_.name(), 0);
    for (std::size_t number = 0; number < trials.size(); ++number) {
      glViewport(0, first_rows[number], kTextureWidth, first_rows[number + 1] - first_rows[number]);
      glUniform1i(glGetUniformLocation(program_, "trial"), static_cast<GLint>(number));
      glUniform1i(glGetUniformLocation(program_, "first_input"), first_inputs[number]);
      glUniform1i(glGetUniformLocation(program_, "first_row"), first_rows[number]);
      glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    glReadPixels(0, 0, kTextureWidth, first_rows.back(), GL_RG_INTEGER, GL_UNSIGNED_INT, results.data());
    require_no_gl_error("running a check of GLSL");
    for (std::size_t number = 0; number < trials.size(); ++number)
      judge(trials[number], &results[std::size_t{kTextureWidth} * first_rows[number]], tally);
  }

 private:
  static std::size_t results_per_item(const Trial& trial) {
    std::size_t count = 0;
    for (const Output& output : trial.outputs) count += output.components_per_item();
    return count;
  }

  static void judge(const Trial& trial, const Bits* first, Tally& tally) {
    const std::size_t per_item = results_per_item(trial);
    for (std::size_t k = 0; k < trial.outputs.size(); ++k) {
      const std::size_t count = trial.outputs[k].components_per_item();
      std::vector<Bits> actual;
      for (std::size_t item = 0; item < trial.items(); ++item)
        actual.insert(actual.end(), first + item * per_item, first + item * per_item + count);
      tally.add(trial, k, actual);
      first += count;
    }
  }

  static std::string log_of(PFNGLGETSHADERINFOLOGPROC get, GLuint object) {
    std::array<char, 4096> log{};
    get(object, static_cast<GLsizei>(log.size()), nullptr, log.data());
    return log.data();
  }

  void attach(GLenum stage, const std::string& source) const {
    const GLuint shader = glCreateShader(stage);
    const char* text = source.c_str();
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glAttachShader(program_, shader);
    glDeleteShader(shader);  // It lives as long as the program.
    GLint is_compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    if (is_compiled == 0)
      throw DeviceError("The shader did not compile:\n{}", log_of(glGetShaderInfoLog, shader));
  }

  /// Pads `texels` to whole rows. The texture stays bound.
  static void upload(const TextureHandle& texture, std::vector<Bits>& texels) {
    const auto rows = static_cast<GLsizei>(texels.size() / kTextureWidth + 1);
    texels.resize(rows * kTextureWidth);
    glBindTexture(GL_TEXTURE_2D, texture.name());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RG32UI, kTextureWidth, rows, 0, GL_RG_INTEGER, GL_UNSIGNED_INT,
                 texels.data());
  }

  GLint old_framebuffer_ = gl_limit(GL_DRAW_FRAMEBUFFER_BINDING);
  std::array<GLint, 4> old_viewport_{};
  GLuint program_ = glCreateProgram();
  FramebufferHandle framebuffer_;
  VertexArrayHandle no_attributes_;
  TextureHandle inputs_;
  TextureHandle results_;
};

Outcome run_shader_check(const Target& target, const Definition& definition, const std::string& preamble) {
  if (target.gl == nullptr) return {{.unsupported = "OpenGL"}};
  const int version = definition.glsl_version;
  if (100 * gl_limit(GL_MAJOR_VERSION) + 10 * gl_limit(GL_MINOR_VERSION) < version) {
    return {{.unsupported = fmt::format("GLSL {}.{:02}", version / 100, version % 100)}};
  }
  Random random(definition.check.name, target.seed);
  const Trials trials = definition.make_trials({.floats = {kGlslFloats, kGlslFloats, kGlslFloats}}, random);
  const auto whole_check = [&] {
    return Reproducer{".shader_test", shader_test_of_survival(trials, version, preamble)};
  };

  const TrialPainter painter;
  target.announce("compiling", whole_check);
  painter.build(version, preamble + fragment_shader(trials));
  target.announce("running", whole_check);
  Tally tally;
  painter.run(trials, tally);

  const Fault* fault = tally.faults().empty() ? nullptr : &tally.faults().front();
  Outcome outcome{tally.outcome(fault)};
  outcome.source = glsl_function(fault ? *fault->trial : trials.front(), "test");
  if (fault) outcome.reproducer = Reproducer{".shader_test", shader_test_of_fault(*fault, version, preamble)};
  return outcome;
}

}  // namespace

std::vector<Batch> shader_batches(std::vector<Definition> checks, std::size_t size,
                                  const std::string& preamble) {
  std::vector<Batch> batches =
      in_batches(std::move(checks), size,
                 [preamble](const Target& target, const std::vector<const Definition*>& definitions) {
                   std::vector<Outcome> outcomes;
                   outcomes.reserve(definitions.size());
                   for (const Definition* definition : definitions)
                     outcomes.push_back(run_shader_check(target, *definition, preamble));
                   return outcomes;
                 });
  for (Batch& batch : batches) batch.needs_opengl = true;
  return batches;
}

}  // namespace clscope::features::builtins
