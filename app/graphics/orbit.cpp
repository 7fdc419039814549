#include "graphics/orbit.hpp"

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace clscope {

OrbitCamera orbit_camera(const Settings& look, Extent canvas, double radius) {
  constexpr double kDistanceInRadii = 3.4;
  const double yaw = glm::radians(look[kYaw]);
  const double pitch = glm::radians(look[kPitch]);
  const double distance = kDistanceInRadii * radius;
  const glm::dvec3 eye = distance * glm::dvec3(std::cos(pitch) * std::sin(yaw), std::sin(pitch),
                                               std::cos(pitch) * std::cos(yaw));
  const double aspect = static_cast<double>(canvas.x) / canvas.y;
  const double half_height = 1 / (kDistanceInRadii * look[kOrbitZoom] * std::min(aspect, 1.0));
  return {eye, glm::perspective(2 * std::atan(half_height), aspect, distance / 8, distance * 2) *
                   glm::lookAt(eye, glm::dvec3(0), glm::dvec3(0, 1, 0))};
}

void orbit(const Gesture& gesture, Settings& look) {
  const glm::dvec2 degrees = gesture.drag * 180.0 / (gesture.canvas.y * std::sqrt(look[kOrbitZoom]));
  look.set_nearest(kYaw, std::remainder(look[kYaw] - degrees.x, 360));
  look.set_nearest(kPitch, look[kPitch] - degrees.y);
  look.set_nearest(kOrbitZoom, look[kOrbitZoom] * std::pow(1.15, gesture.wheel));
}

}  // namespace clscope
