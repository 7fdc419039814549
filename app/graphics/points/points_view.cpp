#include "graphics/points/points_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>
#include <memory>

#include "graphics/points/lights.hpp"
#include "graphics/shader.hpp"

namespace clscope::points_view {
namespace {

constexpr RealParam starting_at(double initial, RealParam parameter) {
  parameter.initial = initial;
  return parameter;
}

/// The most bodies in a hurried draw. More would stall the panel on a software renderer.
constexpr int kHurriedBodies = 60'000;

/// `radius` is in units of the canvas's shorter side, and `light` is that of all the bodies, spread over a
/// square of that side. A spot is about `texels` in radius where the layer can be coarse.
Layer make_layer(Extent canvas, int bodies, double radius, double texels, double light, double falloff) {
  const double side = std::min(canvas.x, canvas.y);
  Layer layer{.shrink = std::max(static_cast<int>(std::lround(radius * side / texels)), 1),
              .bodies = bodies,
              .falloff = falloff};
  // A smaller spot would twinkle as it crosses texels.
  layer.radius = std::max(radius * side / layer.shrink, 1.6);
  layer.margin = static_cast<int>(layer.radius) + 2;
  const Extent inner = divide_up(canvas, {layer.shrink, layer.shrink});
  layer.size = {inner.x + 2 * layer.margin, inner.y + 2 * layer.margin};
  // A handful of bodies should be stars too, and not each as bright as a galaxy.
  const double shares =
      kBrightest * (std::pow(1 + std::max(bodies, 1000) / kBrightest, 1 + falloff) - 1) / (1 + falloff);
  layer.peak = light / shares * std::pow(side / (layer.radius * layer.shrink), 2);
  return layer;
}

class PointsView : public View {
 public:
  explicit PointsView(const Sources& sources)
      : blended_(Lights::blended(sources)),
        counted_(prefers_compute_shaders() ? Lights::counted(sources) : nullptr),
        errors_(sources, "glsl/points/errors.vert", "glsl/points/errors.frag"),
        tone_map_(sources, "glsl/points/tone_map.frag") {}

  void draw(Storages data, const Settings& look, const Canvas& canvas) override {
    const auto target = static_cast<GLuint>(gl_limit(GL_DRAW_FRAMEBUFFER_BINDING));
    const int bodies = data[0]->layout().size.x;
    const Layers layers =
        layers_for(canvas.hurried() ? std::min(bodies, kHurriedBodies) : bodies, look, canvas.size);
    Lights& lights = counted_ && Lights::can_count(layers) ? *counted_ : *blended_;
    lights.add_up(*data[0], layers, projection_for(look, canvas.size), canvas.size);

    glBindFramebuffer(GL_FRAMEBUFFER, target);
    glViewport(0, 0, canvas.size.x, canvas.size.y);
    tone_map_.use();
    tone_map_.set("canvas", to_vector(canvas.size));
    for (int place = 0; const Layer& layer : layers) {
      tone_map_.set_texture(fmt::format("layers[{}]", place).c_str(), place, lights.light(place));
      tone_map_.set(fmt::format("scales[{}]", place).c_str(),
                    1.0 / (to_vector(layer.size) * static_cast<double>(layer.shrink)));
      tone_map_.set(fmt::format("corners[{}]", place).c_str(),
                    static_cast<double>(layer.margin) / to_vector(layer.size));
      ++place;
    }
    tone_map_.draw();
  }

  void draw_errors(Storages data, const Storage& errors, const Settings& look,
                   const Canvas& canvas) override {
    const int bodies = data[0]->layout().size.x;
    errors_.use();
    errors_.set("to_clip", projection_for(look, canvas.size));
    errors_.set("bodies", bodies);
    errors_.set("radius", std::max(std::min(canvas.size.x, canvas.size.y) / 300.0, 1.5));
    errors_.set_texture("errors", 0, errors);
    draw_points(vertex_array_, *data[0], bodies);
  }

  void react(const Gesture& gesture, Storages /*data*/, Settings& look) const override {
    orbit(gesture, look);
  }

 private:
  std::unique_ptr<Lights> blended_;
  std::unique_ptr<Lights> counted_;  ///< Null unless compute shaders are preferred.
  Shader errors_;
  ScreenShader tone_map_;
  VertexArrayHandle vertex_array_;
};

}  // namespace

Layers layers_for(int bodies, const Settings& look, Extent canvas) {
  // Zooming spreads the same stars over more pixels, so each is made brighter and its glow wider.
  const double zoom = look[kOrbitZoom];
  const double light = std::exp2(look[kExposure]) * std::pow(zoom, 1.5);
  // The glow is just wide enough to join neighbouring stars, and so gets finer as there are more.
  const int glowing = std::min(bodies, 250'000);
  const double spacing = std::cbrt(16'000.0 / std::max(glowing, 6000)) * std::sqrt(zoom);
  // The more stars, the more of the light goes to the first, or all would melt into a smooth mist.
  const double falloff = -std::clamp(0.5 + 0.09 * std::log(bodies / 16'000.0), 0.5, 0.95);
  return {make_layer(canvas, bodies, 0.0028, 12, 0.11 * light, falloff),
          make_layer(canvas, glowing, 0.034 * spacing, 4, 0.13 * light, 0),
          make_layer(canvas, std::min(bodies, 4000), 0.16 * std::sqrt(zoom), 6, 0.07 * light, 0)};
}

glm::dmat4 projection_for(const Settings& look, Extent canvas) {
  // The galaxies are seen at a slant, wider than tall, so a narrow canvas needs more room.
  const double radius = std::clamp(4.8 * canvas.y / canvas.x, 3.3, 4.8);
  const OrbitCamera camera = orbit_camera(look, canvas, radius);
  // Perspective makes the near tail the longer, so the pair looks centred when its middle is raised.
  const double raise = 0.1 * std::sin(2 * glm::radians(look[kPitch]));
  return glm::translate(glm::dmat4(1), glm::dvec3(0, raise, 0)) * camera.to_clip / glm::length(camera.eye);
}

ViewType type() {
  return {.parameters = {kExposure, starting_at(0, kYaw), starting_at(48, kPitch), kOrbitZoom},
          .mouse_help = "Drag to orbit, scroll to zoom",
          .checked_looks = {""},
          .create = make_view<PointsView>,
          .paint = paint};
}

}  // namespace clscope::points_view
