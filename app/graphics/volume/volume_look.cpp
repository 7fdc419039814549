#include "graphics/volume/volume_look.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <string>
#include <tuple>

#include "graphics/orbit.hpp"

namespace clscope::volume_view {
namespace {

using glm::dvec2;
using glm::dvec3;

/// The parameters in the data's units, starting at their automatic values, and with ranges that suit a
/// slider.
std::array<RealParam, 3> fitted_to(const DisplayHints& hints) {
  const double range = hints.high - hints.low;
  const auto fitted = [](RealParam parameter, double automatic, double min, double max) {
    std::tie(parameter.initial, parameter.min, parameter.max) = std::tie(automatic, min, max);
    return parameter;
  };
  const double lowest = hints.low - range / 10;
  const double highest = hints.high + range / 4;
  return {fitted(kWindow, range, range / 25, 2 * range),
          fitted(kLevel, hints.low + range / 2, lowest, highest),
          fitted(kSurface, hints.surface, lowest, highest)};
}

Mode mode_of(const Settings& look, const DisplayHints& hints) {
  if (look.is(kMode, kAuto)) return hints.is_cropped ? Mode::kThree : Mode::kSolid;
  return static_cast<Mode>(std::ranges::find(kModes, look[kMode]) - kModes.begin());
}

/// The corner that is lowest along each of the view's axes.
dvec3 view_corner(const Shape& shape, dvec3 sides) { return sides * glm::max(shape.toward * dvec3(-1), 0.0); }

std::vector<Pane> panes_of(const Shape& shape, const Settings& look, Extent canvas) {
  const dvec3 shares(look[kSlices[0]], look[kSlices[1]], look[kSlices[2]]);
  const dvec3 lengths = glm::abs(shape.voxels * shape.toward);
  const dvec3 point = view_corner(shape, shape.voxels) +
                      shape.toward * (glm::min(glm::floor(shares * lengths), lengths - 1.0) + 0.5);

  const auto pane_for = [&](int axis, const Box& area) {
    Pane pane{.area = area, .across = axis == 0 ? 2 : 0, .upward = axis == 1 ? 2 : 1, .point = point};
    pane.right = shape.toward[pane.across];
    pane.up = shape.toward[pane.upward];
    const auto flat = [&](dvec3 vector) {
      return dvec2(glm::dot(vector, pane.right), glm::dot(vector, pane.up));
    };
    const dvec2 fits = 0.94 * to_vector(area.size) / glm::abs(flat(shape.sides));
    const dvec3 unzoomed = std::min(fits.x, fits.y) * shape.spacing;
    // Zooming keeps the point where it is.
    pane.pixel = dvec2(area.origin.x, area.origin.y) + to_vector(area.size) / 2.0 +
                 flat((point - shape.voxels / 2.0) * unzoomed);
    pane.pixels_per_voxel = look[kOrbitZoom] * unzoomed;
    return pane;
  };
  const int axis = axis_of(look);
  if (look.is(kMode, "slice")) return {pane_for(axis, {{}, canvas})};
  const int large = canvas.x * 2 / 3;
  const int lower = canvas.y / 2;
  return {pane_for(axis, {{}, {large, canvas.y}}),
          pane_for((axis + 1) % 3, {{large, lower}, {canvas.x - large, canvas.y - lower}}),
          pane_for((axis + 2) % 3, {{large, 0}, {canvas.x - large, lower}})};
}

OrbitCamera camera_for(const Shape& shape, const Settings& look, Extent canvas) {
  return orbit_camera(look, canvas, 0.6 * shape.longest_side());
}

/// The zoom, of at most 1, that keeps every corner of the volume a little inside the canvas. `look` has
/// zoom 1.
double zoom_to_show_all(const Shape& shape, const Settings& look, Extent canvas) {
  const glm::dmat4 to_clip = camera_for(shape, look, canvas).to_clip;
  double zoom = 1;
  for (int corner = 0; corner < 8; ++corner) {
    const dvec3 place = (dvec3(corner & 1, corner >> 1 & 1, corner >> 2) - 0.5) * shape.sides;
    const glm::dvec4 seen = to_clip * glm::dvec4(place * shape.toward, 1);
    zoom = std::min(zoom, 0.94 * seen.w / std::max(std::abs(seen.x), std::abs(seen.y)));
  }
  return zoom;
}

}  // namespace

Shape::Shape(Extent volume, const DisplayHints& hints)
    : voxels(volume.x, volume.y, volume.z),
      spacing(hints.spacing[0], hints.spacing[1], hints.spacing[2]),
      sides(voxels * spacing) {
  for (int axis = 0; axis < 3; ++axis)
    toward[axis][hints.axes.at(axis)] = hints.is_reversed.at(axis) ? -1 : 1;
}

TransferFunction::TransferFunction(const DisplayHints& hints, const Settings& look)
    : low(hints.low), scale(1 / (hints.high - hints.low)) {
  const auto in_use = [&](const RealParam& parameter) {
    return look.is(parameter, kAuto) ? parameter.initial : look[parameter];
  };
  const auto as_value = [&](double voxel) { return std::clamp((voxel - low) * scale, -1e4, 1e4); };
  const auto [width, level, threshold] = fitted_to(hints);
  surface = as_value(in_use(threshold));
  window = std::clamp(in_use(width) * scale, 1e-4, 1e4);
  window_low = as_value(in_use(level)) - window / 2;
  gap = std::min(0.0, look.is(kMode, "solid") ? surface - kBand : window_low);
  tint = look.is(kColours, "grey") ? 0 : 1;
  colours = {look[kColours], window_low, window};
}

void TransferFunction::set_uniforms(const Shader& shader) const {
  shader.set("low", low);
  shader.set("scale", scale);
  shader.set("gap", gap);
  shader.set("surface", surface);
  shader.set("tint", tint);
  colours.set_uniforms(shader);
}

Rays::Rays(const Shape& shape, const Settings& look, Extent canvas)
    : longest_side(shape.longest_side()), step_length(std::max(1.5, longest_side / 200)) {
  const dvec3 cut = look[kClip] * shape.toward[axis_of(look)] * shape.sides;
  near_corner = glm::max(-cut, 0.0);
  far_corner = shape.sides - glm::max(cut, 0.0);

  const OrbitCamera camera = camera_for(shape, look, canvas);
  const glm::dmat4 from_clip = glm::inverse(camera.to_clip);
  const auto ray_at = [&](double x, double y) {
    const glm::dvec4 point = from_clip * glm::dvec4(2 * x / canvas.x, 2 * y / canvas.y, 0, 1);
    return shape.toward * (dvec3(point) / point.w - camera.eye);
  };
  eye = shape.toward * camera.eye + shape.sides / 2.0;
  forward = ray_at(0, 0);
  right = ray_at(1, 0) - forward;
  up = ray_at(0, 1) - forward;
  // The light turns with the camera, and shines from over its left shoulder.
  to_light = glm::normalize(0.65 * glm::normalize(up) - 0.55 * glm::normalize(right) -
                            0.5 * glm::normalize(forward));
}

bool Pane::contains(dvec2 position) const {
  const dvec2 inside = position - dvec2(area.origin.x, area.origin.y);
  return inside.x >= 0 && inside.y >= 0 && inside.x < area.size.x && inside.y < area.size.y;
}

dvec3 Pane::place_at(dvec2 position) const {
  const dvec2 offset = position - pixel;
  return point + (offset.x * right + offset.y * up) / pixels_per_voxel;
}

dvec2 Pane::pixel_of(dvec3 place) const {
  const dvec3 offset = (place - point) * pixels_per_voxel;
  return pixel + dvec2(glm::dot(offset, right), glm::dot(offset, up));
}

Settings with_defaults_for(Extent volume, const DisplayHints& hints, Settings look, Extent canvas) {
  const bool is_scan = hints.is_from_file;
  const Mode mode = mode_of(look, hints);
  look.resolve(kMode, std::string(kModes.at(static_cast<std::size_t>(mode))));
  look.resolve(kVolumeColours, std::string(is_scan ? "grey" : "night"));
  look.resolve(kColourBar, std::string(is_scan ? "on" : "off"));
  look.resolve(kVolumeYaw, is_scan ? 0 : kYaw.initial);
  look.resolve(kVolumePitch, is_scan ? 0 : kPitch.initial);
  if (!look.is(kVolumeZoom, kAuto)) return look;
  look.resolve(kVolumeZoom, 1.0);
  if (is_scan && !is_flat(mode))
    look.set_nearest(kVolumeZoom, zoom_to_show_all(Shape(volume, hints), look, canvas));
  return look;
}

ResolvedLook::ResolvedLook(Extent volume, const DisplayHints& hints, const Settings& look, Extent canvas_size)
    : canvas(canvas_size),
      settings(with_defaults_for(volume, hints, look, canvas)),
      mode(mode_of(settings, hints)),
      shape(volume, hints),
      transfer(hints, settings),
      rays(shape, settings, canvas) {
  if (is_flat(mode)) panes = panes_of(shape, settings, canvas);
  if (settings.is(kColourBar, "on")) {
    // The window writes along the top and the bottom, and a side's mark stands halfway up.
    const int width = std::max(std::min(canvas.x, canvas.y) / 45, 2);
    colour_bar = {{width, canvas.y * 3 / 5}, {width, std::max(canvas.y * 3 / 10, 1)}};
  }
}

const Pane* ResolvedLook::pane_at(dvec2 position) const {
  const auto pane = std::ranges::find_if(panes, [&](const Pane& one) { return one.contains(position); });
  return pane != panes.end() ? &*pane : nullptr;
}

void ResolvedLook::set_ray_uniforms(const Shader& shader, const Box& area) const {
  shader.set("spacing", shape.spacing);
  shader.set("per_side", 1.0 / shape.sides);
  shader.set("zenith", shape.toward[1]);
  shader.set("near_corner", rays.near_corner);
  shader.set("far_corner", rays.far_corner);
  shader.set("eye", rays.eye);
  shader.set("middle", to_vector(canvas) / 2.0);
  shader.set("forward", rays.forward);
  shader.set("right", rays.right);
  shader.set("up", rays.up);
  shader.set("to_light", rays.to_light);
  shader.set("longest_side", rays.longest_side);
  shader.set("first_pixel", area.origin);
  shader.set("end_pixel", area.origin + Index{area.size.x, area.size.y});
}

std::vector<Parameter> controls(const Storage* first, const Settings& look) {
  const DisplayHints hints = first != nullptr ? first->hints() : DisplayHints();
  const auto [window, level, surface] = fitted_to(hints);
  const Mode mode = mode_of(look, hints);
  std::vector<Parameter> offered{kMode, kVolumeColours, kColourBar, window, level};
  // The mouse moves the wipe and the camera.
  if (mode == Mode::kSolid) offered.emplace_back(surface);
  if (!is_flat(mode)) offered.emplace_back(kClip);
  offered.emplace_back(kAxis);
  if (mode == Mode::kSlice) offered.emplace_back(kSlices.at(axis_of(look)));
  if (mode == Mode::kThree) offered.insert(offered.end(), kSlices.begin(), kSlices.end());
  return offered;
}

}  // namespace clscope::volume_view
