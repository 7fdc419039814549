#include "media/video/containers.hpp"
#include "media/video/y4m.hpp"
#include "platform/error.hpp"

namespace clscope {

bool is_in_known_container(const std::filesystem::path& /*file*/) { return false; }

bool names_known_container(const std::filesystem::path& /*file*/) { return false; }

VideoTimes filter_container(const std::filesystem::path& in, const std::filesystem::path& out,
                            std::optional<int> /*quality*/, const VideoFilter& /*filter*/,
                            const std::function<void(double)>& /*progress*/) {
  throw UsageError("cannot {} '{}': this build has no media libraries (CLSCOPE_MEDIA is off), only Y4M",
                   holds_y4m(in) ? "write" : "read", (holds_y4m(in) ? out : in).string());
}

}  // namespace clscope
