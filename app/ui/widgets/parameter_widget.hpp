#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "scenes/scene.hpp"

namespace clscope {

/// Where the widgets of the panel's rows start.
float label_column();
/// Starts a row of the panel with its label, and leaves the cursor where the widget goes.
void row_label(std::string_view label, std::string_view help);

/// The label of one of the scene's variants, or of a word such as "auto".
std::string variant_label(const Scene& scene, std::string_view name);

/// A row with a list of the scene's variants after the entry `first`, such as "auto". Returns the one picked.
/// `running` is the variant that `first` stands for, if that is known.
std::optional<std::string> variant_row(const char* label, const char* help, const Scene& scene,
                                       const char* first, const std::string& chosen,
                                       std::string_view running = {});

struct Offer {
  std::string label;
  std::string value;
};

/// A text field with a list beside it. Returns what was entered or picked.
std::optional<std::string> text_with_offers(const std::string& value, const std::string& hint,
                                            const std::function<std::vector<Offer>()>& offers);

/// A slider with no label. Returns the user's new value as text.
std::optional<std::string> bare_slider(const RealParam& parameter, double value, float width);

/// A row that edits one parameter. `in_use` is the value that "auto" has become, or else the entry's own.
/// Returns the user's new value as text, for Settings::set to judge.
std::optional<std::string> parameter_widget(const Settings::Entry& entry, const Value& in_use);

}  // namespace clscope
