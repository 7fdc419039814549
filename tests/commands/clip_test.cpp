#include <csignal>
#include <numeric>

#include "tests/support/program.hpp"

namespace clscope::test {
namespace {

class Clip : public ProgramTest {
 protected:
  void SetUp() override {
    if (CLSCOPE_MEDIA != 0) return;
    EXPECT_THAT(run("clscope render --out a.mp4"), Ends(2, "no media libraries"));
    GTEST_SKIP() << "this build records no clips";
  }

  /// Frame `number` of a file as RGB bytes, as FFmpeg's own program shows it.
  [[nodiscard]] std::string frame_of(const std::string& file, int number = 0) const {
    return run(fmt::format("ffmpeg -v error -i {} -vf 'trim=start_frame={}' -frames:v 1 -sws_flags "
                           "accurate_rnd+full_chroma_int "
                           "-pix_fmt rgb24 -f rawvideo -",
                           file, number))
        .out;
  }

  static double mean_difference(const std::string& one, const std::string& other) {
    if (one.size() != other.size()) return NAN;
    return std::transform_reduce(one.begin(), one.end(), other.begin(), 0.0, std::plus(),
                                 [](unsigned char a, unsigned char b) { return std::abs(a - b); }) /
           static_cast<double>(one.size());
  }

  /// How far the picture of each of these frames is from the last frame of a clip of frames 20 to 29.
  [[nodiscard]] std::vector<double> differences_at_the_end(const std::string& scene,
                                                           const std::vector<int>& frames) const {
    EXPECT_THAT(run("clscope render --frame 20 --frames 10 --out a.mp4 " + scene), Ends(0, "10 frames"));
    std::vector<double> differences;
    for (const int frame : frames) {
      EXPECT_THAT(run(fmt::format("clscope render --frames 1 --out a.png --frame {} {}", frame, scene)),
                  Ends(0));
      differences.push_back(mean_difference(frame_of("a.png"), frame_of("a.mp4", 9)));
    }
    return differences;
  }
};

TEST_F(Clip, EndsOnTheRightFrameAtAnOddSize) {
  // Each frame has noise of its own.
  const std::vector<double> differences =
      differences_at_the_end("nlm --set resolution=40x22 --size 161x91", {29, 28});
  EXPECT_LT(1.5 * differences[0], differences[1]);
  EXPECT_EQ(run("ffprobe -v error -show_entries stream=width,height,color_space,r_frame_rate,nb_frames -of "
                "csv a.mp4")
                .out,
            "stream,161,91,bt709,60/1,10\n");
}

TEST_F(Clip, KeepsStrongColours) {
  // Another matrix or range would move this orange by ten levels or more. Rounding to YUV moves it by two.
  ASSERT_THAT(run("ffmpeg -v error -f lavfi -i color=0xF06414:64x64,format=rgb24 -frames:v 1 in.png"),
              Ends(0));
  ASSERT_THAT(run("clscope render --input in.png --frames 1 --size 64x64 --out a.mp4"), Ends(0));
  const std::size_t place = std::size_t{3} * (64 * 32 + 10);
  EXPECT_LE(mean_difference(frame_of("a.mp4").substr(place, 3), "\xF0\x64\x14"), 2);
}

TEST_F(Clip, ASimulationTakesOneStepAFrame) {
  const std::vector<double> differences =
      differences_at_the_end("nbody --set bodies=601 --size 321x181", {29, 28, 30});
  EXPECT_LT(differences[0], std::min(differences[1], differences[2]));
}

TEST_F(Clip, AVideoPlaysAtItsOwnPaceAndLoops) {
  ASSERT_THAT(run("ffmpeg -v error -f lavfi -i \"color=size=64x64:rate=20,format=gray,geq=40+50*N\" "
                  "-frames:v 3 -c:v ffv1 in.mkv"),
              Ends(0));
  ASSERT_THAT(run("clscope render --input in.mkv --frame 1 --duration 0.15 --size 64x64 --out a.mp4"),
              Ends(0, "9 frames"));
  for (const auto& [number, grey] : {std::pair(0, 90), {2, 90}, {3, 140}, {5, 140}, {6, 40}})
    EXPECT_NEAR(static_cast<unsigned char>(frame_of("a.mp4", number).at(3 * (64 * 32 + 10))), grey, 3)
        << number;
}

TEST_F(Clip, AWrongFirstFrameFailsAndAStopLeavesTheOldFile) {
  const std::string render = "clscope render deformer --set mesh=24 --size 64x36 --out a.mp4";
  ASSERT_THAT(run(render + " --frames 2 --inject nan"), Ends(1, "kernel stage"));
  EXPECT_EQ(run("ffprobe -v error -show_entries stream=pix_fmt -of csv a.mp4").out, "stream,yuv420p\n");
  const std::string old = read("a.mp4");
  Process recording("exec " + render + " --duration 1h", path());
  ASSERT_TRUE(eventually([&] { return run("test -e .clscope-*/part").status == 0; }));
  recording.signal(SIGINT);
  EXPECT_THAT(recording.wait(), Ends(130));
  EXPECT_EQ(run("ls -A").out, "a.mp4\n");
  EXPECT_EQ(read("a.mp4"), old);
}

}  // namespace
}  // namespace clscope::test
