#pragma once

#include <array>

#include "graphics/view.hpp"

// Draws float32 values as a heat map with a colour bar. Its arrays, all with Use::kBuffer, are:
//
// 1. A guide from core/heat_guide.hpp, whose display hints give the range of the colours. If it has four
//    channels (an exact value as a leading and a trailing float, the error's scale, and nothing), a second
//    pane shows |value - exact| / scale.
// 2. Optionally two heat_inputs: the terms of a sum, or the factors of a matrix product. They stand for the
//    workload's first two operands, which have the size of the values. The guide then has the values' label.
// 3. The values: one channel, in rows with the top one first, or in one long row that the view folds.
//
// A pixel shows the one element under its centre. Denormals count, and a NaN or an infinity is magenta.
namespace clscope::heat_view {

constexpr std::array<std::string_view, 3> kColourScales{kAuto, "linear", "log"};
constexpr std::array<std::string_view, 3> kColourScaleLabels{"Auto", "Linear", "Logarithmic"};
constexpr ChoiceParam kColourScale{.name = "colour_scale",
                                   .choices = kColourScales,
                                   .choice_labels = kColourScaleLabels,
                                   .help = "Colour by value, or by the logarithm of its magnitude"};
constexpr std::array<std::string_view, 2> kShownOrHidden{"shown", "hidden"};
constexpr ChoiceParam kErrorPane{.name = "error_pane",
                                 .label = "Errors",
                                 .choices = kShownOrHidden,
                                 .help = "The map of rounding errors, in a scene that has one"};
constexpr ChoiceParam kInputs{.name = "inputs",
                              .choices = kShownOrHidden,
                              .help = "The maps of the two inputs, in a scene that has them"};
constexpr RealParam kContrast{.name = "contrast",
                              .initial = 1,
                              .min = 0.25,
                              .max = 8,
                              .help = "Narrows the range of the colours about its middle"};

ViewType type();

/// A view that reads no more than `most_texels` through one buffer texture, which is the driver's limit.
std::unique_ptr<View> create(const Sources& sources, int most_texels);

Painter paint(Arrays data, const Settings& look, Extent canvas);

}  // namespace clscope::heat_view
