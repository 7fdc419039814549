// What a video keeps besides its pictures and their times, as ffprobe sees it.

#include <set>

#include "tests/media/video_files.hpp"

#if CLSCOPE_MEDIA

namespace clscope {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

const std::string kThreeFrames = "testsrc2=s=64x64:r=25:d=0.12";
const std::string kHdr10 =
    "-pix_fmt yuv420p10le -vf setparams=color_primaries=bt2020:color_trc=smpte2084:colorspace=bt2020nc -c:v "
    "libx265 "
    "-x265-params 'log-level=none:max-cll=1000,400:"
    "master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,50)'";

class VideoKeeps : public test::VideoFile {
 protected:
  std::string all_about(const std::string& name) {
    return shell("ffprobe -v error -show_format -show_streams -show_frames " + name);
  }
};

TEST_F(VideoKeeps, TheFieldOrderOfItsFramesOrOfItsContainer) {
  // DV states it only in the frames, and uncompressed video only in the container.
  clip("bottom.dv", "testsrc2=s=720x576:r=25:d=0.08,setfield=bff", "-pix_fmt yuv420p");
  write_file(path("top.y4m"), "YUV4MPEG2 W32 H18 F25:1 It C420mpeg2\nFRAME\n" + std::string(32 * 27, 'x'));
  for (const std::string in : {"bottom.dv", "top.y4m"}) {
    for (const std::string out : {"out.mp4", "out.mov", "out.mkv", "out.avi", "out.ts", "out.y4m"}) {
      SCOPED_TRACE(fmt::format("{} to {}", in, out));
      filter(in, out);
      EXPECT_THAT(probe(out, "stream=field_order"), StartsWith(in.substr(0, 1)));
      EXPECT_THAT(probe(out, "frame=interlaced_frame,top_field_first"),
                  StartsWith(in[0] == 't' ? "1,1" : "1,0"));
    }
    expect_unwritten(in, "out.webm", "interlaced");
  }
  clip("progressive.mp4", kThreeFrames);
  filter("progressive.mp4", "out.mp4");
  EXPECT_THAT(probe("out.mp4", "stream=field_order"), StartsWith("progressive"));
}

TEST_F(VideoKeeps, HdrMetadataInTheFramesAndInTheContainer) {
  clip("in.mp4", kThreeFrames, kHdr10);
  const auto in_frames = AllOf(HasSubstr("codec_name=hevc"), HasSubstr("color_transfer=smpte2084"),
                               HasSubstr("red_x=34000/50000"), HasSubstr("green_y=34500/50000"),
                               HasSubstr("blue_x=7500/50000"), HasSubstr("white_point_y=16450/50000"),
                               HasSubstr("min_luminance=50/10000"), HasSubstr("max_luminance=10000000/10000"),
                               HasSubstr("max_content=1000"), HasSubstr("max_average=400"));
  for (const char* out : {"out.mp4", "out.mov", "out.mkv", "out.ts"}) {
    EXPECT_THAT(filter("in.mp4", out).notes, IsEmpty());
    EXPECT_THAT(all_about(out), in_frames) << out;
  }
  EXPECT_THAT(probe("out.mp4", "stream=codec_tag_string"), StartsWith("hvc1"));
  // VP9 has it only in the container, and MPEG-TS only in the frames.
  filter("in.mp4", "out.webm");
  filter("out.webm", "back.ts");
  EXPECT_THAT(all_about("back.ts"), in_frames);
}

TEST_F(VideoKeeps, DolbyVisionsRecordOrRefusesWhereThePictureNeedsIt) {
  clip("hdr.mp4", kThreeFrames, kHdr10);
  filter("hdr.mp4", "boxes.mp4");
  // The record takes the place of the mastering display's box, which is as long.
  const auto write_input = [&](int profile, int layers, int compatibility) {
    std::string file = bytes("boxes.mp4");
    std::string record{'d',
                       'v',
                       'v',
                       'C',
                       1,
                       0,
                       static_cast<char>(profile << 1),
                       static_cast<char>(8 | layers),
                       static_cast<char>(compatibility << 4)};
    record.resize(28);
    write_file(path("in.mp4"), file.replace(file.find("mdcv"), record.size(), record));
  };
  write_input(8, 5, 1);
  for (const char* out : {"out.mp4", "out.mkv"}) {
    filter("in.mp4", out);
    EXPECT_THAT(all_about(out), HasSubstr("dv_profile=8")) << out;
  }
  write_input(5, 5, 0);
  expect_unwritten("in.mp4", "out.webm", "colours need");
  expect_unwritten("in.mp4", "out.ts", "colours need");
  write_input(7, 7, 6);
  expect_unwritten("in.mp4", "out.mkv", "second layer");
}

TEST_F(VideoKeeps, EachHevcFramesOwnMetadata) {
  const std::string start("\0\0\1", 3);
  const auto sei = [&](char letter) {
    return start +
           "\x4E\x01\x04\x09\xB5\x7F\x7F"
           "frame" +
           letter + '\x80';
  };
  const auto dolby = [&](char letter) {
    return start +
           "\x7C\x01"
           "dolby" +
           letter + '\x80';
  };
  // With no reordering, the n-th slice is that of the n-th frame.
  const std::string plain = bytes(clip("plain.hevc", kThreeFrames, "-bf 0 " + kHdr10 + ":bframes=0"));
  std::string marked;
  char letter = 'A';
  for (std::size_t at = plain.find(start); at != std::string::npos;) {
    const std::size_t end = plain.find(start, at + 3);
    const std::string unit = plain.substr(at, end - at);
    const bool is_slice = unit[3] >> 1 < 32;
    marked += is_slice ? sei(letter) + unit + dolby(letter) : unit;
    if (is_slice) ++letter;
    at = end;
  }
  write_file(path("in.hevc"), marked);
  // These two store their units differently.
  filter("in.hevc", "out.mp4");
  EXPECT_EQ(filter("out.mp4", "out.ts").items, 3);
  for (int frame = 0; frame < 3; ++frame) {
    const std::string packet = ffmpeg(fmt::format("-i out.ts -c copy -frames {} -f hevc -", frame + 1));
    const auto own = static_cast<char>('A' + frame);
    EXPECT_THAT(packet, HasSubstr(sei(own)));
    EXPECT_THAT(packet.substr(packet.size() - 16), HasSubstr(dolby(own)));
    EXPECT_THAT(packet, testing::Not(HasSubstr(sei(static_cast<char>(own + 1)))));
  }
}

TEST_F(VideoKeeps, TheChannelLayoutAndWhatEachChannelHolds) {
  struct Case {
    const char* layout;
    int channels;
    const char* out;
    const char* kept;
  };
  for (const auto& [layout, channels, out, kept] :
       std::vector<Case>{{"quad", 4, "out.mp4", "quad"},
                         {"quad", 4, "out.mkv", "quad"},
                         {"quad", 4, "out.webm", "quad"},
                         {"quad", 4, "out.ts", "quad(side)"},
                         {"5.0(side)", 5, "out.mp4", "5.0(side)"},
                         {"5.0(side)", 5, "out.webm", "5.0"},
                         {"hexagonal", 6, "out.mkv", "hexagonal"},
                         {"hexagonal", 6, "out.avi", "hexagonal"}}) {
    SCOPED_TRACE(fmt::format("{} to {}", layout, out));
    // Only the last channel sounds.
    std::string waves;
    for (int channel = 1; channel < channels; ++channel) waves += "0|";
    clip("in.mov", kThreeFrames,
         fmt::format("-f lavfi -i 'aevalsrc={}sin(3000*t)/2:c={}:s=48000:d=0.12' -c:a pcm_s24be", waves,
                     layout));
    filter("in.mov", out);
    EXPECT_THAT(probe(out, "stream=channel_layout", "a"),
                testing::AnyOf(StartsWith(fmt::format("{}\n", kept)), StartsWith(fmt::format("{},", kept))));
    const std::string samples = ffmpeg(fmt::format("-i {} -f s8 -", out));
    std::set<std::size_t> sounding;
    for (std::size_t at = 0; at < samples.size(); ++at) {
      if (std::abs(static_cast<std::int8_t>(samples[at])) > 8) sounding.insert(at % channels);
    }
    EXPECT_THAT(sounding, testing::ElementsAre(channels - 1));
  }
  for (const std::string lossless : {"out.mkv", "out.avi"})
    EXPECT_TRUE(ffmpeg("-i " + lossless + " -f s24le -") == ffmpeg("-i in.mov -f s24le -")) << lossless;
  expect_unwritten("in.mov", "out.webm", "hexagonal");

  // Matroska states no layout for PCM. Taken for 5.1, the fourth channel would keep only its bass.
  ffmpeg("-i in.mov -c copy unnamed.mkv");
  expect_unwritten("unnamed.mkv", "unnamed.webm", "6 channels");
}

TEST_F(VideoKeeps, ChannelsWithNoLayoutReachMp4Losslessly) {
  std::string waves = "sin(100*t)|sin(200*t)|sin(300*t)|sin(400*t)|sin(500*t)";
  for (int channels = 6; channels <= 8; ++channels) {
    waves += fmt::format("|sin({}00*t)", channels);
    clip("in.mkv", kThreeFrames,
         fmt::format("-f lavfi -i 'aevalsrc={}:s=48000:d=0.12' -c:a pcm_s{}le", waves,
                     channels == 6 ? 16 : 24));
    filter("in.mkv", "out.mp4");
    const std::string samples = ffmpeg("-i in.mkv -f s24le -");
    EXPECT_EQ(samples.size(), 5760U * 3 * channels);
    EXPECT_TRUE(ffmpeg("-i out.mp4 -f s24le -") == samples) << channels;
  }
}

TEST_F(VideoKeeps, SoundInAnUnknownCodecIsNamedAsTheCause) {
  clip("known.mov", kThreeFrames, "-f lavfi -i sine=d=0.12 -c:a aac");
  shell("LC_ALL=C sed 's/mp4a/xxxx/g; s/esds/yyyy/g' known.mov > in.mov");
  expect_unwritten("in.mov", "out.mp4", "a codec that FFmpeg does not know");
}

TEST_F(VideoKeeps, TagsThatHaveNoBoxOfTheirOwn) {
  clip("in.mov", kThreeFrames,
       "-movflags use_metadata_tags -metadata com.apple.quicktime.make=Example -metadata title=Lake "
       "-metadata creation_time=2020-01-02T03:04:05Z");
  for (const char* out : {"out.mov", "out.mp4"}) {
    filter("in.mov", out);
    EXPECT_THAT(all_about(out),
                AllOf(HasSubstr("TAG:com.apple.quicktime.make=Example\n"), HasSubstr("TAG:title=Lake\n")));
    EXPECT_EQ(probe(out, "format_tags=creation_time"), "2020-01-02T03:04:05.000000Z\n");
  }
  // Where the usual boxes are enough, they are used.
  clip("usual.mp4", kThreeFrames, "-metadata title=Lake -metadata location=+01.5+002.5/");
  filter("usual.mp4", "out.mp4");
  EXPECT_THAT(bytes("out.mp4"), AllOf(HasSubstr("\xA9nam"), HasSubstr("loci")));
}

TEST_F(VideoKeeps, ItsCoverAndFurtherVideoStreams) {
  clip("cover.png", kThreeFrames, "-frames 1");
  clip("in.mp4", kThreeFrames, "-i cover.png -map 0 -map 0 -map 1 -c:v:2 copy -disposition:2 attached_pic");
  EXPECT_THAT(filter("in.mp4", "out.mkv").notes, testing::ElementsAre(HasSubstr("copied as it is")));
  filter("out.mkv", "out.mp4");
  const std::string others = " -map 0:1 -f rawvideo - -map 0:2 -c copy -f rawvideo -";
  EXPECT_TRUE(ffmpeg("-i out.mp4" + others) == ffmpeg("-i in.mp4" + others));
  expect_unwritten("in.mp4", "out.webm", "stream 1 (video, h264) does not fit");
}

TEST_F(VideoKeeps, EveryFrameOfAnMjpegStream) {
  const std::string jpeg = bytes(clip("a.jpg", kThreeFrames, "-frames 1"));
  const std::string small = bytes(clip("small.jpg", "testsrc2=s=32x32", "-frames 1"));
  const std::string padded = jpeg + std::string(5, '\0');
  write_file(path("plain"), jpeg + jpeg + jpeg);
  write_file(path("padded"), padded + padded + padded);
  clip("multipart", kThreeFrames, "-f mpjpeg");
  for (const char* name : {"plain", "padded", "multipart"}) {
    EXPECT_TRUE(is_video(path(name))) << name;
    EXPECT_EQ(filter(name, "out.mp4").items, 3) << name;
  }
  write_file(path("cut"), jpeg + jpeg + jpeg.substr(0, jpeg.size() * 3 / 4));
  expect_refused("cut", "truncated");

  // Photos with a preview after them, with a thumbnail inside, and with a second view that they list.
  const auto with_segment = [&](const std::string& contents) {
    const std::size_t length = contents.size() + 2;
    return "\xFF\xD8\xFF\xE2" + std::string{static_cast<char>(length >> 8), static_cast<char>(length)} +
           contents + jpeg.substr(2);
  };
  for (const std::string& photo : {jpeg + small, with_segment(jpeg), with_segment("MPF ") + jpeg}) {
    write_file(path("photo.jpg"), photo);
    EXPECT_FALSE(is_video(path("photo.jpg")));
  }

  write_file(path("shrinks.mjpeg"), jpeg + small);
  EXPECT_THAT(filter("shrinks.mjpeg", "out.mp4").notes, Contains(HasSubstr("enlarged to 64x64")));
  write_file(path("grows.mjpeg"), small + jpeg);
  expect_refused("grows.mjpeg", "grow from 32x32 to 64x64");
}

TEST_F(VideoKeeps, AFileWithOnlySoundIsToldSo) {
  ffmpeg("-f lavfi -i sine=d=0.5 a.m4a a.wav a.flac a.mka a.mp2 a.ts");
  for (const char* name : {"a.m4a", "a.wav", "a.flac", "a.mka", "a.mp2", "a.ts"}) {
    EXPECT_TRUE(is_video(path(name))) << name;
    expect_refused(name, "only sound");
  }
}

}  // namespace
}  // namespace clscope

#endif
