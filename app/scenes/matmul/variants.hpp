#pragma once

#include <array>
#include <functional>
#include <string_view>
#include <vector>

#include "compute/device.hpp"
#include "core/settings.hpp"
#include "core/shader_pass.hpp"

namespace clscope::matmul {

constexpr std::array<std::string_view, 5> kTiles{"64x64", "128x64", "128x128", "128x192", "64x128"};
constexpr ChoiceParam kTile{
    .name = "tile",
    .choices = kTiles,
    .automatic = true,
    .help = "The part of the product that a work-group of blocked or tensor computes"};

/// Gives the launches of product = a * b, for float32 matrices stored row by row. It owns any scratch
/// buffers.
using Multiplier =
    std::function<std::vector<Launch>(const cl::Buffer& a, const cl::Buffer& b, const cl::Buffer& product)>;

/// Builds an OpenCL variant for n x n matrices, and resolves kTile if the variant has one. Throws
/// Unsupported, or BeyondDevice if the three matrices and the scratch buffers would not fit.
Multiplier build_multiplier(Device& device, std::string_view variant, int n, Settings& settings);

/// The same as `tiled`, as an OpenGL compute shader.
ShaderPass tiled_pass(int n, std::size_t a, std::size_t b, std::size_t product);

}  // namespace clscope::matmul
