#include <algorithm>

#include "tests/support/program.hpp"

namespace clscope::test {
namespace {

using testing::HasSubstr;
using Tables = ProgramTest;

const std::string kTinyBlur = "clscope bench volume --set size=9 --size 16x16 --frames 1 --interop copy ";

TEST_F(Tables, BenchSetsEveryVariantAgainstBothFormatsUnlessOneIsChosen) {
  const Ending both = run("MESA_GL_VERSION_OVERRIDE=3.3 " + kTinyBlur + "--variant all --json b.json");
  ASSERT_THAT(both, Ends(0, "fits in the cache"));
  EXPECT_THAT(both.out, testing::ContainsRegex("format=r16f \\| +format=r32f\nvariant +ms +GB/s +of copy"));
  const Report bench = report("b.json");
  EXPECT_EQ(bench.results.size(), 18);
  if (bench.fact("gl_version").starts_with("3.3")) {
    EXPECT_EQ(bench.count(Status::kPass), 6);
    EXPECT_THAT(bench.results[1].reason, HasSubstr("need OpenGL 4.3, but this context has 3.3"));
  }
  ASSERT_THAT(run(kTinyBlur + "--variant all --set format=r16f --json b.json"),
              Ends(0, "9 of 9 cases passed"));
}

TEST_F(Tables, AFaultInAComputeShaderIsCaughtAndShownAsWrong) {
  for (const char* fault : {"bitflip", "skip"}) {
    EXPECT_THAT(run(kTinyBlur + "--variant walk --json b.json --inject " + fault), Ends(1, "kernel stage"));
  }
  EXPECT_THAT(run("clscope report b.json"), Ends(0, "wrong"));
}

TEST_F(Tables, ReportNeedsNoDriverAndRefusesWhatIsNotABenchReport) {
  ASSERT_THAT(
      run(kTinyBlur + "--json one.json && mkdir two && cp one.json two/ && echo '{' > bad.json && "
                      "sed 's/\"command\": \"bench\"/\"command\": \"stress\"/' one.json > other.json"),
      Ends(0));
  EXPECT_THAT(run("OCL_ICD_VENDORS=none clscope report one.json two/one.json --html r.html"),
              Ends(0, "one.json |"));
  EXPECT_THAT(read("r.html"), HasSubstr(report("one.json").fact("cl_device")));
  EXPECT_THAT(run("clscope report one.json bad.json"), Ends(2, "'bad.json' is damaged"));
  EXPECT_THAT(run("clscope report other.json"), Ends(2, "not from bench"));
  EXPECT_THAT(run("clscope report one.json one.json"), Ends(2, "named twice"));
  EXPECT_THAT(run("clscope report --html two/one.json one.json"), Ends(2, "name of the page"));
  EXPECT_THAT(run("clscope report one.json --html one.json"), Ends(2, "would replace the input"));
}

}  // namespace
}  // namespace clscope::test
