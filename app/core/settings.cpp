#include "core/settings.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "platform/error.hpp"

namespace clscope {

Settings::Settings(const std::vector<Parameter>& parameters) {
  for (const Parameter& parameter : parameters) entries_.push_back({parameter, default_of(parameter)});
}

void Settings::set(std::string_view name, std::string_view text) {
  Entry& entry = entries_[position(name)];
  entry.value = parse_value(entry.parameter, text);
}

void Settings::apply(std::string_view assignments) {
  for (const std::string& text : split(assignments, ' ')) {
    if (text.empty()) continue;
    const Assignment assignment = parse_assignment(text);
    set(assignment.name, assignment.value);
  }
}

void Settings::set_nearest(const RealParam& parameter, double number) {
  // People read these in presets and talks, and seven digits are finer than a pixel.
  const double rounded = parse_number<double>(fmt::format("{:.7g}", number)).value_or(number);
  set(parameter.name, format_value(parameter, std::clamp(rounded, parameter.min, parameter.max)));
}

void Settings::resolve(const Parameter& parameter, const Value& value) {
  if (is(parameter, kAuto)) set(name_of(parameter), format_value(parameter, value));
}

bool Settings::has(std::string_view name) const {
  return std::ranges::count(entries_, name, &Entry::name) > 0;
}

bool Settings::is(const Parameter& parameter, std::string_view word) const {
  const auto* value = std::get_if<std::string>(&entries_[position(name_of(parameter))].value);
  return value != nullptr && *value == word;
}

std::vector<std::string> Settings::changes() const {
  std::vector<std::string> changes;
  for (const Entry& entry : entries_) {
    if (entry.value != default_of(entry.parameter)) {
      changes.push_back(fmt::format("{}={}", entry.name(), entry.text()));
    }
  }
  return changes;
}

std::size_t Settings::position(std::string_view name) const {
  const auto found = std::ranges::find(entries_, name, &Entry::name);
  if (found == entries_.end()) {
    throw UsageError("unknown parameter '{}'; there are {}", name, list_names(entries_, &Entry::name));
  }
  return found - entries_.begin();
}

Assignment parse_assignment(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos) throw UsageError("'{}' is not of the form NAME=VALUE", text);
  return {lower_case(trim(text.substr(0, equals))), std::string(trim(text.substr(equals + 1)))};
}

}  // namespace clscope
