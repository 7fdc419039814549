#pragma once

#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "core/extent.hpp"

namespace clscope {

// A parameter is declared once, as one of the four structs below. The command line, the panel, the reports
// and the docs all come from that declaration. An `automatic` parameter starts as the word "auto", which the
// scene replaces with a value through Settings::resolve; `initial` is then only where a slider starts.
// `name` is for --set and reports. The window shows `label`, or without one, as_words(name).

struct IntParam {
  std::string_view name;
  std::string_view label;
  int initial = 0;
  int min = 0;
  int max = 0;
  int step = 1;  ///< Allowed values are min + k * step.
  bool automatic = false;
  std::string_view help;
};

struct RealParam {
  std::string_view name;
  std::string_view label;
  double initial = 0;
  double min = 0;
  double max = 0;
  bool automatic = false;
  std::string_view help;
};

/// One of a few words; the first is the default, unless it is automatic.
struct ChoiceParam {
  std::string_view name;
  std::string_view label;
  std::span<const std::string_view> choices;
  std::span<const std::string_view> choice_labels = {};  ///< One for each choice, or none.
  bool automatic = false;
  std::string_view help;
};

/// "WxH" or "WxHxD", or one number for every side.
struct ExtentParam {
  std::string_view name;
  std::string_view label;
  Extent initial;
  int dimensions = 2;
  int min = 1;  ///< Of each side.
  int max = 1;
  std::span<const std::string_view> words = {};    ///< Also accepted; the first, if any, is the default.
  std::span<const std::string_view> presets = {};  ///< Sizes that the panel offers.
  std::string_view help;
};

using Parameter = std::variant<IntParam, RealParam, ChoiceParam, ExtentParam>;
using Value = std::variant<int, double, std::string, Extent>;

constexpr std::string_view kAuto = "auto";

std::string_view name_of(const Parameter& parameter);
std::string_view help_of(const Parameter& parameter);
/// An identifier as the window shows it: "frames_ahead" becomes "Frames ahead", and "gl-tiled" "OpenGL
/// tiled".
std::string as_words(std::string_view name);
std::string label_of(const Parameter& parameter);
/// The label of one of the parameter's choices, or of "auto".
std::string label_of(const ChoiceParam& parameter, std::string_view choice);
Value default_of(const Parameter& parameter);
/// What it accepts, in words: "3 to 35 in steps of 2".
std::string range_of(const Parameter& parameter);

/// Throws UsageError unless `text` spells a value that the parameter accepts.
Value parse_value(const Parameter& parameter, std::string_view text);
/// The text that parse_value reads back to the same value.
std::string format_value(const Parameter& parameter, const Value& value);

template <class... Functions>
struct Overloaded : Functions... {
  using Functions::operator()...;
};
template <class... Functions>
Overloaded(Functions...) -> Overloaded<Functions...>;

}  // namespace clscope
