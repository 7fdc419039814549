#pragma once

#include <string_view>
#include <vector>

#include "compute/device.hpp"
#include "core/settings.hpp"
#include "scenes/volume/reference.hpp"

namespace clscope::volume {

/// The launches of an OpenCL variant for a volume of this layout: one a pass, or fewer where it fuses them.
/// Their buffers are left unset. `shape`, if any, gives the block and rows, and has them resolved.
std::vector<Launch> plan_passes(Device& device, std::string_view variant, const Layout& layout, Edge edge,
                                int passes, Settings* shape = nullptr);

/// Sets the buffers of such a plan. `from` is only read, and `scratch` is not used by a single launch.
std::vector<Launch> with_buffers(std::vector<Launch> plan, const cl::Buffer& from, const cl::Buffer& to,
                                 const cl::Buffer& scratch);

}  // namespace clscope::volume
