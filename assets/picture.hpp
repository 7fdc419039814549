#pragma once

#include "core/array.hpp"

namespace clscope {

/// Hot-air balloons over a mountain lake at dusk: opaque RGBA8, top row first, free of noise. It has what a
/// denoiser must keep (fine texture, sharp edges, smooth shading) on both sides of the middle. Every size
/// shows the same composition, and the same size always gives the same bytes.
Array built_in_picture(Extent size);

}  // namespace clscope
