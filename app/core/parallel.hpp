#pragma once

#include <functional>

namespace clscope {

/// Calls `body` with each of 0 .. count-1, on all cores and in no fixed order. It rethrows what `body`
/// throws, and throws Interrupted when the process is asked to stop, so keep each call short.
void parallel_for(int count, const std::function<void(int)>& body);

}  // namespace clscope
