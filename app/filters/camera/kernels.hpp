#pragma once

#include <span>
#include <vector>

#include "compute/device.hpp"
#include "filters/camera/picture.hpp"

namespace clscope::camera {

/// A frame on the device. What has been learnt about it is kept in `slot`.
struct Frame {
  cl::Buffer samples;
  int slot = 0;
};

/// What the kernels are built for.
struct Task {
  Format format;  ///< Calls may give any format that differs only in being smaller, or in its scale.
  int search_radius = 2;
  int patch_radius = 1;
  int slots = 1;  ///< With more than one, up to 16, it merges neighbouring frames.
  int lanes = 1;  ///< 16 for a CPU, and 1 for a GPU.
};

inline int lanes_for(const DeviceInfo& device) { return device.is_cpu ? 16 : 1; }

/// Builds the kernels of cl/camera for a task, and shapes their launches.
class KernelMaker {
 public:
  KernelMaker(Device& device, const Task& task);

  [[nodiscard]] Kernel build(std::string_view file, const char* name, Defines more = {}) const;
  /// The same for a file that includes camera/samples.cl.
  [[nodiscard]] Kernel build_for_samples(std::string_view file, const char* name, Defines more = {}) const;

  /// For a kernel in which a work-item takes kRows rows of its lanes.
  [[nodiscard]] Launch for_pixels(const Kernel& kernel, std::vector<Argument> arguments, Extent size) const;
  /// For a kernel whose teams are `team` columns wide on a GPU.
  [[nodiscard]] Launch for_teams(const Kernel& kernel, std::vector<Argument> arguments, int team,
                                 Extent teams) const;
  /// How many columns a team of the filters has.
  [[nodiscard]] int filter_team() const { return lanes_ > 1 ? lanes_ : 32; }

 private:
  Device* device_;
  int lanes_;
  Defines defines_;
  Defines of_samples_;
  bool may_split_;
};

constexpr int kBorder = 16;
constexpr int kRows = 4;

/// `arguments`, and then the PICTURE_PARAMETERS of cl/camera/samples.cl.
std::vector<Argument> with_picture(std::vector<Argument> arguments, const Format& format);
/// The frames' slots, in four bits each.
cl_uint packed_slots(std::span<const Frame> frames);
Extent size_of_level(Extent size, int level);

inline void append(std::vector<Launch>& launches, std::vector<Launch> more) {
  launches.insert(launches.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

}  // namespace clscope::camera
