#include "filters/camera/kernels.hpp"

#include <fmt/format.h>

#include <bit>

#include "filters/camera/model.hpp"

namespace clscope::camera {
namespace {

/// Less work than this, in pixels, is far too short to reset a GPU. Slices would only cost PoCL a
/// compilation.
constexpr std::size_t kMostUnsliced = 10'000'000;

int shift_of(int subsampling) { return std::countr_zero(static_cast<unsigned>(subsampling)); }

}  // namespace

KernelMaker::KernelMaker(Device& device, const Task& task)
    : device_(&device),
      lanes_(task.lanes),
      defines_{{"LANES", task.lanes},
               {"ROWS", kRows},
               {"BORDER", kBorder},
               {"LEVELS", kLevels},
               {"TILE", kTileSide},
               {"FEATURES", kFeatures},
               {"MOST_CELLS", kMostCellsASide * kMostCellsASide},
               {"VARIANCES", kVariances},
               {"INVERSE_NOISE", kInverseNoise},
               {"COLOUR_SMOOTHING", kColourSmoothing},
               {"FALLOFF", kFalloff},
               {"OF_NOISY", kOfNoisy},
               {"OF_NEIGHBOURS", kOfNeighbours},
               {"OF_BRIGHTNESS", kOfBrightness},
               {"EDGE_WEIGHT", kEdgeWeight},
               {"BIAS", kBias},
               {"TRUST", kTrust},
               {"LIFT", kLift},
               {"PER_LEVEL", kPerLevel},
               {"BRIGHTNESS_CURVE", kBrightnessCurve},
               {"PIXEL_VARIANCES", kPixelVariances},
               {"PATCH_VARIANCES", kPatchVariances},
               {"TONE", kTone}},
      of_samples_{{"DEPTH", task.format.bits > 8 ? 16 : 8},
                  {"STORAGE", static_cast<int>(task.format.storage)},
                  {"SHIFT_X", shift_of(task.format.subsampling.x)},
                  {"SHIFT_Y", shift_of(task.format.subsampling.y)},
                  {"HALVED", task.format.has_halved_colours() ? 1 : 0}},
      may_split_(task.format.size().count() > kMostUnsliced) {}

Kernel KernelMaker::build(std::string_view file, const char* name, Defines more) const {
  more.insert(defines_.begin(), defines_.end());
  return device_->kernel(fmt::format("cl/camera/{}.cl", file), name, more);
}

Kernel KernelMaker::build_for_samples(std::string_view file, const char* name, Defines more) const {
  more.insert(of_samples_.begin(), of_samples_.end());
  return build(file, name, std::move(more));
}

Launch KernelMaker::for_pixels(const Kernel& kernel, std::vector<Argument> arguments, Extent size) const {
  return {.kernel = kernel,
          .arguments = std::move(arguments),
          .items = divide_up(size, {lanes_, kRows}),
          .group = Extent{std::min(128 / lanes_, kernel.largest_group)},
          .may_split = may_split_};
}

Launch KernelMaker::for_teams(const Kernel& kernel, std::vector<Argument> arguments, int team,
                              Extent teams) const {
  const Extent group = lanes_ > 1 ? Extent{} : Extent{team, 32 / team};
  return {.kernel = kernel,
          .arguments = std::move(arguments),
          .items = {teams.x * group.x, teams.y, teams.z},
          .group = group,
          .may_split = may_split_};
}

std::vector<Argument> with_picture(std::vector<Argument> arguments, const Format& format) {
  arguments.insert(arguments.end(), {format.frame.x, format.frame.y, format.field, format.to_levels});
  return arguments;
}

cl_uint packed_slots(std::span<const Frame> frames) {
  cl_uint slots = 0;
  for (std::size_t place = 0; place < frames.size(); ++place)
    slots |= static_cast<cl_uint>(frames[place].slot) << 4 * place;
  return slots;
}

Extent size_of_level(Extent size, int level) { return divide_up(size, {1 << level, 1 << level}); }

}  // namespace clscope::camera
