// The picture view on the CPU. It sums the areas of texels, where glsl/picture/picture.frag moves a
// bilinear tap.
#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

#include "graphics/picture/picture_view.hpp"
#include "graphics/view.hpp"

namespace clscope::picture_view {
namespace {

using glm::dvec2;
using glm::dvec3;
using glm::dvec4;

/// Returns a function from a texel's number to its colour.
auto colours_of(const Array& picture) {
  return [texels = picture.as<glm::u8vec4>()](std::size_t texel) { return dvec4(texels[texel]) / 255.0; };
}

auto removed_from(const Array& before, const Array& after) {
  return [minuend = colours_of(before), subtrahend = colours_of(after)](std::size_t texel) {
    return dvec4(glm::clamp(0.5 + 4.0 * dvec3(minuend(texel) - subtrahend(texel)), 0.0, 1.0), 1);
  };
}

/// Returns the mean over a square that is given in texels, with the edges clamped.
dvec4 mean_over_square(const auto& colour_of, Extent size, dvec2 middle, double width) {
  const dvec2 low = middle - width / 2;
  const dvec2 high = middle + width / 2;
  dvec4 sum(0);
  for (int y = static_cast<int>(std::floor(low.y)); y < high.y; ++y) {
    for (int x = static_cast<int>(std::floor(low.x)); x < high.x; ++x) {
      const dvec2 overlap = glm::min(high, dvec2(x + 1, y + 1)) - glm::max(low, dvec2(x, y));
      sum += overlap.x * overlap.y *
             colour_of(Layout{size}.offset({std::clamp(x, 0, size.x - 1), std::clamp(y, 0, size.y - 1)}));
    }
  }
  return sum / (width * width);
}

/// `pixel` counts from the picture's top left.
dvec3 picture_at(const auto& colour_of, Extent size, const Placement& placement, dvec2 pixel) {
  const glm::ivec2 square(pixel / 12.0);
  const dvec3 checkerboard((square.x + square.y) % 2 == 0 ? 0.4 : 0.3);
  const int taps = placement.taps(false);
  const double width = std::min(1 / (placement.scale * taps), 1.0);
  dvec3 sum(0);
  for (int y = 0; y < taps; ++y) {
    for (int x = 0; x < taps; ++x) {
      const dvec2 within_pixel = (dvec2(x, y) + 0.5) / static_cast<double>(taps) - 0.5;
      const dvec4 mean = mean_over_square(colour_of, size, (pixel + within_pixel) / placement.scale, width);
      sum += glm::mix(checkerboard, dvec3(mean), mean.a);
    }
  }
  return sum / static_cast<double>(taps * taps);
}

}  // namespace

Painter paint(Arrays data, const Settings& look, Extent canvas) {
  const Placement placement(data[0]->size(), look, canvas);
  const bool shows_removed = look.is(kAfter, "removed");
  const auto right_side = [=, size = data[0]->size(), result = colours_of(*data[1]),
                           removed = removed_from(*data[0], *data[1])](dvec2 pixel) {
    if (!shows_removed) return picture_at(result, size, placement, pixel);
    if (placement.taps(false) > 1) return picture_at(removed, size, placement, pixel);
    // Magnified, a pixel shows what was removed from the one texel under its centre.
    return dvec3(mean_over_square(removed, size, glm::floor(pixel / placement.scale) + 0.5, 1));
  };
  return [=, before = data[0], line = wipe_x(look, canvas)](dvec2 position) {
    const dvec2 pixel(position.x - placement.corner.x, placement.corner.y - position.y);
    const bool inside =
        pixel.x > 0 && pixel.y > 0 && pixel.x < placement.size.x && pixel.y < placement.size.y;
    const dvec3 colour = !inside ? backdrop(position, canvas)
                         : position.x < line
                             ? picture_at(colours_of(*before), before->size(), placement, pixel)
                             : right_side(pixel);
    return with_wipe_line(colour, position.x, line, canvas);
  };
}

}  // namespace clscope::picture_view
