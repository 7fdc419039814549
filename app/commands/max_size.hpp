#pragma once

#include "commands/options.hpp"

namespace clscope {

/// `bench --max-size`: for each scene that has a size and each of its APIs, the largest problem that runs and
/// is right. Each size is tried in a worker of its own, since drivers often end the process at their limits.
ExitStatus find_max_sizes(const Options& options);

}  // namespace clscope
