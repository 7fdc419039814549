#include "core/parameter.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <optional>
#include <vector>

#include "core/text.hpp"
#include "platform/error.hpp"

namespace clscope {
namespace {

/// "1.0" for 1, so that a range shows that it takes fractions.
std::string with_point(double number) {
  const std::string text = fmt::format("{}", number);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

/// The words that a parameter accepts in place of a number. The first is its default.
std::vector<std::string> words_of(const Parameter& parameter) {
  using Words = std::vector<std::string>;
  return std::visit(
      Overloaded{[](const ChoiceParam& choice) {
                   Words words(choice.choices.begin(), choice.choices.end());
                   if (choice.automatic) words.emplace(words.begin(), kAuto);
                   return words;
                 },
                 [](const ExtentParam& extent) { return Words(extent.words.begin(), extent.words.end()); },
                 [](const auto& number) { return number.automatic ? Words{std::string(kAuto)} : Words{}; }},
      parameter);
}

std::optional<Value> parse_numbers(const IntParam& parameter, const std::string& text) {
  const auto number = parse_number<int>(text);
  if (!number || *number < parameter.min || *number > parameter.max) return std::nullopt;
  return (*number - parameter.min) % parameter.step == 0 ? number : std::nullopt;
}

std::optional<Value> parse_numbers(const RealParam& parameter, const std::string& text) {
  const auto number = parse_number<double>(text);
  return number && *number >= parameter.min && *number <= parameter.max ? number : std::nullopt;
}

std::optional<Value> parse_numbers(const ChoiceParam& /*parameter*/, const std::string& /*text*/) {
  return std::nullopt;
}

std::optional<Value> parse_numbers(const ExtentParam& parameter, const std::string& text) {
  std::vector<int> sides;
  for (const std::string& piece : split(text, 'x')) {
    const auto side = parse_number<int>(piece);
    if (!side || *side < parameter.min || *side > parameter.max) return std::nullopt;
    sides.push_back(*side);
  }
  if (sides.size() == 1) sides.assign(parameter.dimensions, int{sides[0]});
  if (std::ssize(sides) != parameter.dimensions) return std::nullopt;
  sides.resize(3, 1);
  return Extent{sides[0], sides[1], sides[2]};
}

}  // namespace

std::string_view name_of(const Parameter& parameter) {
  return std::visit([](const auto& typed) { return typed.name; }, parameter);
}

std::string_view help_of(const Parameter& parameter) {
  return std::visit([](const auto& typed) { return typed.help; }, parameter);
}

std::string as_words(std::string_view name) {
  static const std::map<std::string_view, std::string_view> spellings{
      {"cpu", "CPU"}, {"gpu", "GPU"}, {"gl", "OpenGL"}, {"2d", "2D"}, {"3d", "3D"}};
  std::string spaced(name);
  std::ranges::replace_if(
      spaced, [](char letter) { return letter == '_' || letter == '-'; }, ' ');
  std::vector<std::string> words = split(spaced, ' ');
  for (std::string& word : words) {
    if (const auto known = spellings.find(word); known != spellings.end()) word = known->second;
  }
  std::string label(trim(join(words, " ")));
  if (!label.empty()) label[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(label[0])));
  return label;
}

std::string label_of(const Parameter& parameter) {
  const std::string_view label = std::visit([](const auto& typed) { return typed.label; }, parameter);
  return label.empty() ? as_words(name_of(parameter)) : std::string(label);
}

std::string label_of(const ChoiceParam& parameter, std::string_view choice) {
  const std::size_t place = std::ranges::find(parameter.choices, choice) - parameter.choices.begin();
  return place < parameter.choice_labels.size() ? std::string(parameter.choice_labels[place])
                                                : as_words(choice);
}

Value default_of(const Parameter& parameter) {
  if (const auto words = words_of(parameter); !words.empty()) return words.front();
  return std::visit(Overloaded{[](const ChoiceParam&) { return Value(); },
                               [](const auto& typed) { return Value(typed.initial); }},
                    parameter);
}

std::string range_of(const Parameter& parameter) {
  std::vector<std::string> forms = words_of(parameter);
  std::visit(Overloaded{[](const ChoiceParam&) {},
                        [&](const IntParam& whole) {
                          forms.push_back(fmt::format("{} to {}", whole.min, whole.max));
                          if (whole.step != 1) forms.back() += fmt::format(" in steps of {}", whole.step);
                        },
                        [&](const RealParam& real) {
                          forms.push_back(with_point(real.min) + " to " + with_point(real.max));
                        },
                        [&](const ExtentParam& extent) {
                          forms.push_back(fmt::format("{} with sides {} to {}",
                                                      extent.dimensions == 3 ? "N or WxHxD" : "WxH",
                                                      extent.min, extent.max));
                        }},
             parameter);
  std::string last = forms.back();
  forms.pop_back();
  return forms.empty() ? last : join(forms) + " or " + last;
}

Value parse_value(const Parameter& parameter, std::string_view text) {
  std::string plain = lower_case(trim(text));
  if (std::ranges::count(words_of(parameter), plain) > 0) return plain;
  if (auto value = std::visit([&](const auto& typed) { return parse_numbers(typed, plain); }, parameter)) {
    return *value;
  }
  throw UsageError("{} must be {}, not '{}'", name_of(parameter), range_of(parameter), text);
}

std::string format_value(const Parameter& parameter, const Value& value) {
  return std::visit(
      Overloaded{[&](Extent size) { return to_string(size, std::get<ExtentParam>(parameter).dimensions); },
                 [](const auto& plain) { return fmt::format("{}", plain); }},
      value);
}

}  // namespace clscope
