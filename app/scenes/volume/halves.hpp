#pragma once

#include "core/array.hpp"

namespace clscope::volume {

/// Rounds a float32 volume into a float16 one of its size. Throws UsageError for a value too large for that.
void narrow(const Array& floats, Array& halves);
void widen(const Array& halves, Array& floats);

}  // namespace clscope::volume
