#pragma once

#include <glm/mat4x4.hpp>

#include "graphics/view.hpp"

namespace clscope {

constexpr RealParam kYaw{.name = "yaw",
                         .initial = 32,
                         .min = -180,
                         .max = 180,
                         .help = "Camera angle around the scene, in degrees"};
constexpr RealParam kPitch{.name = "pitch",
                           .initial = 30,
                           .min = -89,
                           .max = 89,
                           .help = "Camera angle above the scene, in degrees"};
constexpr RealParam kOrbitZoom{.name = "zoom", .initial = 1, .min = 0.4, .max = 16, .help = "Magnification"};

/// A camera that looks at the origin, with y up. It zooms by narrowing its view, so it never enters the
/// scene.
struct OrbitCamera {
  glm::dvec3 eye;
  glm::dmat4 to_clip;  ///< From world to clip coordinates.
};

/// At zoom 1, something of this `radius` at the origin just fills the canvas's shorter side.
OrbitCamera orbit_camera(const Settings& look, Extent canvas, double radius);

/// Dragging turns the camera and the wheel zooms.
void orbit(const Gesture& gesture, Settings& look);

}  // namespace clscope
