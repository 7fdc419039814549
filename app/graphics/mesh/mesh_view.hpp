#pragma once

#include <array>

#include "graphics/orbit.hpp"
#include "graphics/view.hpp"

namespace clscope::mesh_view {

constexpr std::array<std::string_view, 3> kShadings{"lit", "wireframe", "normals"};
constexpr ChoiceParam kShading{
    .name = "view", .label = "Shading", .choices = kShadings, .help = "How the surface is drawn"};

// Towards the two lights; not of unit length.
constexpr glm::dvec3 kToKey{-0.75, 0.55, -0.25};
constexpr glm::dvec3 kToFill{0.7, 0.5, -0.45};

OrbitCamera camera_for(const Settings& look, Extent canvas);

ViewType type();

/// Paints the lit and normals views.
Painter paint(Arrays data, const Settings& look, Extent canvas);

}  // namespace clscope::mesh_view
