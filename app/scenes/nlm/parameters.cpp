#include "scenes/nlm/parameters.hpp"

#include <algorithm>
#include <cmath>

#include "scenes/nlm/estimate.hpp"

namespace clscope::nlm {

Filter resolve_filter(Settings& settings, const Array& picture, double added_noise) {
  const int white = white_of(picture.layout().scalar);
  if (settings.is(kSigma, kAuto)) {
    // A small part of a level is plenty, and a report's value then replays the run exactly.
    const double steps = white == 255 ? 1e4 : 1e6;
    const double sigma = std::min(std::hypot(estimate_noise(picture), added_noise), kSigma.max);
    settings.resolve(kSigma, std::round(sigma * steps) / steps);
  }
  return {settings[kSearch], settings[kPatch],
          std::max(white * settings[kSigma] * settings[kStrength], kLeastSigma)};
}

}  // namespace clscope::nlm
