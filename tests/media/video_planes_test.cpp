// The samples that a filter is given, and those that reach the output, as ffmpeg decodes them.

#include "tests/media/video_files.hpp"

#if CLSCOPE_MEDIA

namespace clscope {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

class VideoPlanes : public test::VideoFile {
 protected:
  /// Two frames of random samples, far outside the RGB cube.
  void noise(const std::string& name, const std::string& pixels, const std::string& size,
             const std::string& options) {
    const std::string made_as =
        pixels.starts_with("yuv") || pixels.starts_with("gray") ? pixels : "gbrap16le";
    const std::string level = made_as.ends_with("e") ? fmt::format("pow(2,{})", depth_in(made_as)) : "256";
    clip(name,
         fmt::format("color=d=0.08,scale={0},format={1},geq='{2}':'{2}':'{2}':'{2}',format={3}", size,
                     made_as, "random(0)*" + level, pixels),
         "-aspect 1 " + options);
  }

  std::string decoded(const std::string& name, const std::string& pixels = "") {
    return ffmpeg(fmt::format("-i {} {} -f rawvideo -", name, pixels.empty() ? "" : "-pix_fmt " + pixels));
  }

 private:
  static int depth_in(const std::string& pixels) { return std::stoi(pixels.substr(pixels.size() - 4)); }
};

TEST_F(VideoPlanes, PackedSamplesReachTheFilterAsPlanes) {
  struct Case {
    const char* pixels;
    std::string stored;
    std::string planes;
  };
  using namespace std::string_literals;
  for (const Case& one : std::vector<Case>{{"nv12", "ABCDuv", "ABCDuv"},
                                           {"nv21", "ABCDvu", "ABCDuv"},
                                           {"yuyv422", "AuBvCwDx", "ABCDuwvx"},
                                           {"bgr0", "aeiXbfjXcgkXdhlX", "ijklefghabcd"},
                                           {"argb", "1aei2bfj3cgk4dhl", "abcdefghijkl"},
                                           {"gbrp", "efghijklabcd", "abcdefghijkl"},
                                           {"gray16be", "aAbBcCdD", "AaBbCcDd"},
                                           {"ya8", "a1b2c3d4", "abcd"},
                                           {"yuv420p10be", "\1a\1b\1c\1d\2u\3v", "a\1b\1c\1d\1u\2v\3"}}) {
    write_file(path("raw"), one.stored);
    ffmpeg(fmt::format("-f rawvideo -s 2x2 -pix_fmt {} -i raw -c copy in.nut", one.pixels));
    std::string seen;
    filter("in.nut", "out.mkv", {},
           test::each_frame([&](const PlanarFormat&, Scan, std::span<std::byte> frame) {
             seen.append(reinterpret_cast<const char*>(frame.data()), frame.size());
           }));
    EXPECT_EQ(seen, one.planes) << one.pixels;
    EXPECT_EQ(decoded("out.mkv", one.pixels == "bgr0"s ? "rgb24" : one.pixels),
              one.pixels == "bgr0"s ? "ieajfbkgclhd" : one.stored)
        << one.pixels;
  }
}

TEST_F(VideoPlanes, LosslessInputKeepsEverySample) {
  struct Case {
    const char* pixels;
    const char* size;
    const char* in;
    const char* options;
    std::vector<std::string> outs;
  };
  for (const Case& one : std::vector<Case>{
           {"yuv420p", "32x16", "in.avi", "-c:v utvideo", {"mp4", "mov", "mkv", "webm", "avi", "ts", "y4m"}},
           {"yuv420p", "35x19", "in.y4m", "", {"mkv", "webm"}},
           {"yuv422p", "32x16", "in.avi", "-c:v huffyuv", {"mp4", "y4m"}},
           {"yuv410p", "34x18", "in.mkv", "-c:v ffv1", {"mkv"}},
           {"yuv420p10le", "32x16", "in.mp4", "-c:v libx264 -qp 0", {"mp4", "y4m"}},
           {"yuv444p12le", "64x64", "in.mp4", "-c:v libx265 -x265-params lossless=1:log-level=none", {"mp4"}},
           {"yuv420p", "32x16", "in.webm", "-c:v libvpx-vp9 -lossless 1", {"mkv"}},
           {"yuva444p", "33x17", "in.mkv", "-c:v ffv1", {"mkv", "y4m"}},
           {"gray16le", "33x17", "in.mkv", "-c:v ffv1", {"mkv", "mov", "y4m"}},
           {"rgb24", "33x17", "in.mov", "-c:v png", {"mp4", "webm", "avi"}},
           {"rgba64be", "33x17", "in.mov", "-c:v png", {"mov", "mkv"}},
           {"pal8", "32x16", "in.mov", "-c:v png", {"mkv"}}}) {
    noise(one.in, one.pixels, one.size, one.options);
    const std::string pixels = one.pixels == std::string("pal8") ? "rgba" : one.pixels;
    const std::string samples = decoded(one.in, pixels);
    for (const std::string& extension : one.outs) {
      SCOPED_TRACE(fmt::format("{} in {} to {}", one.pixels, one.in, extension));
      EXPECT_THAT(filter(one.in, "out." + extension).notes, IsEmpty());
      EXPECT_TRUE(decoded("out." + extension, pixels) == samples);
    }
  }
}

TEST_F(VideoPlanes, ChromaIsRepeatedWithinItsFieldWhereTheCodecNeedsMoreOfIt) {
  write_file(path("in.y4m"), "YUV4MPEG2 W2 H6 It\nFRAME\nAABBCCDDEEFFabcxyz");
  filter("in.y4m", "out.mp4");
  EXPECT_EQ(decoded("out.mp4"), "AABBCCDDEEFFababcbxyxyzy");
}

TEST_F(VideoPlanes, RotationMovesSamplesWithoutChangingThem) {
  noise("in.mp4", "yuv420p10le", "32x16", "-c:v libx264 -qp 0");
  test::rotate_clockwise(path("in.mp4"));
  for (const char* out : {"out.mkv", "out.y4m"}) {
    filter("in.mp4", out);
    EXPECT_TRUE(decoded(out) == decoded("in.mp4")) << out;
  }
}

TEST_F(VideoPlanes, HigherQualityLosesLessAndAHundredLosesNothing) {
  clip("in.mp4", "testsrc2=s=64x48:d=0.12,noise=alls=20:allf=t", "-crf 5");
  const std::string samples = decoded("in.mp4");
  EXPECT_EQ(filter("in.mp4", "out.mkv").coding, "h264");
  for (const char* out : {"out.mp4", "out.webm"}) {
    double last_error = INFINITY;
    for (const int quality : {1, 60, 95, 99, 100}) {
      filter("in.mp4", out, quality);
      const std::string result = decoded(out);
      ASSERT_EQ(result.size(), samples.size());
      double error = 0;
      for (std::size_t at = 0; at < samples.size(); ++at)
        error += std::abs(static_cast<std::uint8_t>(result[at]) - static_cast<std::uint8_t>(samples[at]));
      EXPECT_LT(error, last_error) << out << " at " << quality;
      last_error = error;
    }
    EXPECT_EQ(last_error, 0) << out;
  }
}

TEST_F(VideoPlanes, WhereNothingLosslessFitsItIsANoteOrIfAskedForARefusal) {
  noise("in.mkv", "yuva444p", "16x16", "-c:v ffv1");
  EXPECT_THAT(filter("in.mkv", "out.mov").notes, Contains(HasSubstr("the output is not")));
  EXPECT_THAT([&] { filter("in.mkv", "out.webm", 100); },
              testing::ThrowsMessage<UsageError>(HasSubstr("without loss; use .mkv")));
}

TEST_F(VideoPlanes, Y4mKeepsRateAspectRangeAndSitingBothWays) {
  const std::string file = "YUV4MPEG2 W16 H16 F30000:1001 Ib A10:11 C420mpeg2 XCOLORRANGE=FULL\nFRAME\n" +
                           std::string(384, 'a') + "FRAME\n" + std::string(384, 'b') + "FRAME\n" +
                           std::string(384, 'c');
  write_file(path("in.y4m"), file);
  for (const std::string between : {"a.mp4", "a.mkv", "a.avi"}) {
    filter("in.y4m", between);
    filter(between, "out.y4m");
    EXPECT_EQ(bytes("out.y4m"), file) << between;
  }
}

TEST_F(VideoPlanes, WhatY4mCannotHoldIsANoteOrARefusal) {
  clip("in.mkv", "color=white:s=16x16:d=0.08,format=bgr0", "-f lavfi -i sine=d=0.08 -c:v ffv1");
  EXPECT_THAT(filter("in.mkv", "out.y4m").notes,
              testing::ElementsAre(HasSubstr("audio"), HasSubstr("no RGB")));
  EXPECT_EQ(decoded("out.y4m").substr(255, 2), "\xEB\x80");
  noise("deep.mkv", "yuva444p10le", "16x16", "-c:v ffv1");
  expect_unwritten("deep.mkv", "out.y4m", "transparency");
}

}  // namespace
}  // namespace clscope

#endif
