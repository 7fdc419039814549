#pragma once

#include "core/array.hpp"
#include "core/settings.hpp"
#include "scenes/nlm/filter.hpp"

namespace clscope::nlm {

// The parameters that the scene and `clscope denoise` share.
constexpr IntParam kSearch{.name = "search",
                           .initial = 7,
                           .min = 3,
                           .max = 35,
                           .step = 2,
                           .help = "Width of the search window, in pixels"};
constexpr IntParam kPatch{.name = "patch",
                          .initial = 7,
                          .min = 1,
                          .max = kLargestPatch,
                          .step = 2,
                          .help = "Width of the patches that are compared, in pixels"};
constexpr RealParam kSigma{.name = "sigma",
                           .initial = 0.06,
                           .min = 0,
                           .max = 1,
                           .automatic = true,
                           .help = "Noise level to remove, from 0 to 1; auto estimates it"};
constexpr RealParam kStrength{
    .name = "strength", .initial = 1, .min = 0, .max = 4, .help = "Multiplies sigma; more is smoother"};

/// The filter that those settings describe. It resolves an automatic sigma from `picture`, which is to get
/// noise of the level `added_noise` on top of its own.
Filter resolve_filter(Settings& settings, const Array& picture, double added_noise = 0);

}  // namespace clscope::nlm
