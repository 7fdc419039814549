#pragma once

#include <optional>
#include <vector>

#include "graphics/colour_map.hpp"
#include "graphics/heat/heat_view.hpp"
#include "graphics/picture/picture_view.hpp"

// The layout and colour scales that follow from a look. The shaders, the painter and the captions share them.
namespace clscope::heat_view {

/// Whole pixels of the canvas.
struct Rectangle {
  glm::dvec2 low;
  glm::dvec2 size;

  [[nodiscard]] glm::dvec2 at(glm::dvec2 share) const { return low + share * size; }
  [[nodiscard]] bool contains(glm::dvec2 position) const;
};

/// How a number becomes a tone, which runs from 0 to 1 along the colour bar.
struct Scale {
  bool is_logarithmic = false;
  double low = 0;  ///< The number with tone 0, or else the binary logarithm of its magnitude.
  double width = 1;

  [[nodiscard]] double tone(double number) const;
  [[nodiscard]] double number(double tone) const;
};

struct Pane {
  std::size_t array = 0;  ///< The one that it draws, among the view's.
  bool shows_error = false;
  Rectangle frame;
  std::optional<Rectangle> bar;
  Scale scale;
  ColourMap colours;
  Extent map;         ///< The columns and rows of that array.
  glm::dvec2 corner;  ///< The top left of the whole map, which lies outside the frame when it is zoomed.
  glm::dvec2 pixels_per_element{1};

  /// Where a position on the canvas lies, in elements from the map's top left.
  [[nodiscard]] glm::dvec2 place_of(glm::dvec2 position) const {
    return (position - corner) * glm::dvec2(1, -1) / pixels_per_element;
  }
};

/// Whether the view's first array holds exact values, which a map of errors needs.
inline bool has_exact_values(const Layout& first) { return first.channels == 4; }
/// Whether a view with this many arrays has two inputs, which are then its second and third.
constexpr bool has_inputs(std::size_t arrays) { return arrays == 4; }

/// Lays out the pane of values, then any pane of errors, and then any two panes of inputs.
std::vector<Pane> panes_of(Storages data, const Settings& look, Extent canvas);
std::vector<Pane> panes_of(Arrays data, const Settings& look, Extent canvas);

// These three are the view's words and marks, in heat_labels.cpp. ViewType describes them.
std::vector<Caption> captions(std::string_view subject, Storages data, const Settings& look, Extent canvas);
Probe probe(glm::dvec2 position, Storages data, const Settings& look, Extent canvas);
Probe idle_probe(double seconds, Storages data, const Settings& look, Extent canvas);

}  // namespace clscope::heat_view
