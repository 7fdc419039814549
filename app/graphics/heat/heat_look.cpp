#include "graphics/heat/heat_look.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "core/heat_guide.hpp"

namespace clscope::heat_view {
namespace {

using glm::dvec2;

constexpr double kLeastError = 1e-9;
constexpr double kMostError = 1e-5;

Scale logarithmic(double least, double most) { return {true, std::log2(least), std::log2(most / least)}; }

Scale scale_of(const DisplayHints& hints, const Settings& look) {
  const bool spans_decades = hints.low > 0 && hints.high > 1000 * hints.low;
  Scale scale{false, hints.low, hints.high - hints.low};
  if (look.is(kColourScale, kAuto) ? spans_decades : look.is(kColourScale, "log")) {
    const double most = std::max(hints.high, -hints.low);
    scale = logarithmic(hints.low > 0 ? hints.low : most / 1000, most);
  }
  const double width = scale.width / look[kContrast];
  return {scale.is_logarithmic, scale.low + (scale.width - width) / 2, width};
}

/// All that the layout needs to know of an array.
struct ArrayFacts {
  Layout layout;
  DisplayHints hints;
};

/// The size of the largest frame for `map` that fits in `room`.
dvec2 frame_size(Extent map, dvec2 room) {
  const dvec2 fits = room / to_vector(map);
  // With whole pixels along its shorter side, the map fills its frame along the longer one too.
  const double shorter = std::min(map.x, map.y);
  const double pixels = std::min(fits.x, fits.y) * shorter;
  return glm::max(glm::round((pixels < 1 ? pixels : std::floor(pixels)) / shorter * to_vector(map)), 1.0);
}

/// Each arrangement leaves room below a frame for its bar and its captions.
class Arranger {
 public:
  Arranger(std::vector<ArrayFacts> arrays, const Settings& look, Extent canvas)
      : arrays_(std::move(arrays)),
        look_(look),
        whole_(to_vector(canvas)),
        gap_(std::round(0.025 * std::min(whole_.x, whole_.y))),
        map_(folded(arrays_.back().layout.size)),
        count_(has_exact_values(arrays_.front().layout) && look.is(kErrorPane, "shown") ? 2 : 1) {}

  [[nodiscard]] std::vector<Pane> panes() const {
    if (!has_inputs(arrays_.size()) || look_.is(kInputs, "hidden")) return alone();
    return arrays_[1].hints.is_factor ? as_product() : as_sum();
  }

 private:
  [[nodiscard]] std::vector<Pane> alone() const {
    const dvec2 size = frame_size(map_, {(whole_.x - gap_) / count_ - gap_, 0.76 * whole_.y});
    const dvec2 middle(whole_.x / 2 - (count_ - 1) / 2.0 * (size.x + gap_), 0.572 * whole_.y);
    return results({glm::floor(middle - size / 2.0), size});
  }

  /// Falk's scheme: the left factor is left of the product and the right one above it, so that each entry
  /// lies where its row and its column cross.
  [[nodiscard]] std::vector<Pane> as_product() const {
    const dvec2 grid(count_ + 1, 2);
    const dvec2 size = frame_size(map_, (dvec2(whole_.x - gap_, 0.84 * whole_.y)) / grid - gap_);
    const dvec2 step = size + gap_;
    const dvec2 low = glm::floor(whole_ * dvec2(0.5, 0.555) - (grid * step - gap_) / 2.0);
    std::vector<Pane> panes = results({low + dvec2(step.x, 0), size});
    // Zooming leaves the length of a row of the one and of a column of the other whole.
    Pane left = input(1, {low, size});
    left.corner.x = left.frame.low.x;
    left.pixels_per_element.x = size.x / left.map.x;
    Pane right = input(2, {low + step, size});
    right.corner.y = right.frame.at({0, 1}).y;
    right.pixels_per_element.y = size.y / right.map.y;
    // The factors share one bar.
    right.bar.reset();
    right.scale = left.scale;
    panes.insert(panes.end(), {left, right});
    return panes;
  }

  /// One row, in which the terms are half as wide as the sum. The spaces are for the signs.
  [[nodiscard]] std::vector<Pane> as_sum() const {
    const double space = 3 * gap_;
    const double room = (whole_.x - 2 * space - (count_ + 1) * gap_) / (count_ + 1);
    const dvec2 size = frame_size(map_, {room, 0.76 * whole_.y});
    const dvec2 half = frame_size(map_, size / 2.0);
    const double step = half.x + space;
    const double left = (whole_.x - 2 * step - count_ * (size.x + gap_) + gap_) / 2;
    const auto frame = [&](int place, dvec2 of) {
      return Rectangle{glm::floor(dvec2(left + place * step, 0.55 * whole_.y - of.y / 2)), of};
    };
    std::vector<Pane> panes = results(frame(2, size));
    panes.insert(panes.end(), {input(1, frame(0, half)), input(2, frame(1, half))});
    return panes;
  }

  /// The values in this frame, and any errors to its right.
  [[nodiscard]] std::vector<Pane> results(const Rectangle& frame) const {
    std::vector<Pane> panes{pane(arrays_.size() - 1, arrays_.front().hints, frame)};
    if (count_ == 1) return panes;
    Pane& errors = panes.emplace_back(pane(arrays_.size() - 1, arrays_.front().hints,
                                           {frame.low + dvec2(frame.size.x + gap_, 0), frame.size}));
    errors.shows_error = true;
    errors.scale = logarithmic(kLeastError, kMostError);
    // The bar ends at the map's fifth colour of eight, so that ordinary rounding is blue to teal, as in
    // Verify.
    errors.colours = {"night", 0, 7.0 / 4};
    return panes;
  }

  [[nodiscard]] Pane input(std::size_t array, const Rectangle& frame) const {
    return pane(array, arrays_[array].hints, frame);
  }

  [[nodiscard]] Pane pane(std::size_t array, const DisplayHints& hints, const Rectangle& frame) const {
    const glm::ivec2 size(frame.size);
    const picture_view::Placement placement(map_, look_, {size.x, size.y});
    const Extent own = folded(arrays_[array].layout.size);
    const double thickness = std::ceil(0.6 * gap_);
    return {.array = array,
            .frame = frame,
            .bar = Rectangle{frame.low - dvec2(0, 2 * thickness), {frame.size.x, thickness}},
            .scale = scale_of(hints, look_),
            .colours = {look_[kColours], 0, 1},
            .map = own,
            .corner = frame.low + placement.corner,
            .pixels_per_element = placement.scale * (to_vector(map_) / to_vector(own))};
  }

  std::vector<ArrayFacts> arrays_;
  const Settings& look_;
  dvec2 whole_;
  double gap_;
  Extent map_;
  int count_;  ///< Of the panes of values and errors.
};

}  // namespace

bool Rectangle::contains(dvec2 position) const {
  const dvec2 inside = position - low;
  return inside.x >= 0 && inside.y >= 0 && inside.x < size.x && inside.y < size.y;
}

double Scale::tone(double number) const {
  return ((is_logarithmic ? std::log2(std::abs(number)) : number) - low) / width;
}

double Scale::number(double tone) const {
  return is_logarithmic ? std::exp2(low + tone * width) : low + tone * width;
}

std::vector<Pane> panes_of(Storages data, const Settings& look, Extent canvas) {
  std::vector<ArrayFacts> arrays;
  for (const Storage* array : data) arrays.push_back({array->layout(), array->hints()});
  return Arranger(std::move(arrays), look, canvas).panes();
}

std::vector<Pane> panes_of(Arrays data, const Settings& look, Extent canvas) {
  std::vector<ArrayFacts> arrays;
  for (const Array* array : data) arrays.push_back({array->layout(), array->hints});
  return Arranger(std::move(arrays), look, canvas).panes();
}

}  // namespace clscope::heat_view
