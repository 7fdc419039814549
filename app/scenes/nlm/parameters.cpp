#include "scenes/nlm/parameters.hpp"

#include <algorithm>
#include <cmath>

#include "filters/nlm/filter.hpp"
#include "platform/error.hpp"
#include "scenes/choice.hpp"

namespace clscope::nlm {

bool is_camera_method(const Settings& settings, std::string_view variant, bool has_input) {
  if (!settings.is(kMethod, kAuto)) return settings.is(kMethod, kCamera);
  return variant == kAuto ? has_input : variant == camera::kVariant;
}

bool resolve_method(Settings& settings, std::string_view variant) {
  const bool is_camera = variant == camera::kVariant;
  const std::string_view method = kMethods[is_camera ? 1 : 0];
  settings.resolve(kMethod, std::string(method));
  if (!settings.is(kMethod, method)) throw Unsupported("it is a variant of method={}", method);
  return is_camera;
}

camera::Filter camera_filter(const Settings& settings, double levels_to_white) {
  // The coarser levels see further, so each level's windows are smaller than the classic method's.
  constexpr int kLargestSearchRadius = 5;
  const double sigma = unless_auto(settings, kSigma).value_or(-1);
  const double strength = sigma == 0 ? 0 : settings[kStrength];
  return {.search_radius = std::min(settings[kSearch] / 3, kLargestSearchRadius),
          .patch_radius = settings[kPatch] / 4,
          .luma = static_cast<float>(strength * settings[kLuma]),
          .chroma = static_cast<float>(strength * settings[kChroma]),
          .sigma = sigma > 0 ? static_cast<float>(sigma * levels_to_white) : -1};
}

double resolve_sigma(Settings& settings, const Array& picture, double levels_to_white, double added_noise) {
  const double top_level = white_of(picture.layout().scalar);
  if (settings.is(kSigma, kAuto)) {
    // A small part of a level is plenty, and a report's value then replays the run exactly.
    const double steps = std::pow(10, std::clamp(std::ceil(std::log10(10 * levels_to_white)), 4.0, 300.0));
    const double own_noise = estimate_noise(picture) * (top_level / levels_to_white);
    const double sigma = std::min(std::hypot(own_noise, added_noise), kSigma.max);
    settings.resolve(kSigma, std::round(sigma * steps) / steps);
  }
  return std::clamp(levels_to_white * settings[kSigma] * settings[kStrength], kLeastSigma,
                    top_level * kStrength.max);
}

}  // namespace clscope::nlm
