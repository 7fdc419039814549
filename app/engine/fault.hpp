#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "compute/device.hpp"
#include "graphics/storage.hpp"

namespace clscope {

/// What --inject does to every frame, so that a user can watch the checks work.
enum class Fault {
  kNone,
  kBitflip,  ///< Flips a high bit of the middle number of the first output.
  kNan,      ///< Makes that number a NaN. A byte has no NaN, so its top bit is flipped.
  kStale,    ///< Leaves OpenGL with the frame that it has.
  kSkip,     ///< Drops the last launch.
  kHang,     ///< Blocks the queue for ever, on an event: a spinning kernel could take the desktop with it.
};
constexpr std::array<std::string_view, 6> kFaultNames{"none", "bitflip", "nan", "stale", "skip", "hang"};

/// Before a step's launches go out.
void damage_launches(Fault fault, const Device& device, std::vector<Launch>& launches);
/// After they have run. With no `place`, the number in the middle is damaged.
void damage_output(Fault fault, const Device& device, const cl::Buffer& buffer, const Layout& layout,
                   std::optional<Index> place = {});
/// The same for an output that OpenGL computed.
void damage_output(Fault fault, Storage& storage);

}  // namespace clscope
