#include "compute/ptx.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "core/text.hpp"

namespace clscope {
namespace {

struct InstructionKind {
  enum class On { kAnything, kFloats, kIntegers };

  std::string_view label;
  std::string_view opcodes;
  On on = On::kAnything;

  [[nodiscard]] bool covers(const std::vector<std::string>& parts) const {
    const bool on_floats = parts.back().starts_with('f') || parts.back().starts_with("bf");
    return (on == On::kAnything || on_floats == (on == On::kFloats)) &&
           std::ranges::count(split(opcodes, ' '), parts.front()) > 0;
  }
};

constexpr auto kInstructionKinds = std::to_array<InstructionKind>({
    {"fma", "fma mad", InstructionKind::On::kFloats},
    {"mul", "mul", InstructionKind::On::kFloats},
    {"add", "add sub", InstructionKind::On::kFloats},
    {"conversions", "cvt"},
    {"integer mul", "mul mad mul24 mad24", InstructionKind::On::kIntegers},
    {"integer div", "div rem", InstructionKind::On::kIntegers},
    {"matrix", "mma wmma wgmma"},
});

/// What lies between the braces of the kernel, with no comments.
std::string body_of(std::string_view ptx, std::string_view kernel) {
  const std::size_t entry = ptx.find(".entry " + std::string(kernel) + '(');
  if (entry == std::string_view::npos) return "";
  std::string body;
  int depth = 0;
  for (const std::string& line : split(ptx.substr(entry), '\n')) {
    for (const char letter : line.substr(0, line.find("//"))) {
      if (letter == '}' && --depth == 0) return body;
      if (depth > 0) body += letter;
      if (letter == '{') ++depth;
    }
    // Directives such as .loc end with their line.
    body += line.starts_with('.') ? ';' : ' ';
  }
  return body;
}

/// "fma.rn.f32" of "LOOP: @%p1 fma.rn.f32 %f1, %f2, %f3, %f4", and nothing of a directive.
std::string opcode_of(std::string statement) {
  std::ranges::replace_if(
      statement, [](char letter) { return letter == '\t' || letter == '{' || letter == '}'; }, ' ');
  for (const std::string& word : split(statement, ' ')) {
    if (!word.empty() && !word.ends_with(':') && !word.starts_with('@'))
      return word.starts_with('.') ? "" : word;
  }
  return "";
}

}  // namespace

std::vector<std::pair<std::string_view, int>> count_instructions(std::string_view ptx,
                                                                 std::string_view kernel) {
  std::vector<std::vector<std::string>> instructions;
  for (const std::string& statement : split(body_of(ptx, kernel), ';')) {
    if (const std::string opcode = opcode_of(statement); !opcode.empty())
      instructions.push_back(split(opcode, '.'));
  }
  if (instructions.empty()) return {};
  std::vector<std::pair<std::string_view, int>> counts{
      {"instructions", static_cast<int>(instructions.size())}};
  for (const InstructionKind& kind : kInstructionKinds) {
    counts.emplace_back(kind.label, std::ranges::count_if(
                                        instructions, [&](const auto& parts) { return kind.covers(parts); }));
  }
  return counts;
}

}  // namespace clscope
