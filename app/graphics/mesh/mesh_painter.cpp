// The mesh view on the CPU: a small float64 rasteriser, and the lighting of glsl/mesh/lit.frag.
#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>
#include <memory>

#include "graphics/mesh/mesh_view.hpp"
#include "graphics/view.hpp"

namespace clscope::mesh_view {
namespace {

using glm::dvec2;
using glm::dvec3;

struct Vertex {
  glm::vec3 position;
  glm::vec3 normal;
};

struct Surface {
  dvec3 position{0};
  dvec3 normal{0};
};

double area(dvec2 a, dvec2 b) { return a.x * b.y - a.y * b.x; }

/// Finds the nearest triangle at any position on the canvas. The whole mesh is in front of the camera.
class Rasteriser {
 public:
  Rasteriser(const Array& vertices, const OrbitCamera& camera, Extent canvas)
      : vertices_(vertices.as<Vertex>()),
        canvas_(canvas),
        columns_(vertices.size().x),
        cells_at_pixel_(canvas.count()) {
    for (const Vertex& vertex : vertices_) {
      const glm::dvec4 clip = camera.to_clip * glm::dvec4(vertex.position, 1);
      projected_.emplace_back((dvec2(clip) / clip.w + 1.0) / 2.0 * to_vector(canvas), 1 / clip.w);
    }
    for (int corner = 0; corner + columns_ < std::ssize(projected_); ++corner) {
      if (corner % columns_ != columns_ - 1) bin_cell(corner);
    }
  }

  [[nodiscard]] std::optional<Surface> at(dvec2 position) const {
    std::optional<Surface> nearest;
    double nearness = 0;
    const glm::ivec2 pixel(position);
    for (const int corner : cells_at_pixel_[pixel.y * canvas_.x + pixel.x]) {
      const int below = corner + columns_;
      for (const glm::ivec3 triangle :
           {glm::ivec3(corner, below, corner + 1), glm::ivec3(corner + 1, below, below + 1)}) {
        const dvec3 weights = weights_over_w(triangle, position);
        if (std::isnan(weights.x)) return Surface{kAnyColour, kAnyColour};
        const double sum = weights.x + weights.y + weights.z;
        if (!glm::all(glm::greaterThanEqual(weights, dvec3(0))) || sum <= nearness) continue;
        nearness = sum;
        nearest = Surface{};
        for (int vertex = 0; vertex < 3; ++vertex) {
          nearest->position += dvec3(vertices_[triangle[vertex]].position) * (weights[vertex] / sum);
          nearest->normal += dvec3(vertices_[triangle[vertex]].normal) * (weights[vertex] / sum);
        }
      }
    }
    return nearest;
  }

 private:
  void bin_cell(int corner) {
    dvec2 low(projected_[corner]);
    dvec2 high = low;
    for (const int other : {corner + 1, corner + columns_, corner + columns_ + 1}) {
      low = glm::min(low, dvec2(projected_[other]));
      high = glm::max(high, dvec2(projected_[other]));
    }
    if (!std::isfinite(low.x + low.y + high.x + high.y)) return;
    const glm::ivec2 first(glm::clamp(low, dvec2(0), to_vector(canvas_)));
    const glm::ivec2 last(glm::clamp(high, dvec2(-1), to_vector(canvas_) - 1.0));
    for (int y = first.y; y <= last.y; ++y) {
      for (int x = first.x; x <= last.x; ++x) cells_at_pixel_[y * canvas_.x + x].push_back(corner);
    }
  }

  /// Barycentric weights, each divided by its vertex's w. Their sum is 1/w at the position.
  /// They are NaN on a triangle seen edge on: a driver may snap it onto a pixel centre that it does not
  /// cover, and then extrapolate its attributes without bound.
  [[nodiscard]] dvec3 weights_over_w(glm::ivec3 triangle, dvec2 position) const {
    const dvec3 a = projected_[triangle.x] - dvec3(position, 0);
    const dvec3 b = projected_[triangle.y] - dvec3(position, 0);
    const dvec3 c = projected_[triangle.z] - dvec3(position, 0);
    const dvec3 areas(area(b, c), area(c, a), area(a, b));
    const double longest = std::max({glm::distance(dvec2(a), dvec2(b)), glm::distance(dvec2(b), dvec2(c)),
                                     glm::distance(dvec2(c), dvec2(a))});
    if (glm::length(areas) < longest / 64) return kAnyColour;
    return areas / (areas.x + areas.y + areas.z) * dvec3(a.z, b.z, c.z);
  }

  std::span<const Vertex> vertices_;
  Extent canvas_;
  int columns_;
  std::vector<dvec3> projected_;  ///< Pixel position and 1/w.
  std::vector<std::vector<int>> cells_at_pixel_;
};

dvec3 lit(const Surface& surface, dvec3 eye) {
  const dvec3 to_eye = glm::normalize(eye);
  const dvec3 normal = glm::normalize(surface.normal) * (eye.y < 0 ? -1.0 : 1.0);
  const auto facing = [&](dvec3 direction) {
    return std::max(glm::dot(normal, glm::normalize(direction)), 0.0);
  };
  const dvec3 key = glm::normalize(kToKey);
  const dvec3 fill = glm::normalize(kToFill);

  const double height = surface.position.y;
  const dvec3 low =
      glm::mix(dvec3(0.02, 0.012, 0.16), dvec3(0.0, 0.2, 0.46), glm::smoothstep(-0.13, 0.0, height));
  const dvec3 paint = glm::mix(low, dvec3(0.06, 0.72, 0.66), glm::smoothstep(-0.01, 0.16, height));
  const dvec3 diffuse =
      paint * (0.07 + dvec3(1.25, 1.1, 0.95) * facing(key) + dvec3(0.2, 0.22, 0.4) * facing(fill));
  const double glint = facing(key + to_eye);
  const dvec3 specular = dvec3(1.0, 0.72, 0.42) * (1.5 * std::pow(glint, 128) + 0.16 * std::pow(glint, 16)) +
                         dvec3(0.25, 0.4, 0.7) * std::pow(facing(fill + to_eye), 64);
  const dvec3 rim = dvec3(0.62, 0.13, 0.42) * std::pow(1 - facing(to_eye), 5);
  const dvec3 level = glm::min(glm::sqrt(diffuse + specular + rim), 1.6);
  return level * (1.2 - 0.36 * level);
}

}  // namespace

Painter paint(Arrays data, const Settings& look, Extent canvas) {
  // Its lines come from dFdx and dFdy, whose accuracy OpenGL leaves open.
  if (look[kShading] == "wireframe") return {};
  const OrbitCamera camera = camera_for(look, canvas);
  const auto rasteriser = std::make_shared<const Rasteriser>(*data[0], camera, canvas);
  const bool normals = look[kShading] == "normals";
  return [=](dvec2 position) {
    const std::optional<Surface> surface = rasteriser->at(position);
    if (!surface) return backdrop(position, canvas);
    if (std::isnan(surface->normal.x)) return kAnyColour;
    if (!normals) return lit(*surface, camera.eye);
    const dvec3 normal = glm::normalize(surface->normal);
    return dvec3(normal.x, normal.z, normal.y) / 2.0 + 0.5;
  };
}

}  // namespace clscope::mesh_view
