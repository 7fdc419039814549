#include "media/video_file.hpp"

#include "media/video/containers.hpp"
#include "media/video/y4m.hpp"

namespace clscope {

bool is_video(const std::filesystem::path& file) {
  return !is_y4m_pipe(file) && (holds_y4m(file) || is_in_known_container(file));
}

bool can_write_video(const std::filesystem::path& file) {
  return names_y4m(file) || names_known_container(file);
}

VideoTimes filter_video(const std::filesystem::path& in, const std::filesystem::path& out,
                        std::optional<int> quality, const VideoFilter& filter,
                        const std::function<void(double fraction)>& progress) {
  if (!holds_y4m(in) || !names_y4m(out)) return filter_container(in, out, quality, filter, progress);
  ByteWriter output(out);
  Y4mReader reader(in);
  Y4mWriter writer(output, reader.header());
  return filter_frames(reader, writer, filter, progress);
}

}  // namespace clscope
