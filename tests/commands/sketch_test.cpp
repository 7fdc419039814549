#include <gmock/gmock.h>

#include "core/sources.hpp"
#include "media/picture_file.hpp"
#include "tests/support/program.hpp"

namespace clscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// Red counts the frames, green is the input's upside down, and blue is the slider.
constexpr const char* kCounter =
    "\xEF\xBB\xBFSLIDER(status, 0.2f, 0, 1)\r\n"
    "float4 pixel(float2 uv, Frame frame) {\r\n"
    "  float green = input((float2)(uv.x, 1 - uv.y), frame).y;\r\n"
    "  return (float4)(previous(uv, frame).x + 10 / 255.0f, green, frame.status, 0);\r\n"
    "}\r\n";
/// PoCL then offers two devices.
const std::string kTwoDevices = "POCL_DEVICES='pthread basic' ";
const std::string kCounterBench = "clscope bench counter.cl --size 32x16 --frames 1 --interop none";

class SketchCommand : public ProgramTest {
 protected:
  SketchCommand() { write_file(path("counter.cl"), kCounter); }
};

TEST_F(SketchCommand, RenderShowsTheInputTheSliderAndEveryEarlierFrameButCallsNothingRight) {
  write_file(path("caf\xC3\xA9 \"it's\".cl"), kCounter);
  Array input(picture_layout({32, 16}));
  input.as<std::uint8_t>()[1] = 77;
  save_png(path("in.png"), input);
  const Ending ending = run(
      "clscope render caf*.cl --input in.png --set status=0.4 --frame 4 --frames 1 --size 32x16 --out a.png "
      "--json a.json --csv a.csv --junit a.xml");
  ASSERT_THAT(ending, Ends(0, "1 ran unchecked"));
  EXPECT_THAT(ending.out, Not(HasSubstr("pass")));
  std::vector<double> bottom_left(4);
  load_png(path("a.png")).read({0, 15}, bottom_left);
  EXPECT_THAT(bottom_left, ElementsAre(50, 77, 102, 255));

  const Report found = report("a.json");
  EXPECT_EQ(found.status(), Status::kUnchecked);
  const Result& result = found.results.at(0);
  EXPECT_FALSE(result.rates.contains("gb_per_s") || result.rates.contains("gop_per_s"));
  for (const StageCheck& stage : result.stages)
    EXPECT_EQ(stage.verdict.passed(), stage.stage != kKernelStage);
  EXPECT_THAT(read("a.csv"), HasSubstr(",unchecked,"));
  EXPECT_THAT(read("a.xml"), HasSubstr("<skipped message=\"unchecked"));
}

TEST_F(SketchCommand, AnUncheckedSketchStillFailsInTheInteropStage) {
  EXPECT_THAT(run("clscope validate counter.cl --set size=32x16 --size 32x16 --interop copy --inject stale"),
              Ends(1, "interop stage"));
}

TEST_F(SketchCommand, ASecondDeviceChecksItAndTheSameDeviceDoesNot) {
  EXPECT_THAT(run(kCounterBench + " --device 0 --against 0"), Ends(2, "cannot check itself"));
  EXPECT_THAT(run("clscope bench deformer --against 1"), Ends(2, "--against checks a sketch"));
  const std::string command = kTwoDevices + kCounterBench + " --device 0 --against 1";
  const Ending ending = run(command + " --json a.json");
  if (ending.err.find("no OpenCL device matches") != std::string::npos)
    GTEST_SKIP() << "there is only one device";
  EXPECT_THAT(ending, Ends(0, "1 of 1 cases passed"));
  EXPECT_THAT(report("a.json").results.at(0).against, Not(testing::IsEmpty()));
  EXPECT_THAT(run(command + " --inject bitflip"), Ends(1, "kernel stage"));
}

TEST_F(SketchCommand, StressHoldsItAgainstItsOwnFirstResultAndSaysSo) {
  const std::string command = "clscope stress counter.cl --size 32x16 --frames 6";
  EXPECT_THAT(run(command + " --json a.json"), Ends(0, "its own first result"));
  EXPECT_EQ(report("a.json").status(), Status::kUnchecked);
  EXPECT_THAT(run(command + " --inject bitflip"), Ends(1, "differs from the first pass"));
}

TEST_F(SketchCommand, AnErrorNamesTheUsersFileAndLine) {
  write_file(path("my wave.cl"), "float3 vertex(float2 uv, Frame frame) {\n  uv = 0;\n}\n");
  const Ending ending = run("clscope bench 'my wave.cl' --interop none");
  EXPECT_THAT(ending, Ends(3, "my wave.cl:3:1: error: "));
  EXPECT_THAT(ending.out, Not(HasSubstr("cl/sketch")));
}

TEST_F(SketchCommand, AHangEndsTheCommand) {
  EXPECT_THAT(run(kCounterBench + " --inject hang --timeout 4s"), Ends(3, "hung for 4 s"));
}

TEST_F(SketchCommand, AnEditedKernelIsNotCreditedWithTheOriginalsWork) {
  const std::string file = "cl/deformer/surface.cl";
  std::filesystem::create_directories(path(file).parent_path());
  const auto has_rates = [&](const std::string& edit) {
    write_file(path(file), std::string(embedded_files().at(file)) + edit);
    EXPECT_THAT(run("clscope bench deformer --variant analytic --set mesh=8 --frames 1 --interop none "
                    "--kernel-dir . --json a.json"),
                Ends(0));
    const Result result = report("a.json").results.at(0);
    return result.rates.contains("gb_per_s") || result.rates.contains("gop_per_s");
  };
  EXPECT_TRUE(has_rates(""));
  EXPECT_FALSE(has_rates("// Edited.\n"));
}

}  // namespace
}  // namespace clscope::test
