#include "graphics/volume/annotations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <string>

#include "graphics/volume/volume_look.hpp"

namespace clscope::volume_view {
namespace {

/// The initial of the patient's side that lies most nearly in this direction of the array: left, right,
/// anterior or posterior.
std::string side_toward(glm::dvec3 direction, const Shape& shape) {
  const glm::dvec3 in_view = direction * shape.toward;
  if (std::abs(in_view.x) >= std::abs(in_view.z)) return in_view.x > 0 ? "L" : "R";
  return in_view.z > 0 ? "A" : "P";
}

void add_sides(const ResolvedLook& look, std::vector<Caption>& captions) {
  // The marks stand outside what is shown, from `left` to `right`, as far as the area leaves room.
  const auto mark = [&](const Box& area, glm::dvec3 rightward, double left, double right) {
    const double margin = 0.07 * std::min(look.canvas.y, area.size.x);
    const double y = area.origin.y + area.size.y / 2.0;
    left = std::max(left - margin / 2, area.origin.x + margin);
    right = std::min(right + margin / 2, area.origin.x + area.size.x - margin);
    captions.push_back({side_toward(-rightward, look.shape), {left, y}, {0.5, 0.5}});
    captions.push_back({side_toward(rightward, look.shape), {right, y}, {0.5, 0.5}});
  };
  if (look.panes.empty()) {
    const double middle = look.canvas.x / 2.0;
    mark({{}, look.canvas}, look.rays.right, middle - 0.55 * look.canvas.y, middle + 0.55 * look.canvas.y);
  }
  for (const Pane& pane : look.panes) {
    const double one_edge = pane.pixel_of(glm::dvec3(0)).x;
    const double other_edge = pane.pixel_of(look.shape.voxels).x;
    mark(pane.area, pane.right, std::min(one_edge, other_edge), std::max(one_edge, other_edge));
  }
}

void add_bar_numbers(const Box& bar, const TransferFunction& transfer, std::vector<Caption>& captions) {
  // Enough digits to tell the numbers apart, however narrow the window is.
  const double width = transfer.window / transfer.scale;
  const double bottom = transfer.voxel_of(transfer.window_low);
  const double largest = std::max(std::abs(bottom), std::abs(bottom + width));
  const int whole_digits = static_cast<int>(std::floor(std::log10(largest))) + 1;
  const int digits =
      std::max(3 + static_cast<int>(std::log10(2 * largest / width)), std::min(whole_digits, 6));
  for (const double share : {1.0, 0.0, 0.5}) {
    const double number = bottom + share * width;
    captions.push_back({.text = fmt::format("{:.{}g}", std::abs(number) < width * 1e-6 ? 0 : number, digits),
                        .position = {bar.origin.x + 1.5 * bar.size.x, bar.origin.y + share * bar.size.y},
                        .anchor = {0, 0.5},
                        .is_small = true});
  }
}

}  // namespace

std::vector<Caption> captions(std::string_view /*subject*/, Storages data, const Settings& look,
                              Extent canvas) {
  const ResolvedLook resolved(data, look, canvas);
  std::vector<Caption> all;
  if (data.front()->hints().has_known_sides) add_sides(resolved, all);
  if (resolved.colour_bar) add_bar_numbers(*resolved.colour_bar, resolved.transfer, all);
  return all;
}

Probe probe(glm::dvec2 position, Storages data, const Settings& look, Extent canvas) {
  const ResolvedLook resolved(data, look, canvas);
  const Pane* pane = resolved.pane_at(position);
  if (pane == nullptr) return {};
  const glm::dvec3 place = glm::floor(pane->place_at(position));
  if (place != glm::clamp(place, glm::dvec3(0), resolved.shape.voxels - 1.0)) return {};
  const Index voxel{static_cast<int>(place.x), static_cast<int>(place.y), static_cast<int>(place.z)};
  return {.heading = fmt::format("Voxel {}, {}, {}", voxel.x, voxel.y, voxel.z),
          .elements = {{"Before", 0, voxel}, {"After", 1, voxel}}};
}

}  // namespace clscope::volume_view
