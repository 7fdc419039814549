#include "tests/support/program.hpp"

namespace clscope::test {
namespace {

using MaxSize = ProgramTest;

TEST_F(MaxSize, EndsWithinAHundredthOfTheLargestBuffer) {
  constexpr double kLimit = double{1 << 20} / sizeof(float);
  for (const int start : {100'000, 2'000'000}) {
    ASSERT_THAT(run(with_mock("tiny") + fmt::format("clscope bench vecadd --variant plain --interop copy "
                                                    "--set n={} --set parts=1 --max-size --json m.json",
                                                    start)),
                Ends(0, "allows at most 1 MiB"));
    const Result result = report("m.json").results.at(0);
    EXPECT_THAT(result.rate("max_size"), testing::AllOf(testing::Ge(kLimit / 1.01), testing::Le(kLimit)));
    EXPECT_EQ(result.params.at("n"), ParamValue(static_cast<int>(result.rate("max_size"))));
  }
}

TEST_F(MaxSize, AWrongResultHasNoSize) {
  ASSERT_THAT(run("clscope bench vecadd --set n=1000 --max-size --inject nan --json m.json"),
              Ends(1, "kernel stage"));
  const Report sizes = report("m.json");
  ASSERT_EQ(sizes.results.size(), 2);
  EXPECT_EQ(sizes.results[1].api, "opengl");
  for (const Result& result : sizes.results) EXPECT_EQ(result.rate("max_size"), 0);
}

TEST_F(MaxSize, NoSizeCountsWhoseStepOutlastsTheDuration) {
  EXPECT_THAT(
      run("clscope bench vecadd --variant plain --set n=3 --interop copy --max-size --duration 0.00000001s"),
      Ends(125, "longer than --duration"));
}

TEST_F(MaxSize, CtrlCBetweenTwoSizesLeavesAReport) {
  EXPECT_THAT(run(with_mock("hang") +
                  "timeout --preserve-status -s INT 2 clscope bench vecadd --max-size --json m.json"),
              Ends(130));
  EXPECT_EQ(report("m.json").status(), Status::kError);
}

TEST_F(MaxSize, ASceneWithNoOneSizeIsRefused) {
  EXPECT_THAT(run("clscope bench nlm --max-size"), Ends(2, "takes the scenes nbody, matmul, vecadd"));
}

}  // namespace
}  // namespace clscope::test
