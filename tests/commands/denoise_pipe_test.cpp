// `denoise` between two other programs. None of it needs the media libraries.

#include <algorithm>
#include <cmath>
#include <csignal>
#include <random>

#include "tests/support/program.hpp"

namespace clscope::test {
namespace {

class DenoisePipe : public ProgramTest {
 protected:
  static constexpr int kSide = 48;
  static constexpr std::size_t kFrameBytes = kSide * kSide * 3 / 2;

  /// Each row of luma has one of two levels in turn, and noise on it. Chroma is neutral.
  static std::string noisy_frame(std::array<int, 2> levels, double noise, std::mt19937& random) {
    std::normal_distribution<double> normal;
    std::string frame(kFrameBytes, '\x80');
    for (int at = 0; at < kSide * kSide; ++at)
      frame[at] = static_cast<char>(std::lround(levels[at / kSide % 2] + noise * normal(random)));
    return "FRAME\n" + frame;
  }

  static double error_of_last_frame(const std::string& video, std::array<int, 2> levels) {
    const std::string frame = video.substr(video.size() - kFrameBytes);
    EXPECT_EQ(frame.find_first_not_of('\x80', kSide * kSide), std::string::npos);
    double squares = 0;
    for (int at = 0; at < kSide * kSide; ++at)
      squares += std::pow(static_cast<std::uint8_t>(frame[at]) - levels[at / kSide % 2], 2);
    return std::sqrt(squares) / kSide;
  }

  std::string write_video(const std::string& tags, const std::vector<std::string>& frames) const {
    std::string video = fmt::format("YUV4MPEG2 W{0} H{0} F25:1 {1}\n", kSide, tags);
    for (const std::string& frame : frames) video += frame;
    write_file(path("in.y4m"), video);
    return video;
  }

  std::mt19937 random_{1};
};

TEST_F(DenoisePipe, ADriverThatIsLateWithItsTimesGivesTheSameVideo) {
  write_video("Ip", std::vector(3, noisy_frame({60, 180}, 8, random_)));
  const Ending late = run(with_mock("late-clock") + "clscope denoise in.y4m -");
  EXPECT_EQ(late.status, 0) << late.err;
  EXPECT_TRUE(late.out == run("clscope denoise in.y4m -").out);
}

TEST_F(DenoisePipe, OnlyY4mGoesToStandardOutputAndNoStrengthChangesNoByte) {
  const std::string video = write_video("Ip", std::vector(40, noisy_frame({5, 250}, 1, random_)));
  for (const char* names : {"- -", "/dev/stdin /dev/stdout"}) {
    const Ending ending = run(fmt::format("cat in.y4m | clscope denoise {} --set strength=0 | cat", names));
    EXPECT_TRUE(ending.out == video) << ending.err;
    EXPECT_THAT(ending.err, testing::HasSubstr("standard output: 48x48, 40 frames"));
  }
}

TEST_F(DenoisePipe, NoiseGoesAfterABlackStartAndSuperWhitesStay) {
  write_video("Ip", {noisy_frame({16, 16}, 0, random_), noisy_frame({120, 120}, 6, random_)});
  for (const char* command : {"cat in.y4m | clscope denoise - out.y4m", "clscope denoise in.y4m out.y4m"}) {
    ASSERT_THAT(run(command), Ends(0));
    EXPECT_LT(error_of_last_frame(read("out.y4m"), {120, 120}), 3) << command;
  }
  const std::string bright = write_video("Ip", {noisy_frame({250, 250}, 0, random_)});
  ASSERT_THAT(run("clscope denoise in.y4m out.y4m --set sigma=0.05"), Ends(0));
  EXPECT_TRUE(read("out.y4m") == bright);
}

TEST_F(DenoisePipe, FieldsAreNotMixed) {
  const std::string frame = noisy_frame({120, 126}, 0, random_);
  for (const std::string tags : {"It", "Ip"}) {
    write_video(tags, {frame});
    ASSERT_THAT(run("clscope denoise in.y4m out.y4m --set sigma=0.1"), Ends(0));
    EXPECT_EQ(error_of_last_frame(read("out.y4m"), {120, 126}) == 0, tags == "It");
  }
}

TEST_F(DenoisePipe, EachBrokenEndIsAClearError) {
  const std::string video = write_video("Ip", std::vector(1000, noisy_frame({99, 99}, 1, random_)));
  const std::string copy = " --set strength=0";
  EXPECT_THAT(
      run("(clscope denoise in.y4m -" + copy + "; echo status $? >&2) | head -c 9").err,
      testing::EndsWith("standard output: the program that was reading it closed the pipe\nstatus 2\n"));
  const Ending cut = run("head -c 9000 in.y4m | clscope denoise - -" + copy);
  EXPECT_THAT(cut, Ends(2, "standard input: the video is truncated: it ends in the middle of frame 3"));
  EXPECT_EQ(cut.out, video.substr(0, video.find('\n') + 1 + 2 * (6 + kFrameBytes)));
  EXPECT_THAT(run("true | clscope denoise - out.y4m"), Ends(2, "standard input: it is empty"));
  EXPECT_THAT(run("echo something else | clscope denoise - out.y4m"), Ends(2, "-f yuv4mpegpipe"));
  EXPECT_THAT(run("clscope denoise in.y4m - > /dev/full" + copy), Ends(2, "No space left"));
  EXPECT_THAT(run("clscope denoise - in.y4m < in.y4m"), Ends(2, "replace the input"));
  EXPECT_THAT(run("clscope denoise in.y4m - >> in.y4m"), Ends(2, "replace the input"));
  EXPECT_THAT(run("script -qec 'clscope denoise in.y4m -' /dev/null"), Ends(2, "it is a terminal"));
  EXPECT_EQ(run("ls -A").out, "in.y4m\n");
}

TEST_F(DenoisePipe, CtrlCEndsTheWaitForAPipe) {
  write_video("Ip", {noisy_frame({99, 99}, 1, random_)});
  ASSERT_THAT(run("mkfifo pipe.y4m"), Ends(0));
  const Process feeder("exec > pipe.y4m; cat in.y4m; exec sleep 300", path());
  Process denoise("exec clscope denoise pipe.y4m - --set strength=0 --set frames=1 > out.y4m", path());
  ASSERT_TRUE(eventually([&] { return exists(path("out.y4m")) && read("out.y4m") == read("in.y4m"); }));
  denoise.signal(SIGINT);
  EXPECT_EQ(denoise.wait().status, 130);
}

}  // namespace
}  // namespace clscope::test
