// Y4M to Y4M, which needs no media library.

#include <random>

#include "tests/media/video_files.hpp"

namespace clscope {
namespace {

using testing::ElementsAre;
using Y4m = test::VideoFile;

std::string random_bytes(std::size_t count, std::mt19937& random) {
  std::string bytes(count, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random());
  return bytes;
}

TEST_F(Y4m, EveryColourSpaceComesBackByteForByte) {
  using enum PlanarFormat::Colours;
  struct Case {
    const char* tags;
    std::size_t frame_bytes;
    PlanarFormat format;
  };
  std::mt19937 random(1);
  for (const Case& one : std::vector<Case>{
           {"", 15 + 2 * 6, {{5, 3}, kYuv, {2, 2}}},
           {" C420paldv XCOLORRANGE=FULL XOWN=a:b", 15 + 2 * 6, {{5, 3}, kYuv, {2, 2}, 8, true}},
           {" F30000:1001 It A10:11 C411", 15 + 2 * 6, {{5, 3}, kYuv, {4, 1}}},
           {" XYSCSS=422P10", 2 * (15 + 2 * 9), {{5, 3}, kYuv, {2, 1}, 10}},
           {" C420p9  XYSCSS=444 F0:0 I? ", 2 * (15 + 2 * 6), {{5, 3}, kYuv, {2, 2}, 9}},
           {" C444p16", 2 * 45, {{5, 3}, kYuv, {1, 1}, 16}},
           {" C444alpha", 60, {{5, 3}, kYuv, {1, 1}}},
           {" Cmono", 15, {{5, 3}, kGrey, {1, 1}, 8, true}},
           {" Cmono12 XCOLORRANGE=LIMITED", 30, {{5, 3}, kGrey, {1, 1}, 12}}}) {
    std::string file = fmt::format("YUV4MPEG2 W5 H3{}\n", one.tags);
    for (int frame = 0; frame < 40; ++frame)
      file += (frame % 3 == 0 ? "FRAME Xnote\n" : "FRAME\n") + random_bytes(one.frame_bytes, random);
    write_file(path("in"), file);
    const VideoTimes result = filter("in", "out.Y4M");
    EXPECT_TRUE(result.format == one.format) << one.tags;
    EXPECT_EQ(result.items, 40) << one.tags;
    EXPECT_TRUE(bytes("out.Y4M") == file) << one.tags;
  }
}

TEST_F(Y4m, TheFilterChangesColourButNotAlpha) {
  write_file(path("in.y4m"), "YUV4MPEG2 W2 H1 C444alpha\nFRAME\nyyuuvvaaFRAME\nyyuuvvbb");
  filter("in.y4m", "out.y4m", {}, test::each_frame([](const PlanarFormat&, Scan, std::span<std::byte> frame) {
           std::ranges::fill(frame, std::byte{'x'});
         }));
  EXPECT_EQ(bytes("out.y4m"), "YUV4MPEG2 W2 H1 C444alpha\nFRAME\nxxxxxxaaFRAME\nxxxxxxbb");
}

TEST_F(Y4m, EachFrameHasItsScan) {
  using enum Scan;
  const auto scans_of = [&](const std::string& interlacing) {
    write_file(path("in.y4m"), "YUV4MPEG2 W1 H2 Cmono " + interlacing +
                                   "\nFRAME Itii\n..FRAME I1pp\n..FRAME Xa IBi?\n..FRAME Itpp\n..");
    std::vector<Scan> scans;
    filter("in.y4m", "out.y4m", {},
           test::each_frame(
               [&](const PlanarFormat&, Scan scan, std::span<std::byte>) { scans.push_back(scan); }));
    EXPECT_EQ(bytes("out.y4m"), bytes("in.y4m"));
    return scans;
  };
  EXPECT_THAT(scans_of("Im"), ElementsAre(kTopFieldFirst, kProgressive, kBottomFieldFirst, kProgressive));
  EXPECT_THAT(scans_of("Ib"), testing::Each(kBottomFieldFirst));
  EXPECT_THAT(scans_of("Ip"), testing::Each(kProgressive));
}

TEST_F(Y4m, ABadHeaderIsNamed) {
  for (const auto& [tags, cause] :
       std::vector<std::pair<std::string, std::string>>{{"W4", "lacks the width or the height"},
                                                        {"W0 H4", "'W0'"},
                                                        {"W4 H-4", "'H-4'"},
                                                        {"W4 H99999999999", "'H99999999999'"},
                                                        {"W2000000000 H2000000000", "over the limit"},
                                                        {"W4 H4 F25", "'F25'"},
                                                        {"W4 H4 A1:x", "'A1:x'"},
                                                        {"W4 H4 Itop", "'Itop'"},
                                                        {"W4 H4 C440", "'C440'"},
                                                        {"W4 H4 C\x1b[2J", "'C?[2J'"},
                                                        {"W4 H4 X" + std::string(5000, 'x'), "too long"},
                                                        {"W4 H2", "frame 2 does not start with FRAME"}}) {
    write_file(path("in.y4m"), "YUV4MPEG2 " + tags + "\nFRAME\n" + std::string(24, '.'));
    expect_unwritten("in.y4m", "out.y4m", cause);
  }
}

TEST_F(Y4m, ACutAnywhereButBetweenFramesIsAnError) {
  const std::string first = "YUV4MPEG2 W2 H1 C444alpha\nFRAME\n12345678";
  const std::string whole = first + "FRAME Xa\n12345678";
  for (std::size_t length = 9; length < whole.size(); ++length) {
    write_file(path("in.y4m"), whole.substr(0, length));
    if (length != first.size()) expect_unwritten("in.y4m", "out.y4m", "truncated");
  }
}

}  // namespace
}  // namespace clscope
