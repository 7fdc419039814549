#if CLSCOPE_MEDIA

#include <algorithm>
#include <random>

#include "media/picture_file.hpp"
#include "tests/filters/nlm_pictures.hpp"
#include "tests/media/tiff_pages.hpp"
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

TEST_F(Denoise, NoStrengthChangesNoPixel) {
  // Even the least sigma would smooth away differences of one level.
  save_png(path("faint.png"), *nlm::squares({96, 64}, 0.3));
  ASSERT_THAT(run("clscope denoise faint.png out.png --set strength=0"), Ends(0));
  EXPECT_EQ(encode_png(load_png(path("out.png"))), read("faint.png"));
}

/// Squares of two values 10 apart with noise of 1, times `scale` and plus `offset`.
template <class Sample>
struct NoisySquares {
  static constexpr int kWidth = 64;

  NoisySquares(double noise, double offset, int height = 48) : scale(noise) {
    std::mt19937 random(1);
    std::normal_distribution<double> normal;
    for (int at = 0; at < kWidth * height; ++at) {
      clean.push_back(offset + scale * 10 * ((at % kWidth / 16 + at / kWidth / 16) % 2));
      noisy.push_back(static_cast<Sample>(clean.back() + scale * normal(random)));
    }
  }
  [[nodiscard]] picture_test::TiffPage page() const { return picture_test::grey_page(kWidth, noisy); }

  /// Most of the noise is gone, and samples far from the squares have come through bit for bit.
  void expect_denoised(const picture_test::TiffPage& result) const {
    ASSERT_EQ(std::tuple(result.format, result.samples.size()), std::tuple(page().format, noisy.size()));
    const std::vector<Sample> values = picture_test::values_of<Sample>(result);
    const std::vector<std::uint64_t> bits = page().samples;
    double squares = 0;
    for (std::size_t at = 0; at < values.size(); ++at) {
      if (std::abs(noisy[at] - clean[at]) < 10 * scale) {
        squares += std::pow((values[at] - clean[at]) / scale, 2);
      } else {
        EXPECT_EQ(result.samples[at], bits[at]) << at;
      }
    }
    EXPECT_LT(std::sqrt(squares / static_cast<double>(values.size())), 0.45) << "noise of " << scale;
  }

  double scale;
  std::vector<double> clean;
  std::vector<Sample> noisy;
};

TEST_F(Denoise, FloatsAndSignedSamplesAreDenoisedInTheirOwnRange) {
  const NoisySquares<float> tiny(1e-12, 0);
  const NoisySquares<double> far_from_zero(1e-3, 1e9, 32);
  const NoisySquares<std::int16_t> ct(20, -1000);
  const NoisySquares<std::uint32_t> counts(1e6, 4e9);
  NoisySquares<float> spoilt(0.01, 0.5);
  std::ranges::copy(std::array{NAN, INFINITY, -INFINITY, 1e20F}, &spoilt.noisy[1000]);
  std::ranges::fill_n(spoilt.noisy.begin(), 300, std::numeric_limits<float>::lowest());
  picture_test::write_tiff(path("in.tif"),
                           {tiny.page(), far_from_zero.page(), ct.page(), counts.page(), spoilt.page()});

  ASSERT_THAT(run("clscope denoise in.tif out.tif"), Ends(0));
  const std::vector<picture_test::TiffPage> pages = picture_test::read_tiff(path("out.tif"));
  ASSERT_EQ(pages.size(), 5);
  tiny.expect_denoised(pages[0]);
  far_from_zero.expect_denoised(pages[1]);
  ct.expect_denoised(pages[2]);
  counts.expect_denoised(pages[3]);
  spoilt.expect_denoised(pages[4]);
}

TEST_F(Denoise, SigmaIsAShareOfOneForFloatsThatLieBetweenZeroAndOne) {
  const NoisySquares<float> faint(0.002, 0.5);
  picture_test::write_tiff(path("in.tif"), {faint.page()});
  EXPECT_THAT(run("clscope denoise in.tif out.tif"), Ends(0, "sigma=0.00"));
  ASSERT_THAT(run("clscope denoise in.tif out.tif --set sigma=0.0023"), Ends(0));
  faint.expect_denoised(picture_test::read_tiff(path("out.tif"))[0]);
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
           {"in.png old.png --variant cpu --set method=camera", "not one of method=camera"},
           {"in.png old.png --variant all", "unknown variant"},
           {"in.png old.png --device nosuch", "no OpenCL device matches"}}) {
    const Ending ending = run("clscope denoise " + arguments);
    EXPECT_THAT(ending, Ends(2, cause)) << arguments;
    EXPECT_EQ(std::ranges::count(ending.err + ending.out, '\n'), 1) << ending;
  }
  expect_nothing_written();
}

TEST_F(Denoise, AWrongResultIsStatusOneAndIsNotWritten) {
  plant_fault(path("edited"), "cl/camera/convert.cl", "to_levels) + 0.5f", "to_levels) + 0.9f");
  plant_fault(path("edited"), "cl/nlm/formula.cl", "DETAIL 0.4f", "DETAIL 0.5f");
  EXPECT_THAT(run("clscope denoise in.png old.png --kernel-dir edited --set method=classic"),
              Ends(1, "wrong result"));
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
