#include "ui/complaint.hpp"

#include <fmt/core.h>
#include <glib.h>

#include "core/text.hpp"

namespace clscope {
namespace {

// Clang writes FILE:LINE:COLUMN, and other compilers FILE(LINE). For GLSL, FILE is a number.
constexpr const char* kErrorPlace =
    R"(^(?:error: )?(cl/[^:(]+|\d+)[:(](\d+)[\d():]*(?: <[^>]*>)?[: ]*(?:(?:fatal |preprocessor )?error[^:]*: )?)";

}  // namespace

std::string Complaint::describe() const {
  return file.empty() ? words : fmt::format("{}:{}: {}", file, line, words);
}

Complaint complaint_in(const std::string& message, const Sources& sources) {
  const std::vector<std::string> lines = split(message, '\n');
  for (const std::string& line : lines) {
    if (!contains_ignoring_case(line, "error") || !g_utf8_validate(line.c_str(), -1, nullptr)) continue;
    const std::unique_ptr<char*, void (*)(char**)> parts(
        g_regex_split_simple(kErrorPlace, line.c_str(), G_REGEX_CASELESS, {}), g_strfreev);
    if (g_strv_length(parts.get()) != 4) continue;
    Complaint complaint{parts.get()[1], parse_number<int>(parts.get()[2]).value_or(0), parts.get()[3]};
    if (const auto number = parse_number<std::size_t>(complaint.file)) {
      const std::vector<std::string> files = sources.files_of(split(lines.front(), ' ').front());
      complaint.file = files.at(*number < files.size() ? *number : 0);
    }
    return complaint;
  }
  return {.words = join(lines, " ")};
}

}  // namespace clscope
