#pragma once

#include <array>

#include "core/settings.hpp"
#include "filters/volume/variants.hpp"
#include "scenes/choice.hpp"

namespace clscope::volume {

constexpr std::array<std::string_view, 2> kFormats{"r16f", "r32f"};
constexpr std::array<std::string_view, 2> kEdges{"clamp", "zero"};

constexpr std::array<std::string_view, 6> kSizePresets{"64x64x64",    "128x128x128", "256x256x256",
                                                       "384x384x384", "512x512x512", "500x501x333"};

// The largest side keeps places within a plane in the kernels' 32-bit integers.
constexpr ExtentParam kSize{.name = "size",
                            .initial = {512, 512, 512},
                            .dimensions = 3,
                            .min = 1,
                            .max = 16384,
                            .presets = kSizePresets,
                            .help = "Voxels along each side"};
constexpr std::array<std::string_view, 2> kFormatLabels{"Half", "Float"};
constexpr ChoiceParam kFormat{
    .name = "format",
    .choices = kFormats,
    .choice_labels = kFormatLabels,
    .automatic = true,
    .help = "How voxels are stored; auto is r32f for a file, else r16f. Sums are always float32"};
constexpr IntParam kPasses{
    .name = "passes", .initial = 1, .min = 1, .max = 64, .help = "How many times the blur is applied"};
constexpr ChoiceParam kEdge{
    .name = "edge", .choices = kEdges, .help = "What lies beyond the faces: the nearest voxel, or zeros"};

constexpr std::array<std::string_view, 1> kBlockWords{kAuto};
constexpr std::array<std::string_view, 4> kBlockPresets{"16x16", "64x4", "128x1", "256x1"};
constexpr ExtentParam kBlock{
    .name = "block",
    .initial = {64, 4},
    .min = 1,
    .max = 1024,
    .words = kBlockWords,
    .presets = kBlockPresets,
    .help = "Work-group size of naive, cpu, and single passes of tuned over aligned rows"};
constexpr IntParam kRows{.name = "rows",
                         .initial = 4,
                         .min = 1,
                         .max = 8,
                         .automatic = true,
                         .help = "Rows that a work-item owns in a single pass of tuned"};

inline Scalar resolve_scalar(Settings& settings, bool of_file) {
  settings.resolve(kFormat, std::string(of_file ? "r32f" : "r16f"));
  return settings.is(kFormat, "r16f") ? Scalar::kF16 : Scalar::kF32;
}

inline Edge edge_of(const Settings& settings) {
  return settings.is(kEdge, "zero") ? Edge::kZero : Edge::kClamp;
}

inline KernelChoice kernel_choice(std::string_view variant, const Settings& settings) {
  return {variant, unless_auto(settings, kBlock), unless_auto(settings, kRows)};
}

}  // namespace clscope::volume
