#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/parameter.hpp"

namespace clscope {

/// Values for a list of parameters. Every change goes through set(), so all values are in range.
class Settings {
 public:
  struct Entry {
    Parameter parameter;
    Value value;
    [[nodiscard]] std::string_view name() const { return name_of(parameter); }
    [[nodiscard]] std::string text() const { return format_value(parameter, value); }
    bool operator==(const Entry& other) const { return name() == other.name() && value == other.value; }
  };

  Settings() = default;
  explicit Settings(const std::vector<Parameter>& parameters);

  /// Throws UsageError for an unknown name or a bad value, and then changes nothing.
  void set(std::string_view name, std::string_view text);
  /// Sets each of "name=value name=value".
  void apply(std::string_view assignments);
  /// Sets the value in range that is nearest to `number`.
  void set_nearest(const RealParam& parameter, double number);
  /// Replaces "auto" with `value`, so that reports show what was used. Other values stay.
  void resolve(const Parameter& parameter, const Value& value);

  [[nodiscard]] bool has(std::string_view name) const;
  /// Whether the value is this word, such as kAuto.
  [[nodiscard]] bool is(const Parameter& parameter, std::string_view word) const;

  // For a number or a size, the value must not be a word: test for that, or resolve it, first.
  int operator[](const IntParam& parameter) const { return get<int>(parameter.name); }
  double operator[](const RealParam& parameter) const { return get<double>(parameter.name); }
  const std::string& operator[](const ChoiceParam& parameter) const {
    return get<std::string>(parameter.name);
  }
  Extent operator[](const ExtentParam& parameter) const { return get<Extent>(parameter.name); }

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  /// "name=value" for each value that is not the default.
  [[nodiscard]] std::vector<std::string> changes() const;
  bool operator==(const Settings&) const = default;

 private:
  template <class T>
  [[nodiscard]] const T& get(std::string_view name) const {
    return std::get<T>(entries_[position(name)].value);
  }
  [[nodiscard]] std::size_t position(std::string_view name) const;

  std::vector<Entry> entries_;
};

struct Assignment {
  std::string name;
  std::string value;
};

/// Splits "name=value". Throws UsageError.
Assignment parse_assignment(std::string_view text);

}  // namespace clscope
