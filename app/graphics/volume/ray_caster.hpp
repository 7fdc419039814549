#pragma once

#include <map>
#include <optional>
#include <utility>

#include "graphics/shader.hpp"
#include "graphics/volume/empty_space.hpp"
#include "graphics/volume/volume_look.hpp"

namespace clscope::volume_view {

/// Draws the views that send a ray through each pixel: the solid and the maximum.
class RayCaster {
 public:
  RayCaster(const Sources& sources, Skipping skipping);

  /// Covers `area` of the bound framebuffer, and may change its depths.
  void draw(const Storage& volume, const ResolvedLook& look, Detail detail, const Box& area);

 private:
  [[nodiscard]] bool gains_from_skipping(const Storage& volume, const ResolvedLook& look) const;

  Skipping skipping_;
  /// By whether they show the maximum, and whether they are exact.
  std::map<std::pair<bool, bool>, ScreenShader> tracers_;
  std::optional<ScreenShader> empty_pixels_;  ///< Only for a software renderer.
  std::optional<EmptySpace> empty_space_;
};

}  // namespace clscope::volume_view
