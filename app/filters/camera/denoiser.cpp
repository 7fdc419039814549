#include "filters/camera/denoiser.hpp"

#include <algorithm>

#include "platform/error.hpp"

namespace clscope::camera {
namespace {

/// The kernels number a level's floats, and the bytes of all guides, with an int.
constexpr std::size_t kMostPixels = 90'000'000;
constexpr int kMeansStrip = 8;

/// As level_of in cl/camera/planes.cl has it.
std::size_t bytes_of_plane(Extent size) {
  return sizeof(float) * ((size.x + 2 * kBorder + 63) / 32 * 32) * (size.y + 3 * kBorder);
}

}  // namespace

Denoiser::Denoiser(Device& device, const Task& task)
    : task_(task),
      maker_(device, task),
      compute_units_(device.info().compute_units),
      estimator_(device, task) {
  const Extent size = task.format.size();
  if (bytes_of_plane(size) / sizeof(float) > kMostPixels) {
    throw BeyondDevice("method=camera takes at most {} megapixels at once; clscope denoise takes any picture",
                       kMostPixels / 1'000'000);
  }
  if (task.slots > 1) merger_.emplace(device, task);
  const Defines temporal{{"TEMPORAL", merger_ ? 1 : 0}};
  if (!merger_) unpack_ = maker_.build_for_samples("convert", "unpack", temporal);
  pack_ = maker_.build_for_samples("convert", "pack", temporal);
  shrink_ = maker_.build("pyramid", "shrink", temporal);
  lift_ = maker_.build("pyramid", "lift", temporal);

  device.require_room(std::vector(5, bytes_of_plane(size) * planes_of(0)));
  for (int level = 0; level < kLevels; ++level) {
    Defines defines = temporal;
    defines["CHANNELS"] = level == 0 ? 1 : channels_of(level);
    wiener_[level] = maker_.build("wiener", "wiener", defines);
    defines["CHANNELS"] = channels_of(level);
    defines.insert(
        {{"SEARCH_RADIUS", task.search_radius}, {"PATCH_RADIUS", task.patch_radius}, {"STRIP", kMeansStrip}});
    means_[level] = maker_.build("means", "non_local_means", defines);
    for (Pyramid* pyramid : {&noisy_, &lifted_, &first_pass_, &denoised_}) {
      // The finest level is not needed again once it has been lifted.
      if (level == 0 && pyramid == &denoised_) {
        denoised_[0] = noisy_[0];
        continue;
      }
      (*pyramid)[level] = device.allocate(bytes_of_plane(size_of_level(size, level)) * planes_of(level));
    }
  }
}

std::vector<Launch> Denoiser::analyse(const Frame& frame) const {
  std::vector<Launch> launches = estimator_.measure(frame, task_.format);
  if (merger_) append(launches, merger_->make_guides(frame));
  return launches;
}

std::vector<Launch> Denoiser::denoise(const Frame& frame, std::span<const Frame> neighbours,
                                      const Filter& filter, const cl::Buffer& denoised,
                                      const cl::Buffer& noise) const {
  std::vector launches{estimator_.predict(frame, neighbours, filter, noise)};
  if (merger_) {
    append(launches, merger_->merge(frame, neighbours, filter, estimator_.constants(), noisy_));
    append(launches, filter_pyramid(frame.samples, task_.format, denoised));
  } else {
    append(launches, denoise_part(frame.samples, task_.format, denoised));
  }
  return launches;
}

std::vector<Launch> Denoiser::denoise_part(const cl::Buffer& noisy, const Format& format,
                                           const cl::Buffer& denoised) const {
  std::vector launches{
      maker_.for_pixels(unpack_, with_picture({noisy, noisy_[0], noisy_[1]}, format), format.size())};
  append(launches, filter_pyramid(noisy, format, denoised));
  return launches;
}

int Denoiser::channels_of(int level) const {
  return level == 0 && task_.format.has_halved_colours() ? 1 : task_.format.channels();
}

std::vector<Launch> Denoiser::filter_pyramid(const cl::Buffer& noisy, const Format& format,
                                             const cl::Buffer& denoised) const {
  std::vector<Launch> launches;
  for (int level = 0; level + 1 < kLevels; ++level) {
    const Extent size = size_of_level(format.size(), level);
    const Extent half = size_of_level(size, 1);
    launches.push_back(maker_.for_pixels(shrink_, {noisy_[level], noisy_[level + 1], size.x, size.y},
                                         {half.x, half.y, planes_of(level)}));
  }
  for (int level = kLevels - 1; level >= 0; --level)
    append(launches, filter_level(level, size_of_level(format.size(), level)));
  const cl::Buffer& colours = format.has_halved_colours() ? denoised_[1] : first_pass_[0];
  launches.push_back(maker_.for_pixels(
      pack_,
      with_picture({denoised_[0], colours, estimator_.constants(), noisy, denoised, format.white()}, format),
      format.size()));
  return launches;
}

std::vector<Launch> Denoiser::filter_level(int level, Extent size) const {
  const cl::Buffer& constants = estimator_.constants();
  const int below = std::min(level + 1, kLevels - 1);
  Launch lift = maker_.for_pixels(
      lift_,
      {noisy_[level], noisy_[below], denoised_[below], lifted_[level], constants, size.x, size.y, level},
      {size.x + 2 * kBorder, size.y + 2 * kBorder, planes_of(level)});
  lift.scratch = {noisy_[level], lifted_[level], first_pass_[level], denoised_[level]};

  const int team = maker_.filter_team();
  const Launch means = maker_.for_teams(
      means_[level], {lifted_[level], first_pass_[level], constants, size.x, size.y, level}, team,
      divide_up({size.x + 6, size.y + 6}, {team - 2 * task_.patch_radius, kMeansStrip}));

  // A strip repeats three rows of the one above, so it is as long as still keeps the whole device busy.
  const int columns = divide_up(size.x, team - 3);
  const int wanted_teams = compute_units_ * (level == 0 ? 32 : 8);
  const int strip = std::clamp(divide_up(size.y, std::max(wanted_teams / columns, 1)), 2, 32);
  const Launch wiener = maker_.for_teams(
      wiener_[level],
      {lifted_[level], first_pass_[level], denoised_[level], constants, size.x, size.y, level, strip}, team,
      {columns, divide_up(size.y, strip)});
  return {lift, means, wiener};
}

}  // namespace clscope::camera
