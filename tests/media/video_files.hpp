#pragma once

#include <algorithm>
#include <deque>

#include "media/video_file.hpp"
#include "platform/error.hpp"
#include "tests/media/clips.hpp"

namespace clscope::test {

inline const std::string kPattern = "testsrc2=s=64x48:r=25:d=1";

/// A filter that holds back as many frames as it may, and lets `change` see each.
inline VideoFilter each_frame(
    const std::function<void(const PlanarFormat&, Scan, std::span<std::byte>)>& change) {
  return [change](const FrameStream& stream) {
    StreamTimes times;
    std::deque<std::vector<std::byte>> held;
    for (std::vector<std::byte> frame(stream.format.bytes()); const auto scan = stream.read(frame);
         ++times.items) {
      change(stream.format, *scan, frame);
      held.push_back(frame);
      if (held.size() < kMostFramesUnderWay) continue;
      stream.write(held.front());
      held.pop_front();
    }
    for (const std::vector<std::byte>& frame : held) stream.write(frame);
    return times;
  };
}

inline const VideoFilter kIdentity = each_frame([](const PlanarFormat&, Scan, std::span<std::byte>) {});

class VideoFile : public WithClips {
 protected:
  VideoTimes filter(const std::string& in, const std::string& out, std::optional<int> quality = {},
                    const VideoFilter& with = kIdentity) {
    testing::internal::CaptureStderr();
    const std::shared_ptr<void> silent(nullptr,
                                       [](void*) { EXPECT_EQ(testing::internal::GetCapturedStderr(), ""); });
    return filter_video(path(in), path(out), quality, with, [](double) {});
  }

  void expect_refused(const std::string& in, const std::string& cause) {
    EXPECT_THAT([&] { filter(in, "refused.mp4"); }, testing::ThrowsMessage<UsageError>(testing::AllOf(
                                                        testing::HasSubstr(in), testing::HasSubstr(cause))));
    EXPECT_FALSE(std::filesystem::remove(path("refused.mp4")));
  }

  void expect_unwritten(const std::string& in, const std::string& out, const std::string& cause) {
    std::filesystem::remove(path(out));
    EXPECT_THAT([&] { filter(in, out); }, testing::ThrowsMessage<UsageError>(testing::HasSubstr(cause)));
    EXPECT_FALSE(std::filesystem::exists(path(out)));
  }

  std::vector<double> times(const std::string& name) {
    std::vector<double> found;
    for (const std::string& line :
         split(probe(name, name.ends_with(".avi") ? "packet=dts_time" : "packet=pts_time"), '\n')) {
      if (!line.empty() && line[0] != ',') found.push_back(std::stod(line));
    }
    std::ranges::sort(found);
    return found;
  }
};

}  // namespace clscope::test
