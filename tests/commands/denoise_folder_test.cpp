#if CLSCOPE_MEDIA

#include "tests/filters/nlm_pictures.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/program.hpp"

namespace clscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class DenoiseFolder : public ProgramTest {
 protected:
  void SetUp() override {
    ASSERT_THAT(run("mkdir a b"), Ends(0));
    save_png(path("a/x.png"), *nlm::squares({96, 64}, 15));
    save_png(path("a/y.png"), *nlm::squares({40, 56}, 5));
    save_png(path("b/x.png"), *nlm::squares({96, 64}, 8));
  }

  [[nodiscard]] std::string names_in(const std::string& folder) const {
    return run("LC_ALL=C ls -A " + folder).out;
  }
};

TEST_F(DenoiseFolder, GivesWhatEachFileWouldAloneAndGoesOnPastABadOne) {
  write_file(path("a/cut.png"), read("a/x.png").substr(0, 5000));
  ASSERT_THAT(run("cd a && mkdir sub && cp x.png sub && cp x.png .hidden.png && echo > notes.txt && "
                  "ffmpeg -v error -f lavfi -i testsrc=s=64x48:d=0.2 -c:v ffv1 xx.nut && "
                  "ffmpeg -v error -i x.png -f mjpeg 'z {ü}.jfif'"),
              Ends(0));
  const Ending ending = run("clscope denoise a a/y.png missing.png new/out");
  EXPECT_THAT(ending, Ends(2, "[3/6] new/out/xx.mkv: 64x48, 5 frames of lossless ffv1"));
  EXPECT_THAT(ending.err, AllOf(HasSubstr("passed over: notes.txt, sub\n"),
                                testing::ContainsRegex("2 of 6 files failed:\n.*cut.png.*truncated.*\n"
                                                       ".*missing.png': No such file or directory\n$")));
  EXPECT_EQ(names_in("new/out"), "x.png\nxx.mkv\ny.png\nz {ü}.tif\n");
  for (const std::string name : {"x.png", "y.png"}) {
    ASSERT_THAT(run("clscope denoise a/" + name + " b"), Ends(0, "1 of 1 files"));
    ASSERT_THAT(run("clscope denoise a/" + name + " alone.png"), Ends(0));
    EXPECT_TRUE(read("new/out/" + name) == read("alone.png") && read("b/" + name) == read("alone.png"))
        << name;
  }
}

TEST_F(DenoiseFolder, NeverReplacesAnInputOrAnotherResult) {
  ASSERT_THAT(
      run("mkdir out && cp b/x.png b/Y.PNG && cd a && for n in hard soft twin É; do cp y.png $n.png; done && "
          "cp y.png ../b/é.png && cd .. && ln b/x.png out/hard.png && ln -s ../a/x.png out/soft.png && "
          "ln -s x.png out/twin.png && ln -s a same"),
      Ends(0));
  const std::string before = run("cksum a/* b/*").out;
  const Ending ending = run("clscope denoise a/x.png a b out --set strength=0");
  EXPECT_THAT(ending, Ends(2, "6 of 9 files failed"));
  EXPECT_THAT(ending.err, AllOf(HasSubstr("from 'a/hard.png': it would replace the input 'b/x.png'"),
                                HasSubstr("from 'a/soft.png': it would replace the input 'a/x.png'"),
                                HasSubstr("from 'a/twin.png': it would replace the result of 'a/x.png'"),
                                HasSubstr("from 'b/x.png': it would replace the result of 'a/x.png'"),
                                HasSubstr("from 'b/Y.PNG': it would replace the result of 'a/y.png'"),
                                HasSubstr("from 'b/é.png': it would replace the result of 'a/É.png'")));
  EXPECT_EQ(encode_png(load_png(path("out/x.png"))), read("a/x.png"));

  for (const auto& [arguments, cause] : std::vector<std::pair<std::string, std::string>>{
           {"a same/", "would replace the inputs"},
           {"a/x.png a", "would replace the input"},
           {"a/x.png a/y.png b/x.png", "must be a folder"},
           {"a/x.png a/y.png new.png", "must be a folder"},
           {"- a/x.png new", "standard input"},
           {"a b '[new]'", "'./[new]'"},
           {"a new --device nosuch", "no OpenCL device matches"}}) {
    EXPECT_THAT(run("clscope denoise " + arguments), Ends(2, cause)) << arguments;
  }
  EXPECT_EQ(run("cksum a/* b/*").out, before);
  EXPECT_EQ(names_in("."), "a\nb\nout\nsame\n");
}

TEST_F(DenoiseFolder, AWrongResultEndsTheRunWithItsOwnStatus) {
  write_file(path("a/bad.png"), "no picture");
  plant_fault(path("edited"), "cl/camera/convert.cl", "to_levels) + 0.5f", "to_levels) + 0.9f");
  const Ending ending = run("clscope denoise a out --kernel-dir edited");
  EXPECT_THAT(ending, Ends(1, "wrong result"));
  EXPECT_THAT(ending.err, AllOf(HasSubstr("bad.png"), HasSubstr("1 of 3 files still to do")));
  EXPECT_EQ(names_in("out"), "");
}

}  // namespace
}  // namespace clscope::test

#endif
