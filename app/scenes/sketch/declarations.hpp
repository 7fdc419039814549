#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/parameter.hpp"
#include "core/view_kind.hpp"

namespace clscope::sketch {

constexpr std::size_t kMostSliders = 32;

struct Slider {
  std::string field;    ///< Its name in Frame.
  RealParam parameter;  ///< Its name is the field's in lower case, as --set has it.
  int line = 0;
};

/// What clscope must know of a sketch before a compiler sees it.
struct Declarations {
  ViewKind view = ViewKind::kMesh;
  std::string_view signature;  ///< Of the function that it defines, as that should be written.
  std::vector<Slider> sliders;
  /// The functions of ours that it calls and does not define, each with its parameters.
  std::map<std::string_view, std::string_view> helpers;
  bool uses_mouse = false;
  bool uses_time = false;

  [[nodiscard]] bool reads_input() const { return helpers.contains("input"); }
  [[nodiscard]] bool reads_previous() const { return helpers.contains("previous"); }
};

/// Throws UsageError, with `name` and the line in its message.
Declarations declarations_of(std::string_view name, std::string_view text);

/// Whether the text has one of the three functions, however wrong the rest of it is.
bool defines_sketch_function(std::string_view text);

/// Throws the UsageError for a slider whose name clscope needs for something else.
[[noreturn]] void refuse_taken_name(std::string_view name, const Slider& slider);

}  // namespace clscope::sketch
