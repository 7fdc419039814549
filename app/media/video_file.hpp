#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/frame_stream.hpp"
#include "core/read_compute_write.hpp"

namespace clscope {

constexpr int kMaxVideoMegapixels = 40;

/// Told from the content. False for still pictures, pipes and unreadable files. True for a damaged video and
/// for a file with only sound, so that reading it can name the cause.
bool is_video(const std::filesystem::path& file);

/// Whether this is "-", or a pipe or device whose name ends in .y4m or has no extension. Those carry Y4M.
bool is_y4m_pipe(const std::filesystem::path& file);

/// Whether the extension is that of a format that filter_video writes.
bool can_write_video(const std::filesystem::path& file);

/// Reads the stream to its end, and writes a result for each frame.
using VideoFilter = std::function<StreamTimes(const FrameStream&)>;

/// Its items are the frames.
struct VideoTimes : StreamTimes {
  PlanarFormat format;
  std::string coding;              ///< Of the output, such as "lossless ffv1".
  std::vector<std::string> notes;  ///< For the user, a line each: what the output could not keep as it was.
};

/// Writes `in` to `out`, whose extension names the format, with every frame filtered and all else kept.
/// `quality` is from 1 to 100, which is lossless. With none it is 95, or lossless if the input was.
/// `filter` and `progress` are called on the caller's thread.
/// Throws UsageError, Interrupted or what the callbacks throw, and then leaves an ordinary file as it was.
VideoTimes filter_video(const std::filesystem::path& in, const std::filesystem::path& out,
                        std::optional<int> quality, const VideoFilter& filter,
                        const std::function<void(double fraction)>& progress);

}  // namespace clscope
