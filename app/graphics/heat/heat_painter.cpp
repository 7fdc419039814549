// The CPU reference of glsl/heat/. Doubles hold every float, so it needs none of the shader's rescaling.
#include <glm/common.hpp>

#include "core/heat_guide.hpp"
#include "graphics/heat/heat_look.hpp"
#include "graphics/view.hpp"

namespace clscope::heat_view {
namespace {

constexpr glm::dvec3 kNotANumber{1, 0, 1};

/// Returns nothing where the map has no element.
std::optional<glm::dvec3> map_colour(const Pane& pane, const Array& guide, const Array& values,
                                     glm::dvec2 position) {
  const Extent map = pane.map;
  const glm::dvec2 place = pane.place_of(position);
  if (!Rectangle{{0, 0}, to_vector(map)}.contains(place)) return std::nullopt;
  const glm::ivec2 nearest(pane.shows_error ? place * to_vector(guide.size()) / to_vector(map) : place);
  const Index cell{nearest.x, nearest.y};
  const std::size_t element =
      Layout{map}.offset(pane.shows_error ? guide_sample(cell, guide.size(), map) : cell);
  if (element >= values.size().count()) return std::nullopt;

  double number = values.number(element);
  if (!std::isfinite(number)) return kNotANumber;
  if (pane.shows_error) {
    std::array<double, 3> exact{};
    guide.read(cell, exact);
    number = (number - exact[0] - exact[1]) / exact[2];
  }
  return pane.colours.at(pane.scale.tone(number));
}

}  // namespace

Painter paint(Arrays data, const Settings& look, Extent canvas) {
  return [canvas, arrays = std::vector(data.begin(), data.end()),
          panes = panes_of(data, look, canvas)](glm::dvec2 position) {
    for (const Pane& pane : panes) {
      if (pane.bar && pane.bar->contains(position))
        return pane.colours.at((position.x - pane.bar->low.x) / pane.bar->size.x);
      if (!pane.frame.contains(position)) continue;
      if (const auto colour = map_colour(pane, *arrays.front(), *arrays[pane.array], position))
        return *colour;
    }
    return backdrop(position, canvas);
  };
}

}  // namespace clscope::heat_view
