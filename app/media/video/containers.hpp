#pragma once

// The part of media/video_file.hpp that needs FFmpeg, which is all but Y4M to Y4M.

#include "media/video_file.hpp"

namespace clscope {

bool is_in_known_container(const std::filesystem::path& file);
bool names_known_container(const std::filesystem::path& file);

/// As filter_video, where at most one of the two files is Y4M.
VideoTimes filter_container(const std::filesystem::path& in, const std::filesystem::path& out,
                            std::optional<int> quality, const VideoFilter& filter,
                            const std::function<void(double fraction)>& progress);

}  // namespace clscope
