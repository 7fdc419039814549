#pragma once

#include <array>

#include "core/settings.hpp"
#include "scenes/volume/reference.hpp"

namespace clscope::volume {

constexpr std::array<std::string_view, 2> kFormats{"r16f", "r32f"};
constexpr std::array<std::string_view, 2> kEdges{"clamp", "zero"};

constexpr ChoiceParam kFormat{
    .name = "format",
    .choices = kFormats,
    .automatic = true,
    .help = "How voxels are stored; auto is r32f for a file, else r16f. Sums are always float32"};
constexpr IntParam kPasses{
    .name = "passes", .initial = 1, .min = 1, .max = 64, .help = "How many times the blur is applied"};
constexpr ChoiceParam kEdge{
    .name = "edge", .choices = kEdges, .help = "What lies beyond the faces: the nearest voxel, or zeros"};

inline Scalar resolve_scalar(Settings& settings, bool of_file) {
  settings.resolve(kFormat, std::string(of_file ? "r32f" : "r16f"));
  return settings.is(kFormat, "r16f") ? Scalar::kF16 : Scalar::kF32;
}

inline Edge edge_of(const Settings& settings) {
  return settings.is(kEdge, "zero") ? Edge::kZero : Edge::kClamp;
}

}  // namespace clscope::volume
