#include "filters/camera/merger.hpp"

#include "filters/camera/model.hpp"

namespace clscope::camera {

Merger::Merger(Device& device, const Task& task)
    : format_(task.format),
      maker_(device, task),
      make_guide_(maker_.build_for_samples("motion", "make_guide", {{"RADIUS", 1}})),
      halve_guide_(maker_.build_for_samples("motion", "halve_guide", {{"RADIUS", 1}})),
      search_(maker_.build_for_samples("motion", "match", {{"RADIUS", kWidestSearch}})),
      refine_(maker_.build_for_samples("motion", "match", {{"RADIUS", 1}})),
      merge_(maker_.build_for_samples("merge", "merge", {{"TEMPORAL", 1}, {"COLOURS_ONLY", 0}})),
      guides_(device.allocate(static_cast<std::size_t>(guide_start(kGuideLevels)) * task.slots)),
      vectors_(device.allocate(sizeof(cl_int2) * vector_start(kGuideLevels))) {
  if (format_.has_halved_colours())
    merge_colours_ = maker_.build_for_samples("merge", "merge", {{"TEMPORAL", 1}, {"COLOURS_ONLY", 1}});
}

std::vector<Launch> Merger::make_guides(const Frame& frame) const {
  const int slot_start = frame.slot * guide_start(kGuideLevels);
  std::vector launches{maker_.for_pixels(
      make_guide_, with_picture({frame.samples, guides_, slot_start, format_.bits}, format_),
      format_.size())};
  launches.front().scratch = {guides_};
  for (int level = 0; level + 1 < kGuideLevels; ++level) {
    const Extent size = size_of_level(format_.size(), level);
    launches.push_back(maker_.for_pixels(
        halve_guide_, {guides_, slot_start + guide_start(level), size.x, size.y}, size_of_level(size, 1)));
  }
  return launches;
}

std::vector<Launch> Merger::merge(const Frame& frame, std::span<const Frame> neighbours, const Filter& filter,
                                  const cl::Buffer& constants, std::span<const cl::Buffer> levels) const {
  const auto count = static_cast<int>(neighbours.size());
  std::vector<Launch> launches;
  for (int level = kGuideLevels - 1; level >= 0 && count > 0; --level) {
    const bool is_coarsest = level == kGuideLevels - 1;
    const Extent size = size_of_level(format_.size(), level);
    launches.push_back(maker_.for_teams(
        is_coarsest ? search_ : refine_,
        {guides_, vectors_, guide_start(level), guide_start(kGuideLevels), size.x, size.y, frame.slot,
         packed_slots(neighbours), vector_start(level), is_coarsest ? -1 : vector_start(level + 1)},
        16, {tiles_of(level).x, tiles_of(level).y, count}));
    if (is_coarsest) launches.back().scratch = {vectors_};
  }
  for (int level = 0; level <= (format_.has_halved_colours() ? 1 : 0); ++level) {
    std::vector<Argument> arguments(kMostFrames, frame.samples);
    for (int number = 0; number < count; ++number) arguments[1 + number] = neighbours[number].samples;
    arguments.insert(arguments.end(), {vectors_, constants, levels[level], count, vector_start(level),
                                       filter.luma, filter.chroma});
    launches.push_back(maker_.for_teams(level == 0 ? merge_ : merge_colours_,
                                        with_picture(std::move(arguments), format_), 16, tiles_of(level)));
  }
  return launches;
}

Extent Merger::tiles_of(int level) const {
  const Extent pairs = divide_up(size_of_level(format_.size(), level), {2 * kTileSide, 2 * kTileSide});
  return {2 * pairs.x, 2 * pairs.y};
}

int Merger::guide_start(int level) const {
  std::size_t start = 0;
  for (int finer = 0; finer < level; ++finer) start += size_of_level(format_.size(), finer).count();
  return static_cast<int>(start);
}

int Merger::vector_start(int level) const {
  std::size_t start = 0;
  for (int finer = 0; finer < level; ++finer) start += tiles_of(finer).count() * (kMostFrames - 1);
  return static_cast<int>(start);
}

}  // namespace clscope::camera
