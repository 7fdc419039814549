#pragma once

#include <array>
#include <memory>

#include "graphics/colour_map.hpp"
#include "graphics/orbit.hpp"
#include "graphics/view.hpp"

namespace clscope::volume_view {

/// In the order of kModes.
enum class Mode { kSolid, kMaximum, kSlice, kThree };

constexpr std::array<std::string_view, 4> kModes{"solid", "maximum", "slice", "three"};
constexpr std::array<std::string_view, 4> kModeLabels{"Solid", "Maximum", "Slice", "Three slices"};
constexpr std::array<std::string_view, 3> kAxes{"z", "y", "x"};
constexpr std::array<std::string_view, 2> kOnOrOff{"on", "off"};

constexpr ChoiceParam kMode{.name = "view",
                            .choices = kModes,
                            .choice_labels = kModeLabels,
                            .automatic = true,
                            .help =
                                "A ray-marched solid, the highest value along each ray, one slice, or three "
                                "through a point; auto is three for a cropped scan, else solid"};

/// A parameter of other views too, whose default here depends on whether the volume is a scan.
template <class Kind>
constexpr Kind by_volume(Kind parameter, std::string_view help) {
  parameter.automatic = true;
  parameter.help = help;
  return parameter;
}
constexpr ChoiceParam kVolumeColours =
    by_volume(kColours, "The colour map; auto is grey for a file, else night");
constexpr RealParam kVolumeYaw =
    by_volume(kYaw, "Camera angle around the scene, in degrees; auto is 0 for a file, else 32");
constexpr RealParam kVolumePitch =
    by_volume(kPitch, "Camera angle above the scene, in degrees; auto is 0 for a file, else 30");
constexpr RealParam kVolumeZoom =
    by_volume(kOrbitZoom, "Magnification; auto is 1, or less to show the whole of a file");
constexpr ChoiceParam kColourBar{
    .name = "colour_bar",
    .choices = kOnOrOff,
    .automatic = true,
    .help = "Whether to show the colour map and its range; auto is on for a file"};

/// A look parameter in the units of the data.
constexpr RealParam in_data_units(std::string_view name, double min, std::string_view help) {
  return {.name = name, .min = min, .max = 1e30, .automatic = true, .help = help};
}
constexpr RealParam kWindow =
    in_data_units("window", 1e-30, "How wide a range of values the colour map spans");
constexpr RealParam kLevel = in_data_units("level", -1e30, "The value in the middle of the colour map");
constexpr RealParam kSurface = in_data_units("surface", -1e30, "The value at the solid's surface");

constexpr RealParam kClip{.name = "clip",
                          .initial = 0,
                          .min = 0,
                          .max = 1,
                          .help = "How much of the volume is cut away along the axis"};
constexpr ChoiceParam kAxis{
    .name = "axis",
    .choices = kAxes,
    .help = "Of the clip and the large slice: z runs toward the viewer, y up and x to the right"};
constexpr std::array<RealParam, 3> kSlices{
    {{.name = "slice_x", .initial = 0.5, .min = 0, .max = 1, .help = "Where the sagittal slice lies"},
     {.name = "slice_y", .initial = 0.5, .min = 0, .max = 1, .help = "Where the axial slice lies"},
     {.name = "slice_z", .initial = 0.5, .min = 0, .max = 1, .help = "Where the coronal slice lies"}}};

/// 0 for x, 1 for y and 2 for z.
inline int axis_of(const Settings& look) { return look[kAxis].front() - 'x'; }

constexpr bool is_flat(Mode mode) { return mode == Mode::kSlice || mode == Mode::kThree; }

/// When rays skip empty space, which never changes the picture. Without OpenGL 4.3 they never do.
enum class Skipping { kNever, kWhereFaster, kAlways };

ViewType type();

std::unique_ptr<View> create(const Sources& sources, Skipping skipping);

Painter paint(Arrays data, const Settings& look, Extent canvas);

}  // namespace clscope::volume_view
