#pragma once

#include <algorithm>
#include <glm/mat3x3.hpp>
#include <optional>
#include <vector>

#include "graphics/volume/volume_view.hpp"

// What the shaders and the painter both work out from a look. Positions lie along the array's own axes, from
// its first corner, so a scan is shown upright by turning the camera, at no cost to a ray.
namespace clscope::volume_view {

/// The width of the band of values around the surface, in which the solid turns from clear to opaque.
constexpr double kBand = 0.1;
/// How far apart the samples of the maximum view lie.
constexpr double kVoxelsPerStep = 0.7;

/// A volume's size and orientation.
struct Shape {
  Shape(Extent volume, const DisplayHints& hints);

  [[nodiscard]] double longest_side() const { return std::max({sides.x, sides.y, sides.z}); }

  glm::dvec3 voxels;
  glm::dvec3 spacing;  ///< A voxel's sides.
  glm::dvec3 sides;
  glm::dmat3 toward{0};  ///< Its columns point to the right, upward and toward the viewer.
};

/// Maps voxels to values, which run from 0 to 1 over the range in the display hints, and values to colours.
struct TransferFunction {
  TransferFunction(const DisplayHints& hints, const Settings& look);

  [[nodiscard]] double voxel_of(double value) const { return low + value / scale; }
  /// No sample among voxels up to this is solid, even after a driver's imprecise filtering.
  [[nodiscard]] double highest_empty_voxel() const { return voxel_of(surface - kBand / 2 - 0.002); }
  /// Sets the uniforms of glsl/volume/values.glsl and glsl/colour_map.glsl.
  void set_uniforms(const Shader& shader) const;

  double low;         ///< The voxel whose value is 0.
  double scale;       ///< How much the value rises when the voxel rises by 1.
  double surface;     ///< The value at the solid's surface.
  double gap;         ///< The value of a NaN or an infinity, which is neither solid nor coloured.
  double window_low;  ///< The value with the first colour.
  double window;
  double tint;  ///< How much of the lights' own colours a solid takes on. A grey one takes none.
  ColourMap colours;
};

/// The rays of the solid and maximum views, and the light. Lengths are in the shortest side of a voxel.
struct Rays {
  Rays(const Shape& shape, const Settings& look, Extent canvas);

  glm::dvec3 near_corner;  ///< The two corners bound the part that is not clipped away.
  glm::dvec3 far_corner;
  glm::dvec3 eye;
  glm::dvec3 forward;  ///< The ray through the middle of the canvas.
  glm::dvec3 right;    ///< What one pixel adds to it.
  glm::dvec3 up;
  glm::dvec3 to_light;
  double longest_side;
  double step_length;
};

/// A plane of voxels in a rectangle of the canvas. Places are in voxels.
struct Pane {
  Box area;
  int across = 0;  ///< The view's axes that run to the right and upward.
  int upward = 1;
  glm::dvec3 right;  ///< The same as directions in the array.
  glm::dvec3 up;
  glm::dvec3 pixels_per_voxel;
  glm::dvec3 point;  ///< Where the three slices meet.
  glm::dvec2 pixel;  ///< Where that is on the canvas.

  [[nodiscard]] bool contains(glm::dvec2 position) const;
  [[nodiscard]] glm::dvec3 place_at(glm::dvec2 position) const;
  [[nodiscard]] glm::dvec2 pixel_of(glm::dvec3 place) const;
};

/// The look with numbers and words in place of `auto`, except for those in the data's units.
Settings with_defaults_for(Extent volume, const DisplayHints& hints, Settings look, Extent canvas);

/// Everything that follows from a look before any pixel is computed.
struct ResolvedLook {
  ResolvedLook(Extent volume, const DisplayHints& hints, const Settings& look, Extent canvas_size);
  ResolvedLook(Storages data, const Settings& look, Extent canvas_size)
      : ResolvedLook(data.front()->layout().size, data.front()->hints(), look, canvas_size) {}

  /// Null if no pane is there.
  [[nodiscard]] const Pane* pane_at(glm::dvec2 position) const;
  /// Sets the uniforms of glsl/volume/ray.glsl and of the light, and those that bound the pixels to trace.
  void set_ray_uniforms(const Shader& shader, const Box& area) const;

  Extent canvas;
  Settings settings;  ///< From with_defaults_for.
  Mode mode;
  Shape shape;
  TransferFunction transfer;
  Rays rays;
  std::vector<Pane> panes;        ///< The one or three of a flat view, which tile the canvas; else none.
  std::optional<Box> colour_bar;  ///< Without its frame.
};

std::vector<Parameter> controls(const Storage* first, const Settings& look);

}  // namespace clscope::volume_view
