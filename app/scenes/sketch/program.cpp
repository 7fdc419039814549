#include "scenes/sketch/program.hpp"

#include <glib.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "core/text.hpp"

namespace clscope::sketch {
namespace {

constexpr const char* kUsersFile = "cl/sketch/yours.cl";
constexpr const char* kSlidersFile = "cl/sketch/sliders.cl";
constexpr std::size_t kMostErrors = 5;

/// PoCL puts "error: " before the place and Clang after it. PoCL adds where a macro was spelt.
constexpr const char* kCompilerError =
    R"(^(?|error: (.+?):(\d+):(\d+)(?: <[^>]*>)?:|(.+?):(\d+):(\d+): (?:fatal )?error:) )";

/// What comes before the match, its groups, and what follows it; or fewer pieces if there is no match.
std::vector<std::string> split_at_error(const std::string& line) {
  const std::unique_ptr<char*, void (*)(char**)> pieces(
      g_regex_split_simple(kCompilerError, line.c_str(), G_REGEX_RAW, {}), g_strfreev);
  return {pieces.get(), pieces.get() + g_strv_length(pieces.get())};
}

std::string in_plain_words(std::string words, std::string_view signature) {
  // PoCL renames the built-in functions.
  for (std::size_t place = 0; (place = words.find("'_cl_")) != std::string::npos;) words.erase(place + 1, 4);
  words = words.substr(0, words.find(" [-W"));
  const std::string_view function = signature.substr(0, signature.find('(')).substr(signature.find(' ') + 1);
  return words == fmt::format("conflicting types for '{}'", function)
             ? fmt::format("write it as {}", signature)
             : words;
}

/// Each slider is first declared alone, on the line that it has in the sketch. So a name that the language
/// forbids gives an error with the user's line.
std::string sliders_source(const Declarations& declared) {
  std::string text;
  std::string fields;
  std::string parameters;
  std::string values;
  for (int line = 1, number = 0; const Slider& slider : declared.sliders) {
    text.append(slider.line - std::exchange(line, slider.line), '\n');
    text += fmt::format("void clscope_slider_{}(float (*{})[1]); ", number, slider.field);
    fields += fmt::format(" float {};", slider.field);
    parameters += fmt::format(", float slider_{}", number);
    values += fmt::format(", slider_{}", number++);
  }
  text += fmt::format(
      "\n#define CLSCOPE_SLIDER_FIELDS {}\n#define CLSCOPE_SLIDER_PARAMETERS {}\n#define "
      "CLSCOPE_SLIDER_VALUES {}\n",
      fields, parameters, values);
  for (const auto& [name, arguments] : declared.helpers)
    text += fmt::format("#define {0}({1}) clscope_{0}({1})\n", name, arguments);
  return text;
}

/// Sources would act on an #include even in a comment. A second space hides it from Sources alone.
std::string without_includes(std::string text) {
  constexpr std::string_view kInclude = "#include \"";
  for (std::size_t place = 0; (place = text.find(kInclude, place)) != std::string::npos;)
    text.insert(place + kInclude.size() - 1, " ");
  return text;
}

}  // namespace

Program::Program(std::string name, std::string text)
    : name_(std::move(name)), text_(std::move(text)), declared_(declarations_of(name_, text_)) {}

Sources Program::sources(const Sources& base) const {
  return base.with({{kUsersFile, without_includes(text_)}, {kSlidersFile, sliders_source(declared_)}});
}

Kernel Program::kernel(Device& device, const char* name) const {
  const char* file = declared_.view == ViewKind::kMesh      ? "cl/sketch/mesh.cl"
                     : declared_.view == ViewKind::kPicture ? "cl/sketch/picture.cl"
                                                            : "cl/sketch/volume.cl";
  try {
    return device.kernel(sources(device.sources()), file, name,
                         {{"CLSCOPE_SKETCH", 1}, {"CLSCOPE_FEEDBACK", declared_.reads_previous() ? 1 : 0}});
  } catch (const BuildFailure& failure) {
    const std::string_view message = failure.what();
    throw BuildFailure(name_, in_users_lines(message.substr(message.find('\n') + 1)), true);
  }
}

std::string Program::in_users_lines(std::string_view log) const {
  const std::vector<std::string> lines = split(text_.substr(0, text_.find_last_not_of(" \t\n") + 1), '\n');
  std::vector<std::string> errors;
  for (const std::string& line : split(log, '\n')) {
    const std::vector<std::string> pieces = split_at_error(line);
    if (pieces.size() != 5) continue;
    const std::string& file = pieces[1];
    const bool is_users = file == kUsersFile || file == kSlidersFile;
    // What a sketch leaves open is missed at the very end, where our own file has resumed.
    if (!is_users && !pieces[4].starts_with("expected")) continue;
    const std::size_t number = std::clamp<std::size_t>(
        is_users ? parse_number<std::size_t>(pieces[2]).value_or(1) : SIZE_MAX, 1, lines.size());
    errors.push_back(
        fmt::format("{}:{}{}: error: {}\n    {}", name_, number, file == kUsersFile ? ':' + pieces[3] : "",
                    file == kSlidersFile ? "OpenCL C uses this name itself; call the slider something else"
                                         : in_plain_words(pieces[4], declared_.signature),
                    lines[number - 1]));
    if (file == kSlidersFile || errors.size() == kMostErrors) break;
  }
  // A linker names no line.
  return errors.empty() ? fmt::format("{}: error: {}", name_, join(split(trim(log), '\n'), " "))
                        : join(errors, "\n");
}

}  // namespace clscope::sketch
