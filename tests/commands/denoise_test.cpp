#if CLSCOPE_MEDIA

#include <algorithm>

#include "media/png.hpp"
#include "tests/scenes/nlm_pictures.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/program.hpp"

namespace clscope::test {
namespace {

class Denoise : public ProgramTest {
 protected:
  void SetUp() override {
    save_png(path("in.png"), *nlm::squares({96, 64}, 15));
    write_file(path("old.png"), "old");
  }

  void expect_nothing_written() const {
    EXPECT_EQ(read("old.png"), "old");
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(path())) {
      EXPECT_FALSE(file.filename().string().starts_with(".")) << file;
    }
  }
};

TEST_F(Denoise, RemovesNoiseAndPrintsEachTime) {
  const Ending ending = run("clscope denoise in.png old.png");
  EXPECT_THAT(ending.out, testing::ContainsRegex("set-up .* s, load .* s, denoise .* s, write .* s"));
  ASSERT_THAT(ending, Ends(0));
  EXPECT_EQ(ending.err, "");

  const Array result = load_png(path("old.png"));
  const nlm::Picture clean = nlm::squares({96, 64}, 0);
  double squares = 0;
  for (std::size_t red = 0; red < clean->layout().numbers(); red += 4)
    squares += std::pow(result.number(red) - clean->number(red), 2);
  EXPECT_LT(std::sqrt(squares / (96 * 64)), 7);
}

TEST_F(Denoise, APngsGammaIsKeptOrItsLossNoted) {
  const std::string linear("\0\0\0\4gAMA\0\1\x86\xA0\x31\xE8\x96\x5F", 16);
  write_file(path("linear.png"), read("in.png").insert(33, linear));
  ASSERT_THAT(run("clscope denoise linear.png out.png"), Ends(0));
  EXPECT_THAT(read("out.png"), testing::HasSubstr(linear));
  EXPECT_EQ(load_png(path("out.png")).size(), (Extent{96, 64}));
  EXPECT_THAT(run("clscope denoise linear.png out.jpg"), Ends(0, "gamma"));
}

TEST_F(Denoise, AVideoKeepsEveryFrame) {
  ASSERT_THAT(run("ffmpeg -v error -f lavfi -i testsrc=s=64x48:r=10,noise=alls=20:allf=t -frames:v 12 "
                  "-pix_fmt yuv420p in.mp4"),
              Ends(0));
  EXPECT_THAT(run("clscope denoise in.mp4 out.mp4"), Ends(0, "12 frames"));
  EXPECT_THAT(run("ffprobe -v error -show_entries stream=nb_frames out.mp4"), Ends(0, "nb_frames=12"));
}

TEST_F(Denoise, EachMistakeGetsOneLineAndWritesNothing) {
  write_file(path("cut.png"), read("in.png").substr(0, 5000));
  for (const auto& [arguments, cause] : std::vector<std::pair<std::string, std::string>>{
           {"in.png", "out is required"},
           {"missing.png old.png", "missing.png"},
           {"cut.png old.png", "truncated"},
           {"old.png ./old.png", "replace the input"},
           {"in.png out.txt", ".png"},
           {"in.png old.png --set add_noise=1", "add_noise"},
           {"in.png old.png --set search=4", "search must be"},
           {"in.png old.png --variant all", "unknown variant"},
           {"in.png old.png --device nosuch", "no OpenCL device matches"}}) {
    const Ending ending = run("clscope denoise " + arguments);
    EXPECT_THAT(ending, Ends(2, cause)) << arguments;
    EXPECT_EQ(std::ranges::count(ending.err + ending.out, '\n'), 1) << ending;
  }
  expect_nothing_written();
}

TEST_F(Denoise, AWrongResultIsStatusOneAndIsNotWritten) {
  plant_fault(path("edited"), "cl/nlm/formula.cl", "DETAIL 0.4f", "DETAIL 0.5f");
  EXPECT_THAT(run("clscope denoise in.png old.png --kernel-dir edited"), Ends(1, "wrong result"));
  expect_nothing_written();
}

TEST_F(Denoise, CtrlCLeavesNothingBehind) {
  save_png(path("large.png"), Array(picture_layout({3000, 2000})));
  EXPECT_THAT(run("timeout --preserve-status -s INT 1 clscope denoise large.png old.png --variant brute "
                  "--set search=35 --set patch=11"),
              Ends(130));
  expect_nothing_written();
}

}  // namespace
}  // namespace clscope::test

#endif
