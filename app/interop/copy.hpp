#pragma once

#include "interop/exchange.hpp"

namespace clscope {

/// Through host memory. It works with any pair of drivers.
extern const Route kCopyRoute;

}  // namespace clscope
