#pragma once

#include <functional>

#include "core/array.hpp"

// What a scene tells the heat view about its values. Show the guide as an input, with Use::kBuffer.
namespace clscope {

/// The columns and rows in which values are drawn. One long row is folded to about 4:3, so the last row may
/// be short.
Extent folded(Extent values);

/// A guide that spreads the colours from `low` to `high`, which is larger. If `low` is positive and `high`
/// over a thousand times as large, the view starts on a logarithmic scale, which shows magnitudes.
Array heat_guide(double low, double high);

struct ExactValue {
  double value = 0;
  double scale = 1;  ///< What the error is divided by. The view colours quotients from 1e-9 to 1e-5.
};

/// The same, with exact values on a grid of at most 128x128 elements of a 2D array, for a pane of errors.
/// `exact` is called from many threads at once.
Array heat_guide(double low, double high, Extent values, const std::function<ExactValue(Index)>& exact);

/// A copy of an operand for the view to draw beside the result, of at most 1024x1024 of its elements. `hints`
/// has its label and the range of its colours.
Array heat_input(const Array& operand, const DisplayHints& hints);

/// The element that a cell of either grid stands for: the one at its middle.
constexpr Index guide_sample(Index cell, Extent grid, Extent values) {
  return {(2 * cell.x + 1) * values.x / (2 * grid.x), (2 * cell.y + 1) * values.y / (2 * grid.y)};
}

}  // namespace clscope
