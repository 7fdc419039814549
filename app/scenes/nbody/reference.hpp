#pragma once

#include "core/check.hpp"

namespace clscope::nbody {

/// The bodies one step after `before`, which must outlive it. `additions` is Plan::additions.
/// docs/nbody.md derives the tolerances.
Reference step_reference(const Array& before, int additions);

}  // namespace clscope::nbody
