#include "media/video_file.hpp"

#include <algorithm>
#include <cstring>
#include <random>

#include "platform/stop.hpp"
#include "tests/media/video_files.hpp"
#include "tests/support/system.hpp"

namespace clscope {
namespace {

namespace fs = std::filesystem;
using test::each_frame;
using test::kIdentity;
using test::kPattern;
using test::VideoFile;
using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

#if !CLSCOPE_MEDIA

TEST_F(VideoFile, ALeanBuildSaysWhyItCannotReadVideos) { expect_refused("clip.mp4", "no media libraries"); }

#else

TEST_F(VideoFile, IsToldByContent) {
  fs::rename(clip("a.mp4", kPattern), path("video.png"));
  EXPECT_TRUE(is_video(path("video.png")));
  ffmpeg("-f lavfi -i " + kPattern + " -frames 1 a.png -frames 1 a.jpg -frames 1 a.avif a.gif");
  fs::copy(path("a.jpg"), path("picture.mp4"));
  for (const char* name : {"a.png", "a.jpg", "a.avif", "a.gif", "picture.mp4", "none", "."}) {
    EXPECT_FALSE(is_video(path(name))) << name;
  }
}

TEST_F(VideoFile, EveryFormatKeepsFramesAndSound) {
  clip("in.mp4", kPattern, "-f lavfi -i sine=d=1 -f lavfi -i sine=880:d=1 -map 0 -map 1 -map 2");
  for (const std::string out : {"out.mp4", "out.mov", "out.mkv", "out.webm", "out.avi", "out.ts"}) {
    SCOPED_TRACE(out);
    const VideoTimes result = filter("in.mp4", out);
    EXPECT_EQ(result.items, 25);
    EXPECT_EQ(result.notes.size(), out == "out.webm" || out == "out.avi" ? 2 : 0);
    const std::vector<double> kept = times(out);
    ASSERT_EQ(kept.size(), 25);
    EXPECT_NEAR(kept.back() - kept.front(), 0.96, 0.001);
    // The second stream is still a second of 880 Hz.
    const std::string sound = ffmpeg("-i " + out + " -map 0:a:1 -f s8 -");
    int rises = 0;
    bool high = false;
    for (const char sample : sound) {
      if (std::abs(static_cast<std::int8_t>(sample)) < 8) continue;
      rises += !std::exchange(high, static_cast<std::int8_t>(sample) > 0) && high ? 1 : 0;
    }
    EXPECT_NEAR(rises, 880, 25);
  }
  EXPECT_EQ(ffmpeg("-i out.mp4 -map 0:a -c copy -f framecrc -"),
            ffmpeg("-i in.mp4 -map 0:a -c copy -f framecrc -"));
}

TEST_F(VideoFile, KeepsVariableRateAndStartOffset) {
  clip("in.mkv", kPattern + ",settb=1/1000,setpts=500+N*20+N*N*3",
       "-f lavfi -i sine=d=3 -copyts -fps_mode passthrough -enc_time_base:v 1/1000 -c:a pcm_s16le");
  const std::vector<double> wanted = times("in.mkv");
  ASSERT_DOUBLE_EQ(wanted[2], 0.552);
  for (const char* out : {"out.mkv", "out.mp4", "out.mov"}) {
    filter("in.mkv", out);
    EXPECT_THAT(times(out), testing::Pointwise(testing::DoubleNear(0.0005), wanted)) << out;
  }
  // Some versions of ffmpeg give that clip 1000 frames a second, which needs no rounding. This one has 25.
  clip("even.mkv", kPattern, "-c:v ffv1");
  ffmpeg("-i even.mkv -c copy -bsf:v 'setts=ts=N*40+N*N*3' uneven.mkv");
  EXPECT_THAT(filter("uneven.mkv", "out.avi").notes, Contains(HasSubstr("rounded")));
}

TEST_F(VideoFile, ABroadcastStartsAtZeroInOtherFormats) {
  clip("in.ts", kPattern, "-output_ts_offset 5000");
  filter("in.ts", "out.mp4");
  filter("in.ts", "out.ts");
  EXPECT_EQ(times("out.mp4").front(), 0);
  EXPECT_EQ(times("out.ts"), times("in.ts"));
}

TEST_F(VideoFile, WhatATrimmedFileHidesStaysHidden) {
  clip("whole.mp4", kPattern, "-f lavfi -i sine=d=1");
  ffmpeg("-ss 0.6 -i whole.mp4 -c copy in.mp4");
  EXPECT_EQ(filter("in.mp4", "out.mkv").items, 10);
  EXPECT_LE(times("out.mkv").front(), 0.05);
}

TEST_F(VideoFile, ABroadcastMayStartBetweenKeyFrames) {
  const std::string whole =
      bytes(clip("a.ts", "testsrc2=s=96x64:d=3", "-c:v libx264 -x264-params open-gop=1:keyint=20"));
  write_file(path("in.ts"), whole.substr(188 * 40));
  const VideoTimes result = filter("in.ts", "out.mp4");
  EXPECT_EQ(result.items, 55);
  EXPECT_THAT(result.notes, Contains(HasSubstr("before the first key frame")));
}

TEST_F(VideoFile, KeepsSubtitlesChaptersAndTagsOrSaysSo) {
  write_file(path("a.srt"), "1\n00:00:00,200 --> 00:00:00,700\nHello\n\n");
  write_file(path("a.txt"),
             ";FFMETADATA1\ntitle=Lake\n[CHAPTER]\nTIMEBASE=1/10\nSTART=0\nEND=9\ntitle=One\n");
  clip("in.mkv", kPattern, "-i a.srt -i a.txt -map 0 -map 1 -map_metadata 2 -c:s srt");
  filter("in.mkv", "out.mp4");
  EXPECT_THAT(filter("out.mp4", "out.mkv").notes, testing::ElementsAre(HasSubstr("converted")));
  EXPECT_THAT(
      ffmpeg("-i out.mkv -f srt - -f ffmetadata -"),
      AllOf(HasSubstr("00,200 --> 00:00:00,700"), HasSubstr("Hello"), HasSubstr("Lake"), HasSubstr("One")));
  EXPECT_THAT(filter("in.mkv", "out.avi").notes,
              AllOf(Contains(HasSubstr("subrip")), Contains(HasSubstr("chapters"))));
}

struct Coding {
  const char* pixels;
  const char* tags;
  const char* out;
};

TEST_F(VideoFile, AnIdentityFilterKeepsColoursAndTheirTags) {
  const std::string entries =
      "stream=width,height,sample_aspect_ratio,pix_fmt,color_range,color_space,color_transfer,color_"
      "primaries";
  for (const Coding& coding : std::initializer_list<Coding>{
           {"yuv420p", "colorspace=bt709:color_primaries=bt709:color_trc=bt709", "out.mp4"},
           {"yuv422p", "colorspace=smpte170m", "out.mov"},
           {"yuv420p10le", "colorspace=bt2020nc:color_primaries=bt2020:color_trc=smpte2084", "out.mp4"},
           {"yuv444p10le", "colorspace=bt709:range=pc", "out.mkv"},
           {"yuv420p12le", "colorspace=bt709", "out.mkv"},
           {"yuva420p", "colorspace=bt709", "out.mkv"},
           {"yuva420p", "colorspace=bt709:range=pc", "out.mkv"},
           {"gbrap16le", "range=pc", "out.mkv"}}) {
    SCOPED_TRACE(fmt::format("{} {}", coding.pixels, coding.tags));
    clip("in.mkv", "color=s=96x64:d=0.08,format=rgba,geq=r=70+X:g=60+2*Y:b=190-X:a=50+X,setsar=4/3",
         fmt::format("-c:v ffv1 -vf format={},setparams={}", coding.pixels, coding.tags));
    EXPECT_THAT(filter("in.mkv", coding.out, 95).notes, IsEmpty());
    EXPECT_EQ(probe(coding.out, entries), probe("in.mkv", entries));

    const auto planes = [&](const std::string& name) {
      return ffmpeg("-i " + name + " -frames 1 -f rawvideo -");
    };
    const std::string before = planes("in.mkv");
    const std::string after = planes(coding.out);
    ASSERT_EQ(after.size(), before.size());
    const std::string_view name = coding.pixels;
    const std::size_t width = name.ends_with("le") ? 2 : 1;
    const double level = width == 2 ? 1 << (std::stoi(std::string(name.substr(name.size() - 4))) - 8) : 1;
    const std::size_t luma = 96 * 64 * width;
    const std::size_t chroma = luma / (contains_ignoring_case(name, "420") ? 4 : name == "yuv422p" ? 2 : 1);
    std::size_t at = 0;
    for (const std::size_t plane : {luma, chroma, chroma, before.size() - luma - 2 * chroma}) {
      double bias = 0;
      double error = 0;
      for (const std::size_t end = at + plane; at < end; at += width) {
        std::array<int, 2> numbers{};
        std::memcpy(&numbers[0], &before[at], width);
        std::memcpy(&numbers[1], &after[at], width);
        const double share =
            (numbers[1] - numbers[0]) / level * static_cast<double>(width) / static_cast<double>(plane);
        bias += share;
        error += std::abs(share);
      }
      EXPECT_NEAR(bias, 0, 0.2);
      EXPECT_LT(error, 0.5);
    }
  }
}

TEST_F(VideoFile, KeepsOddSizes) {
  for (const std::string size : {"1x1", "33x17", "1x1024"}) {
    clip("in.mkv", fmt::format("{},trim=end_frame=2,scale={}", kPattern, size),
         "-c:v ffv1 -level 1 -aspect 1");
    filter("in.mkv", "out.mp4");
    EXPECT_EQ(probe("out.mp4", "stream=width,height"), probe("in.mkv", "stream=width,height"));
  }
}

TEST_F(VideoFile, KeepsAlphaAndDepthWhereTheFormatCan) {
  clip("in.mkv", "color=red@0.5:s=32x32:d=0.08,format=rgba", "-c:v ffv1");
  expect_unwritten("in.mkv", "out.mp4", "transparency");
  for (const std::string pixels : {"bgra", "yuva444p10le"}) {
    clip("opaque.mkv", "color=red:s=32x32:d=0.08", "-c:v ffv1 -pix_fmt " + pixels);
    EXPECT_THAT(filter("opaque.mkv", "out.mp4").notes, IsEmpty()) << pixels;
  }
  filter("in.mkv", "out.webm");
  filter("out.webm", "out.mov");
  EXPECT_NEAR(static_cast<std::uint8_t>(ffmpeg("-i out.mov -pix_fmt rgba -f rawvideo -").at(3)), 127, 2);

  clip("deep.mkv", "color=s=64x64:d=0.08", "-c:v ffv1 -pix_fmt yuv420p16le");
  EXPECT_THAT(filter("deep.mkv", "out.mp4").notes, Contains(HasSubstr("16 bits are reduced to 12")));
}

TEST_F(VideoFile, RotationIsKeptAsATagOrApplied) {
  test::rotate_clockwise(clip("in.mp4", kPattern + ",trim=end_frame=1"));
  filter("in.mp4", "out.mp4");
  filter("in.mp4", "out.mkv");
  EXPECT_THAT(probe("out.mp4", "stream=width:stream_side_data=rotation"),
              AllOf(HasSubstr("64"), HasSubstr("-90")));
  EXPECT_EQ(probe("out.mkv", "stream=width,height"), "48,64\n");
}

TEST_F(VideoFile, TheTypicalFrameIsNotBlackAndProgressEndsAtOne) {
  for (const char* name : {"in.mp4", "in.ts", "in.h264", "in.y4m"}) {
    clip(name, "color=gray:s=16x16:r=5:d=20,geq='if(lt(T,1)+between(T,9,11),16,126)':128:128", "-g 10");
    double done = 0;
    const auto look = [&](const FrameStream& stream) {
      std::vector<std::byte> typical(stream.format.bytes());
      stream.read_typical(typical);
      EXPECT_NEAR(std::to_integer<int>(typical[0]), 126, 2) << name;
      return kIdentity(stream);
    };
    const auto progress = [&](double fraction) { EXPECT_LE(std::exchange(done, fraction), fraction); };
    EXPECT_EQ(filter_video(path(name), path("out.mkv"), {}, look, progress).items, 100);
    EXPECT_EQ(done, 1);
  }
}

TEST_F(VideoFile, TruncationIsAnError) {
  std::mt19937 random(1);
  for (const std::string name : {"a.mp4", "fast.mp4", "a.mkv", "a.avi", "a.ts", "a.y4m", "a.flv"}) {
    const char* options = name == "fast.mp4" ? "-movflags faststart" : "";
    const std::string whole = bytes(clip(name, kPattern + ",noise=alls=30:allf=t", options));
    EXPECT_EQ(filter(name, "out.mp4").items, 25);
    for (int trial = 0; trial < 8; ++trial) {
      const std::size_t length = whole.size() / 8 + random() % (whole.size() * 3 / 4);
      SCOPED_TRACE(fmt::format("{} cut to {}", name, length));
      write_file(path("cut"), whole.substr(0, length));
      expect_refused("cut", "truncated");
    }
  }
}

TEST_F(VideoFile, ATransportStreamCutBetweenPacketsInAFrameIsAnError) {
  const std::string whole = bytes(clip("a.ts", kPattern + ",noise=alls=99:allf=t", "-c:v libx264 -qp 10"));
  write_file(path("cut"), whole.substr(0, whole.size() - 3 * 188));
  expect_refused("cut", "truncated");
}

TEST_F(VideoFile, AHoleIsAnError) {
  for (const char* name : {"a.mp4", "a.mkv", "a.avi", "a.ts"}) {
    std::string contents = bytes(clip(name, kPattern + ",noise=alls=30:allf=t"));
    contents.replace(contents.size() / 2, 3000, 3000, '\0');
    write_file(path(name), contents);
    expect_refused(name, "damaged");
  }
}

TEST_F(VideoFile, AFailedRunLeavesEverythingAsItWas) {
  clip("in.mp4", kPattern);
  write_file(path("out.mp4"), "old");
  const auto fail = [](const PlanarFormat&, Scan, std::span<std::byte>) { throw DeviceError("lost"); };
  EXPECT_THROW(filter("in.mp4", "out.mp4", {}, each_frame(fail)), DeviceError);
  const auto interrupt = [&] {
    try {
      filter_video(path("in.mp4"), path("out.mp4"), {}, kIdentity, [](double) { request_stop(); });
    } catch (const Interrupted&) {
      std::_Exit(7);
    }
  };
  EXPECT_EXIT(interrupt(), testing::ExitedWithCode(7), "");
  EXPECT_EQ(bytes("out.mp4"), "old");
  EXPECT_EQ(shell("ls -A"), "in.mp4\nout.mp4\n");
}

TEST_F(VideoFile, NamesArePlainText) {
  clip("in.mp4", kPattern);
  const fs::path before = fs::current_path();
  fs::current_path(path(""));
  std::string in = "in.mp4";
  for (const char* out : {"12:30.mp4", "a%03d.mp4", "-ü ?#.MKV", "file:x.mp4", "file:x.mp4"}) {
    // Windows allows neither in a name.
    if (test::kOnWindows && std::strpbrk(out, ":?") != nullptr) continue;
    EXPECT_EQ(filter_video(std::exchange(in, out), out, {}, kIdentity, [](double) {}).items, 25);
    EXPECT_TRUE(is_video(path(out)));
  }
  fs::current_path(before);
}

TEST_F(VideoFile, BadRequestsNameTheirCause) {
  clip("in.ts", kPattern);
  write_file(path("list.mp4"), "ffconcat version 1.0\nfile in.ts\n");
  write_file(path("list.m3u8"), "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nin.ts\n#EXT-X-ENDLIST\n");
  write_file(path("huge.y4m"), "YUV4MPEG2 W10000 H10000 F25:1 Ip C420jpeg\nFRAME\n");
  write_file(path("empty.mp4"), "");
  expect_refused("list.mp4", "not a video");
  expect_refused("list.m3u8", "not a video");
  expect_refused("huge.y4m", "10000x10000 is over the limit");
  expect_refused("empty.mp4", "is empty");
  expect_refused("none.mp4", "No such file");
  EXPECT_THAT([&] { filter("in.ts", "out.png"); }, ThrowsMessage<UsageError>(HasSubstr(".mkv")));
  EXPECT_THAT([&] { filter("in.ts", "no/out.mp4"); }, ThrowsMessage<UsageError>(HasSubstr("no/out.mp4")));
}

#endif

}  // namespace
}  // namespace clscope
