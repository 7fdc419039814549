#pragma once

#include <bit>
#include <cstdint>

#include "core/check.hpp"

namespace clscope::deformer {

/// In the order of the `sin` parameter's choices and the kernels' SINE macro.
enum class Sine { kRegular, kHalf, kNative };

/// How many low bits of the workload's total are stored apart, so that the rest fit a float.
constexpr int total_split(int rounds) {
  return static_cast<int>(std::bit_width(static_cast<unsigned>(rounds)));
}

// docs/deformer.md derives the tolerances.

/// `cycle` is the place in the animation, from 0 to 1.
Reference vertex_reference(int side, double cycle, Sine sine);
Reference workload_reference(int side, std::uint32_t salt, int rounds, Sine sine);

}  // namespace clscope::deformer
