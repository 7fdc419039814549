#pragma once

#include <array>

#include "graphics/view.hpp"

namespace clscope::picture_view {

constexpr std::array<std::string_view, 2> kAfters{"result", "removed"};
constexpr std::array<std::string_view, 2> kAfterLabels{"Result", "What was removed"};
constexpr ChoiceParam kAfter{
    .name = "view",
    .label = "Right side",
    .choices = kAfters,
    .choice_labels = kAfterLabels,
    .help = "Right of the line: the result, or what was removed, four times as strong"};
constexpr RealParam kZoom{
    .name = "zoom", .initial = 1, .min = 1, .max = 64, .help = "Magnification; 1 fits the whole picture"};
constexpr RealParam kPanX{.name = "pan_x",
                          .label = "Pan across",
                          .initial = 0.5,
                          .min = 0,
                          .max = 1,
                          .help = "The part of the picture in view, from left to right"};
constexpr RealParam kPanY{.name = "pan_y",
                          .label = "Pan down",
                          .initial = 0.5,
                          .min = 0,
                          .max = 1,
                          .help = "The part of the picture in view, from top to bottom"};

/// Where a picture lies on the canvas. It is centred along an axis on which it fits, and otherwise leaves no
/// gap at either end.
struct Placement {
  Placement(Extent picture, const Settings& look, Extent canvas);

  /// How many filtered taps along each axis average the texels under one pixel.
  [[nodiscard]] int taps(bool hurried) const;

  double scale;       ///< Pixels to a texel.
  glm::dvec2 size;    ///< In pixels.
  glm::dvec2 centre;  ///< The point at the canvas's middle, in 0..1 from the picture's top left.
  glm::dvec2 corner;  ///< The top left, on a whole pixel so that a picture at its own size stays sharp.
};

ViewType type();

Painter paint(Arrays data, const Settings& look, Extent canvas);

}  // namespace clscope::picture_view
