#include "features/builtins/glsl_source.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace clscope::features::builtins {
namespace {

std::string with_glsl_names(std::string code) {
  // "uint2" must go before "int2".
  for (const auto& [scalar, vector] :
       {std::pair{"uint", "uvec"}, {"int", "ivec"}, {"float", "vec"}, {"double", "dvec"}, {"bool", "bvec"}}) {
    for (const int width : {2, 3, 4}) {
      code = replace_all(code, fmt::format("{}{}", scalar, width), fmt::format("{}{}", vector, width));
    }
  }
  return code;
}

template <class Component>
std::string glsl_type(const Operand<Component>& operand) {
  if (operand.count == 1) return with_glsl_names(operand.type.name());
  return fmt::format("{}mat{}x{}", operand.type.scalar == kDouble ? "d" : "", operand.count,
                     operand.type.width);
}

/// `bits` is an expression of the type uvec2.
std::string from_glsl_bits(Scalar type, const std::string& bits) {
  if (type == kDouble) return fmt::format("packDouble2x32({})", bits);
  return fmt::format("{}({}.x)", type == kFloat ? "uintBitsToFloat" : type.name, bits);
}

std::string as_glsl_words(Bits bits) {
  return fmt::format("uvec2({:#x}u, {:#x}u)", bits & kUint.mask(), bits >> 32);
}

/// GLSL does not say which way a decimal is rounded, so floats and doubles are given by their bits.
std::string glsl_literal(Scalar type, Bits bits) {
  if (type == kFloat || type == kDouble)
    return fmt::format("{} /* {} */", from_glsl_bits(type, as_glsl_words(bits)), to_double(type, bits));
  if (type == kUint) return fmt::format("{}u", bits);
  return bits == kInt.least() ? "int(0x80000000u)" : std::to_string(to_integer(type, bits));
}

std::string bits_of_component(const Trial& trial, std::size_t output, std::size_t component) {
  const Output& result = trial.outputs[output];
  std::string value(1, kOutputNames[output]);
  if (result.count > 1) value += fmt::format("[{}]", component / result.type.width);
  if (result.type.width > 1) value += fmt::format("[{}]", component % result.type.width);
  if (result.type.scalar == kDouble) return fmt::format("unpackDouble2x32({})", value);
  return fmt::format("uvec2({}({}), 0u)", result.type.scalar == kFloat ? "floatBitsToUint" : "uint", value);
}

/// Declares the outputs and calls the function `name`. `bits` is a format for the bits of input number {}.
std::string glsl_call(const Trial& trial, std::string_view name, std::string_view bits) {
  std::string text;
  std::vector<std::string> arguments;
  std::size_t place = 0;
  for (const Input& input : trial.inputs) {
    if (input.passing == Passing::kLiteral) continue;
    std::vector<std::string> components;
    while (components.size() < input.components_per_item()) {
      components.push_back(from_glsl_bits(input.type.scalar, fmt::format(fmt::runtime(bits), place++)));
    }
    arguments.push_back(components.size() == 1 ? components[0]
                                               : fmt::format("{}({})", glsl_type(input), join(components)));
  }
  for (std::size_t k = 0; k < trial.outputs.size(); ++k) {
    text += fmt::format("  {} {};\n", glsl_type(trial.outputs[k]), kOutputNames[k]);
    arguments.emplace_back(1, kOutputNames[k]);
  }
  return text + fmt::format("  {}({});\n", name, join(arguments));
}

std::string shader_test(std::string_view comment, int version, std::string_view shader,
                        std::string_view commands) {
  return fmt::format(
      "# {0}\n[require]\nGLSL >= {1}.{2:02}\n\n[vertex shader passthrough]\n\n[fragment shader]\n#version "
      "{3}\n{4}\n[test]\n{5}",
      comment, version / 100, version % 100, version, shader, commands);
}

}  // namespace

std::string glsl_function(const Trial& trial, std::string_view name) {
  std::vector<std::string> parameters;
  std::string body;
  for (std::size_t k = 0; k < trial.inputs.size(); ++k) {
    const Input& input = trial.inputs[k];
    if (input.passing != Passing::kLiteral) {
      parameters.push_back(fmt::format("{} {}", glsl_type(input), kInputNames[k]));
      continue;
    }
    std::vector<std::string> components;
    for (const Bits bits : input.of_item(0)) components.push_back(glsl_literal(input.type.scalar, bits));
    body += fmt::format("  const {0} {1} = {0}({2});\n", glsl_type(input), kInputNames[k], join(components));
  }
  for (std::size_t k = 0; k < trial.outputs.size(); ++k) {
    parameters.push_back(fmt::format("out {} {}", glsl_type(trial.outputs[k]), kOutputNames[k]));
  }
  const std::string code =
      with_glsl_names(trial.has_statements() ? trial.code : fmt::format("r = {};", trial.code));
  return fmt::format("void {}({}) {{\n{}  {}\n}}\n", name, join(parameters), body, code);
}

std::string fragment_shader(std::span<const Trial> trials) {
  std::string text = fmt::format(
      "uniform usampler2D inputs;\nuniform int trial, first_input, first_row;\nout uvec2 result;\n"
      "uvec2 bits(int k) {{ return texelFetch(inputs, ivec2(k % {0}, k / {0}), 0).xy; }}\n",
      kTextureWidth);
  std::string choices;
  for (std::size_t number = 0; number < trials.size(); ++number) {
    const Trial& trial = trials[number];
    std::size_t inputs = 0;
    for (const Input& input : trial.inputs)
      inputs += input.passing == Passing::kLiteral ? 0 : input.components_per_item();
    std::size_t outputs = 0;
    std::string returns;
    for (std::size_t k = 0; k < trial.outputs.size(); ++k) {
      for (std::size_t component = 0; component < trial.outputs[k].components_per_item(); ++component) {
        returns += fmt::format("component == {} ? {} : ", outputs++, bits_of_component(trial, k, component));
      }
    }
    const std::string name = fmt::format("test{}", number);
    text += glsl_function(trial, name);
    text += fmt::format(
        "uvec2 run{0}(int place) {{\n  int first = first_input + min(place / {1}, {2}) * {3};\n  int "
        "component = place % "
        "{1};\n"
        "{4}  return {5}uvec2(0u);\n}}\n",
        number, outputs, trial.items() - 1, inputs, glsl_call(trial, name, "bits(first + {})"), returns);
    choices += fmt::format("  if (trial == {0}) result = run{0}(place);\n", number);
  }
  return text + fmt::format(
                    "void main() {{\n  int place = (int(gl_FragCoord.y) - first_row) * {} + "
                    "int(gl_FragCoord.x);\n  result "
                    "= uvec2(0u);\n{}}}\n",
                    kTextureWidth, choices);
}

std::string shader_test_of_fault(const Fault& fault, int version, std::string_view preamble) {
  const Trial& trial = *fault.trial;
  std::string uniforms;
  std::size_t count = 0;
  for (const Input& input : trial.inputs) {
    if (input.passing == Passing::kLiteral) continue;
    for (const Bits bits : input.of_item(fault.item)) {
      uniforms +=
          fmt::format("uniform uvec2 inputs[{}] {:#x} {:#x}\n", count++, bits & kUint.mask(), bits >> 32);
    }
  }
  const BitRange range = range_without(fault.type(), fault.expected(), fault.actual);
  // shader_runner refuses to set a uniform that the compiler has dropped, so the shader might read any.
  const std::string_view use_of_all =
      "  if (gl_FragCoord.x < 0.0) colour.xy = vec2(inputs[int(gl_FragCoord.y)]);\n";
  const std::string shader = fmt::format(
      "{}{}out vec4 colour;\n\n{}\n"
      "bool is_at_most(uvec2 a, uvec2 b) {{ return a.y < b.y || (a.y == b.y && a.x <= b.x); }}\n\n"
      "void main() {{\n{}  uvec2 bits = {} & {};\n"
      "  bool is_right = is_at_most({}, bits) && is_at_most(bits, {});\n"
      "  colour = is_right ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);\n{}}}\n",
      preamble, count == 0 ? "" : fmt::format("uniform uvec2 inputs[{}];\n", count),
      glsl_function(trial, "test"), glsl_call(trial, "test", "inputs[{}]"),
      bits_of_component(trial, fault.output, fault.component), as_glsl_words(range.mask),
      as_glsl_words(range.least), as_glsl_words(range.most), count == 0 ? "" : use_of_all);
  return shader_test(fault.description(), version, shader,
                     uniforms + "draw rect -1 -1 2 2\nprobe all rgba 0 1 0 1\n");
}

std::string shader_test_of_survival(std::span<const Trial> trials, int version, std::string_view preamble) {
  return shader_test("The driver must build this shader and draw with it.", version,
                     std::string(preamble) + fragment_shader(trials), "draw rect -1 -1 2 2\n");
}

}  // namespace clscope::features::builtins
