#pragma once

#include <memory>
#include <string>
#include <vector>

#include "scenes/scene.hpp"

// A problem whose arrays are too large for one buffer is cut into smaller ones of the same kind.
namespace clscope {

constexpr IntParam kParts{
    .name = "parts",
    .initial = 1,
    .min = 1,
    .max = 64,
    .automatic = true,
    .help = "The most buffers that hold each array; auto is as few as the device allows"};

/// Resolves kParts, given how large an array of the largest part is at each count. Throws Unsupported if a
/// shader is asked for several, and BeyondDevice if a part is too large.
int resolve_parts(const Setup& setup, const std::function<std::size_t(int parts)>& bytes_of_a_part);

struct Part {
  std::string place;  ///< In the whole, as "planes 0 to 99".
  std::unique_ptr<Workload> workload;
};

/// Runs and checks every part, each of which has one output. The view gets the middle one. `cost` is that of
/// the whole, without what overlapping parts do twice.
std::unique_ptr<Workload> join_parts(std::vector<Part> parts, const Cost& cost);

/// What users must know of a picture of these outputs, or nothing if it is whole.
std::string describe_shown_part(const std::vector<Output>& outputs);

}  // namespace clscope
