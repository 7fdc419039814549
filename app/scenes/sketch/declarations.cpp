#include "scenes/sketch/declarations.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>

#include "core/text.hpp"
#include "platform/error.hpp"
#include "scenes/catalogue.hpp"
#include "scenes/sketch/tokens.hpp"

namespace clscope::sketch {
namespace {

struct Function {
  std::string_view name;
  ViewKind view;
  std::string_view signature;
};
constexpr std::array<Function, 3> kFunctions{
    {{"vertex", ViewKind::kMesh, "float3 vertex(float2 uv, Frame frame)"},
     {"pixel", ViewKind::kPicture, "float4 pixel(float2 uv, Frame frame)"},
     {"voxel", ViewKind::kVolume, "float voxel(float3 place, Frame frame)"}}};

struct Helper {
  std::string_view name;
  std::string_view parameters;
  bool needs_picture;
};
constexpr std::array<Helper, 4> kHelpers{{{"hash", "place", false},
                                          {"noise", "place", false},
                                          {"input", "uv, frame", true},
                                          {"previous", "uv, frame", true}}};

/// Frame's fields, and the parameters that mean something in any scene or report.
constexpr std::array<std::string_view, 10> kTakenNames{
    "time", "number", "size", "mouse", "mesh", "mouse_x", "mouse_y", "frames_ahead", "parts", "check"};

constexpr std::string_view kSliderForm = "SLIDER(height, 0.1f, 0.0f, 0.5f)";

[[noreturn]] void refuse(std::string_view name, int line, std::string_view words) {
  throw UsageError("{}:{}: error: {}", name, line, words);
}

class Parser {
 public:
  Parser(std::string_view name, std::string_view text) : name_(name), tokens_(tokens_of(text)) {}

  [[nodiscard]] bool has_function() const {
    return std::ranges::any_of(kFunctions,
                               [&](const Function& one) { return line_of_function(one.name) > 0; });
  }

  Declarations parse() {
    const Function& function = only_function();
    found_.view = function.view;
    found_.signature = function.signature;
    for (std::size_t place = 0; place < tokens_.size(); ++place) {
      const Token& token = tokens_[place];
      if (token.text == "SLIDER" && !token.is_in_directive) add_slider(place);
      if (token.text == "#" && text_at(place + 1) == "include")
        refuse(name_, token.line, "a sketch is one file, and cannot include another");
      found_.uses_mouse |= token.text == "mouse";
      found_.uses_time |= token.text == "time" || token.text == "number";
    }
    for (const Helper& helper : kHelpers) add_if_called(helper);
    return found_;
  }

 private:
  /// Nothing outside the tokens, which includes the place before the first.
  [[nodiscard]] std::string_view text_at(std::size_t place) const {
    return place < tokens_.size() ? tokens_[place].text : "";
  }

  /// The places at which this name stands before an opening bracket, or is defined as a macro.
  [[nodiscard]] std::vector<std::size_t> uses_of(std::string_view function) const {
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < tokens_.size(); ++place) {
      if (text_at(place) == function && (text_at(place + 1) == "(" || text_at(place - 1) == "define"))
        places.push_back(place);
    }
    return places;
  }

  /// A function's name follows its type where it is defined, and follows no name where it is called.
  [[nodiscard]] bool is_definition(std::size_t place) const {
    const std::string_view before = text_at(place - 1);
    if (tokens_[place].is_in_directive) return before == "define";
    return place > 0 && tokens_[place - 1].is_name() && before != "return" && before != "else";
  }

  /// Where a function of this name that takes a Frame is defined, or 0. With no Frame, it is the user's
  /// helper.
  [[nodiscard]] int line_of_function(std::string_view function) const {
    for (const std::size_t place : uses_of(function)) {
      constexpr std::size_t kLongestSignature = 16;
      for (std::size_t next = place; next < place + kLongestSignature && text_at(next) != ")"; ++next) {
        if (text_at(next) == "Frame") return tokens_[place].line;
      }
    }
    return 0;
  }

  [[nodiscard]] const Function& only_function() const {
    const Function* only = nullptr;
    for (const Function& function : kFunctions) {
      const int line = line_of_function(function.name);
      if (line > 0 && only != nullptr) {
        refuse(name_, std::max(line, line_of_function(only->name)),
               fmt::format("a sketch defines either {} or {}, and this one has both", only->name,
                           function.name));
      }
      if (line > 0) only = &function;
    }
    if (only != nullptr) return *only;
    for (const Function& function : kFunctions) {
      for (const std::size_t place : uses_of(function.name)) {
        if (is_definition(place))
          refuse(name_, tokens_[place].line, fmt::format("write it as {}", function.signature));
      }
    }
    throw UsageError("{}: error: a sketch defines one of {}", name_,
                     list_names(kFunctions, &Function::signature));
  }

  void add_if_called(const Helper& helper) {
    const std::vector<std::size_t> uses = uses_of(helper.name);
    if (uses.empty() || std::ranges::any_of(uses, [&](std::size_t place) { return is_definition(place); }))
      return;
    if (helper.needs_picture && found_.view != ViewKind::kPicture)
      refuse(name_, tokens_[uses.front()].line,
             fmt::format("only a sketch with pixel can call {}", helper.name));
    found_.helpers[helper.name] = helper.parameters;
  }

  /// Reads a comma and a number with any sign, and moves `place` past them.
  [[nodiscard]] std::optional<double> next_number(std::size_t& place) const {
    if (text_at(place++) != ",") return std::nullopt;
    const double sign = text_at(place) == "-" ? -1 : 1;
    if (text_at(place) == "-" || text_at(place) == "+") ++place;
    std::string_view digits = text_at(place++);
    if (digits.ends_with('f') || digits.ends_with('F')) digits.remove_suffix(1);
    const std::optional<double> number = parse_number<double>(digits);
    return number && std::abs(*number) < 1e38 ? std::optional(sign * *number + 0.0) : std::nullopt;
  }

  void add_slider(std::size_t start) {
    const int line = tokens_[start].line;
    std::size_t place = start + 3;
    const auto initial = next_number(place);
    const auto least = next_number(place);
    const auto most = next_number(place);
    if (!initial || !least || !most || text_at(place) != ")" || text_at(start + 1) != "(" ||
        !tokens_[start + 2].is_name()) {
      refuse(name_, line,
             fmt::format("a slider is a name and three plain numbers (initial, least, most), as in {}",
                         kSliderForm));
    }
    const std::string field(text_at(start + 2));
    const Slider slider{field,
                        {.name = lasting_text(lower_case(field)),
                         .initial = *initial,
                         .min = *least,
                         .max = *most,
                         .help = lasting_text("The sketch's frame." + field)},
                        line};
    const std::string_view name = slider.parameter.name;
    if (*least >= *most)
      refuse(name_, line,
             fmt::format("the least value of {}, {}, must be below its most, {}", field, *least, *most));
    if (*initial < *least || *initial > *most) {
      refuse(name_, line,
             fmt::format("{} starts at {}, outside its range of {} to {}; the order is initial, least, most",
                         field, *initial, *least, *most));
    }
    if (std::ranges::count(kTakenNames, name) > 0 || name.starts_with("clscope_"))
      refuse_taken_name(name_, slider);
    for (const Slider& earlier : found_.sliders) {
      if (earlier.parameter.name == name)
        refuse(name_, line,
               fmt::format("line {} already has a slider called {}", earlier.line, earlier.field));
    }
    if (found_.sliders.size() == kMostSliders)
      refuse(name_, line, fmt::format("a sketch has at most {} sliders", kMostSliders));
    found_.sliders.push_back(slider);
  }

  std::string_view name_;
  std::vector<Token> tokens_;
  Declarations found_;
};

}  // namespace

Declarations declarations_of(std::string_view name, std::string_view text) {
  return Parser(name, text).parse();
}

bool defines_sketch_function(std::string_view text) { return Parser("", text).has_function(); }

void refuse_taken_name(std::string_view name, const Slider& slider) {
  refuse(name, slider.line,
         fmt::format("clscope uses the name {} itself; call this slider something else", slider.field));
}

}  // namespace clscope::sketch
