#include "scenes/sketch/framing.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec4.hpp>
#include <numbers>
#include <vector>

namespace clscope::sketch {
namespace {

using glm::dvec3;

/// How far the surface may reach from the vertical axis, which is as far as the deformer's corners do, and up
/// or down the canvas as the camera first sees it.
constexpr double kWidest = std::numbers::sqrt2;
constexpr double kTallest = 0.84;

/// The greatest `measure` of any point but the last few, so that a spike does not shrink all else to a dot.
template <class Measure>
double reach_of(const std::vector<dvec3>& points, Measure measure) {
  std::vector<double> values(points.size());
  std::ranges::transform(points, values.begin(), measure);
  const auto nearly_greatest = values.end() - 1 - std::ssize(values) / 500;
  std::ranges::nth_element(values, nearly_greatest);
  return *nearly_greatest;
}

/// The flux of a field that spreads from the centre and drifts towards the camera. Only the spreading counts
/// on a closed surface, and on an open one the drift outweighs it.
double flux_through(const Array& grid, const Framing& framing) {
  const auto places = grid.as<glm::vec4>();
  const auto at = [&](int place) {
    return dvec3(glm::vec3(places[place]) - framing.centre) * double{framing.scale};
  };
  const int side = grid.size().x;
  double flux = 0;
  for (int corner = 0; corner + side + 1 < std::ssize(places); ++corner) {
    if (corner % side == side - 1) continue;
    const dvec3 area = glm::cross(at(corner + side) - at(corner + 1), at(corner + side + 1) - at(corner));
    flux += glm::dot(area, (at(corner) + at(corner + side + 1)) / 2.0 + dvec3(0.4, 3, 0.7));
  }
  return flux;
}

}  // namespace

Framing framing_of(std::span<const Array> moments) {
  std::vector<dvec3> points;
  for (const Array& grid : moments) {
    for (const glm::vec4& place : grid.as<glm::vec4>()) {
      if (std::isfinite(place.x + place.y + place.z)) points.emplace_back(place);
    }
  }
  Framing framing;
  if (points.empty()) return framing;
  for (int axis = 0; axis < 3; ++axis) {
    framing.centre[axis] =
        static_cast<float>((reach_of(points, [&](const dvec3& point) { return point[axis]; }) -
                            reach_of(points, [&](const dvec3& point) { return -point[axis]; })) /
                           2);
  }
  const double size = reach_of(points, [&](dvec3 point) {
    point = glm::abs(point - dvec3(framing.centre));
    // The camera looks down by 30 degrees.
    const double wide = std::hypot(point.x, point.z);
    return std::max(wide / kWidest, (0.866 * point.y + 0.5 * wide) / kTallest);
  });
  if (size > 1e-30) framing.scale = static_cast<float>(1 / size);
  double flux = 0;
  for (const Array& grid : moments) flux += flux_through(grid, framing);
  framing.facing = flux < 0 ? -1 : 1;
  return framing;
}

}  // namespace clscope::sketch
