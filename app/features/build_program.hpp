#pragma once

#include <string>
#include <string_view>

#include "compute/device.hpp"

namespace clscope::features {

/// Compiles `source` with exactly these options, past clscope's kernel cache. Throws BuildFailure, with the
/// compiler's log, if the driver refuses the source or the options.
cl::Program build_program(const Device& device, const std::string& source,
                          const std::string& options = "-cl-std=CL1.2 -w");

}  // namespace clscope::features
