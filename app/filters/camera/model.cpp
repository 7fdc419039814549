#include "filters/camera/model.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <vector>

#include "core/sources.hpp"

namespace clscope::camera {

std::span<const float> fitted_weights() {
  static const std::vector<float> weights =
      nlohmann::json::parse(embedded_files().at("assets/camera/weights.json"));
  return weights;
}

int cells_along(int length) { return std::clamp(length / kCellSide, 1, kMostCellsASide); }

int start_of_cell(int cell, int length) {
  return (2 * cell + 1) * std::max(length / kCellSide, 1) / (2 * cells_along(length)) * kCellSide;
}

}  // namespace clscope::camera
