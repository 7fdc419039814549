#include "filters/camera/estimator.hpp"

#include <cmath>
#include <numbers>

#include "filters/camera/model.hpp"

namespace clscope::camera {
namespace {

Array cosine_table() {
  Array table(Layout{{kCellSide, kCellSide}});
  for (std::size_t place = 0; float& cosine : table.as<float>()) {
    const Index at = index_at(place++, table.size());
    cosine = static_cast<float>(std::cos(std::numbers::pi * at.x * (at.y + 0.5) / kCellSide) *
                                std::sqrt((at.x == 0 ? 1.0 : 2.0) / kCellSide));
  }
  return table;
}

Array weight_table() {
  Array table(Layout{{static_cast<int>(fitted_weights().size())}});
  table.write({}, fitted_weights());
  return table;
}

}  // namespace

Estimator::Estimator(Device& device, const Task& task)
    : task_(task),
      maker_(device, task),
      measure_cells_(maker_.build_for_samples("measure", "measure_cells")),
      rank_cells_(maker_.build_for_samples("measure", "rank_cells")),
      summarise_(maker_.build_for_samples("measure", "summarise")),
      predict_(maker_.build(
          "predict", "predict",
          {{"INPUTS", kInputs}, {"HIDDEN", kHidden}, {"NARROW", kNarrow}, {"CONSTANTS", kConstants}})),
      cosines_(device.input("camera cosines", cosine_table)),
      weights_(device.input("camera weights", weight_table)),
      table_(device.allocate(sizeof(float) * (kFeatures + 2 + kRanges) * kMostCellsASide * kMostCellsASide)),
      summaries_(device.allocate(sizeof(float) * kRanges * kFeatures * task.slots)),
      constants_(device.allocate(sizeof(float) * kConstants)) {}

std::vector<Launch> Estimator::measure(const Frame& frame, const Format& format) const {
  const int across = cells_along(format.size().x);
  const int down = cells_along(format.size().y);
  const int cells = divide_up(across * down, 16) * 16;
  std::vector launches{
      maker_.for_teams(measure_cells_,
                       with_picture({frame.samples, cosines_->buffer, table_, across, down}, format), 16,
                       {1, cells}),
      maker_.for_teams(rank_cells_, {table_, cells}, 16, {1, cells}),
      maker_.for_teams(summarise_, {table_, summaries_, cells, frame.slot}, 16, {1, kRanges * kFeatures})};
  launches.front().scratch = {table_, summaries_};
  return launches;
}

Launch Estimator::predict(const Frame& frame, std::span<const Frame> neighbours, const Filter& filter,
                          const cl::Buffer& noise) const {
  const Extent group{task_.lanes > 1 ? 1 : std::min(192, predict_.largest_group)};
  return {.kernel = predict_,
          .arguments = {summaries_, weights_->buffer, constants_, noise, frame.slot, packed_slots(neighbours),
                        static_cast<int>(neighbours.size()), task_.format.storage == Storage::kYuv ? 1 : 0,
                        task_.format.has_halved_colours() ? 1 : 0, filter.sigma, filter.luma, filter.chroma},
          .items = group,
          .group = group,
          .scratch = {constants_}};
}

}  // namespace clscope::camera
