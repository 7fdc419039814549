// The CPU reference of glsl/volume/.
#include <half.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/geometric.hpp>
#include <optional>
#include <utility>

#include "graphics/view.hpp"
#include "graphics/volume/volume_look.hpp"

namespace clscope::volume_view {
namespace {

using glm::dvec2;
using glm::dvec3;

/// Clamps to 0..1. A NaN in the data becomes 0, so that it cannot become an index.
double saturate(double value) { return value > 0 ? std::min(value, 1.0) : 0; }

/// A volume's values as OpenGL filters them: trilinear, with clamped edges.
class Texture {
 public:
  Texture(const Array& volume, const TransferFunction& transfer) : volume_(&volume), transfer_(&transfer) {}

  [[nodiscard]] double at(dvec3 place) const {
    const Extent size = volume_->size();
    const Pair x = pair_around(place.x, size.x);
    const Pair y = pair_around(place.y, size.y);
    const Pair z = pair_around(place.z, size.z);
    const auto in_row = [&](int row, int plane) {
      return glm::mix(voxel({x.low, row, plane}), voxel({x.high, row, plane}), x.weight);
    };
    const auto in_plane = [&](int plane) {
      return glm::mix(in_row(y.low, plane), in_row(y.high, plane), y.weight);
    };
    return glm::mix(in_plane(z.low), in_plane(z.high), z.weight);
  }

 private:
  struct Pair {
    int low;
    int high;
    double weight;
  };

  static Pair pair_around(double coordinate, int length) {
    const double from_first = coordinate > 0.5 ? std::min(coordinate - 0.5, length - 1.0) : 0;
    const int low = static_cast<int>(from_first);
    return {low, std::min(low + 1, length - 1), from_first - low};
  }

  [[nodiscard]] double voxel(Index index) const {
    const std::size_t offset = volume_->layout().offset(index);
    const double stored = volume_->layout().scalar == Scalar::kF16
                              ? imath_half_to_float(volume_->as<std::uint16_t>()[offset])
                              : volume_->as<float>()[offset];
    const double value = (stored - transfer_->low) * transfer_->scale;
    return std::abs(value) < 1e6 ? value : transfer_->gap;
  }

  const Array* volume_;
  const TransferFunction* transfer_;
};

dvec3 slice_colour(const ResolvedLook& resolved, const Texture& texture, dvec2 position, dvec3 behind) {
  const Pane* pane = resolved.pane_at(position);
  if (pane == nullptr) return kAnyColour;
  const Index corner = pane->area.origin;
  if ((corner.x > 0 && position.x < corner.x + 1) || (corner.y > 0 && position.y < corner.y + 1))
    return {0.16, 0.18, 0.26};

  const dvec3 place = pane->place_at(position);
  const dvec3 seam = glm::floor(place + 0.5);
  const dvec3 sharp = seam + glm::clamp((place - seam) * glm::max(pane->pixels_per_voxel, 1.0), -0.5, 0.5);
  const dvec3 inside =
      glm::clamp(glm::min(place, resolved.shape.voxels - place) * pane->pixels_per_voxel + 0.5, 0.0, 1.0);
  const dvec2 away = glm::abs(position - pane->pixel);
  const double crosshair = resolved.panes.size() > 1 ? saturate(1 - std::min(away.x, away.y)) *
                                                           saturate(std::max(away.x, away.y) - 8)
                                                     : 0;
  return glm::mix(
      behind, glm::mix(resolved.transfer.colours.at(texture.at(sharp)), dvec3(0.6, 1, 0.9), 0.6 * crosshair),
      glm::dot(inside, glm::abs(pane->right)) * glm::dot(inside, glm::abs(pane->up)));
}

/// One ray of the solid or the maximum view. It skips no empty space.
class Ray {
 public:
  Ray(const ResolvedLook& resolved, const Texture& texture, dvec2 from_middle)
      : mode_(resolved.mode),
        shape_(resolved.shape),
        transfer_(resolved.transfer),
        rays_(resolved.rays),
        texture_(texture),
        direction_(glm::normalize(rays_.forward + from_middle.x * rays_.right + from_middle.y * rays_.up)) {}

  [[nodiscard]] dvec3 colour(dvec3 behind) const {
    double entry = 0;
    double exit = INFINITY;
    dvec3 face(0);
    for (int axis = 0; axis < 3; ++axis) {
      const auto [near, far] = std::minmax({(rays_.near_corner[axis] - rays_.eye[axis]) / direction_[axis],
                                            (rays_.far_corner[axis] - rays_.eye[axis]) / direction_[axis]});
      exit = std::min(exit, far);
      if (near <= entry) continue;
      entry = near;
      face = dvec3(0);
      face[axis] = -glm::sign(direction_[axis]);
    }
    if (exit <= entry) return behind;
    if (mode_ == Mode::kMaximum) return transfer_.colours.at(highest_between(entry, exit));

    Sample last = sample(entry);
    double covered = cover(last.value);
    dvec3 sum = covered > 0 ? covered * lit(point(entry), face, last.value) : dvec3(0);
    while (covered < 1 && last.distance < exit) {
      const Sample below = std::exchange(last, step_from(last, exit));
      if (cover(last.value) <= covered) continue;
      // The step that rises and the one after it are shaded as one.
      const Sample risen = std::exchange(last, step_from(last, exit));
      const double reached = cover(std::max(risen.value, last.value));
      const double wanted = transfer_.surface + kBand * (covered + reached - 1) / 2;
      sum += (reached - covered) * surface_colour(wanted > risen.value ? crossing(risen, last, wanted)
                                                                       : crossing(below, risen, wanted));
      covered = reached;
    }
    return sum + (1 - covered) * behind;
  }

 private:
  static constexpr int kShadowTaps = 8;

  struct Sample {
    double distance;
    double value;
  };

  [[nodiscard]] double value_at(dvec3 place) const { return texture_.at(place / shape_.spacing); }
  [[nodiscard]] dvec3 point(double distance) const { return rays_.eye + distance * direction_; }
  [[nodiscard]] Sample sample(double distance) const { return {distance, value_at(point(distance))}; }
  [[nodiscard]] Sample step_from(Sample from, double exit) const {
    return sample(std::min(from.distance + rays_.step_length, exit));
  }
  [[nodiscard]] double cover(double value) const {
    return saturate((value - transfer_.surface) / kBand + 0.5);
  }

  [[nodiscard]] double highest_between(double entry, double exit) const {
    const double stride = kVoxelsPerStep / glm::length(direction_ / shape_.spacing);
    double highest = sample(exit).value;
    for (int step = 0; entry + step * stride < exit; ++step)
      highest = std::max(highest, sample(entry + step * stride).value);
    return highest;
  }

  [[nodiscard]] dvec3 crossing(Sample below, Sample above, double wanted) const {
    const Sample guess = sample(
        glm::mix(below.distance, above.distance, (wanted - below.value) / (above.value - below.value)));
    const Sample other = guess.value < wanted ? above : below;
    return point(glm::mix(guess.distance, other.distance,
                          std::abs(wanted - guess.value) / (std::abs(other.value - guess.value) + 1e-4)));
  }

  [[nodiscard]] dvec3 surface_colour(dvec3 place) const {
    const auto around = [&](dvec3 step) {
      return dvec3(value_at(place + dvec3(step.x, 0, 0)), value_at(place + dvec3(0, step.y, 0)),
                   value_at(place + dvec3(0, 0, step.z)));
    };
    const dvec3 lower = around(-shape_.spacing);
    const dvec3 upper = around(shape_.spacing);
    const dvec3 fall = (lower - upper) / shape_.spacing;
    const dvec3 bend = lower + upper - 2 * value_at(place);
    const double roughness = glm::dot(bend, bend);
    const dvec3 normal = fall / std::sqrt(glm::dot(fall, fall) + 0.03 * roughness + 1e-4);

    const auto under = [&](double depth) { return value_at(place - depth * normal); };
    const double shallow = std::max({under(1.7), under(3.2), transfer_.surface + kBand});
    const double deep = std::max(under(0.018 * rays_.longest_side), shallow);
    return lit(place, normal, glm::mix(shallow, deep, 1 / (1 + 600 * roughness)));
  }

  [[nodiscard]] double occlusion_at(dvec3 place) const {
    const dvec3 inside = glm::clamp(glm::min(place - rays_.near_corner, rays_.far_corner - place), 0.0, 1.0);
    return inside.x * inside.y * inside.z * saturate((value_at(place) - transfer_.surface) * 3 + 0.3);
  }

  [[nodiscard]] dvec3 lit(dvec3 place, dvec3 normal, double value) const {
    const dvec3 lifted = place + 2.0 * normal;
    double before_key = 0;
    double before_sky = 0;
    for (int tap = 1; tap <= kShadowTaps; ++tap) {
      const double reach = rays_.longest_side * tap * (tap + 1) * 0.0026;
      const dvec3 aside =
          glm::normalize(rays_.right) * std::cos(2.4 * tap) + glm::normalize(rays_.up) * std::sin(2.4 * tap);
      before_key += occlusion_at(lifted + reach * rays_.to_light);
      before_sky += occlusion_at(lifted + reach * (0.6 * aside - 0.5 * direction_));
    }
    const double key = std::exp(-1.2 * before_key);
    const double sky = std::exp(-0.75 * before_sky);

    const dvec3 paint = transfer_.colours.at(value);
    const dvec3 light = dvec3(1.15, 1.05, 0.9) * key * std::max(glm::dot(normal, rays_.to_light), 0.0) +
                        dvec3(0.2, 0.23, 0.32) * sky * (1 + 0.4 * glm::dot(normal, shape_.toward[1])) + 0.01;
    const double gloss =
        std::pow(std::max(glm::dot(normal, glm::normalize(rays_.to_light - direction_)), 0.0), 28);
    const double rim = std::pow(1.001 - std::abs(glm::dot(normal, direction_)), 3);
    const dvec3 linear =
        paint * paint * light + 0.3 * key * gloss + dvec3(0.1, 0.17, 0.28) * sky * rim + 0.001;
    return glm::sqrt(glm::mix(dvec3(linear.y), linear, transfer_.tint));
  }

  Mode mode_;
  const Shape& shape_;
  const TransferFunction& transfer_;
  const Rays& rays_;
  Texture texture_;
  dvec3 direction_;
};

/// The colour bar and its frame, or nothing beside them.
std::optional<dvec3> bar_colour(const ResolvedLook& resolved, dvec2 position) {
  if (!resolved.colour_bar) return std::nullopt;
  const dvec2 size = to_vector(resolved.colour_bar->size);
  const dvec2 inside = position - dvec2(resolved.colour_bar->origin.x, resolved.colour_bar->origin.y);
  if (inside != glm::clamp(inside, dvec2(-1), size + 1.0)) return std::nullopt;
  if (inside != glm::clamp(inside, dvec2(0), size)) return dvec3(0.5);
  const TransferFunction& transfer = resolved.transfer;
  return transfer.colours.at(transfer.window_low + inside.y / size.y * transfer.window);
}

}  // namespace

Painter paint(Arrays data, const Settings& look, Extent canvas) {
  const ResolvedLook resolved(data[0]->size(), data[0]->hints, look, canvas);
  return
      [before = data[0], after = data[1], canvas, line_x = wipe_x(look, canvas), resolved](dvec2 position) {
        if (const auto bar = bar_colour(resolved, position)) return *bar;
        const Texture texture(position.x < line_x ? *before : *after, resolved.transfer);
        const dvec3 behind = backdrop(position, canvas);
        const dvec3 colour = resolved.panes.empty()
                                 ? Ray(resolved, texture, position - to_vector(canvas) / 2.0).colour(behind)
                                 : slice_colour(resolved, texture, position, behind);
        return with_wipe_line(colour, position.x, line_x, canvas);
      };
}

}  // namespace clscope::volume_view
