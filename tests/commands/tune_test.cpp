#include "compute/tunings.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scene_run.hpp"

namespace clscope::test {
namespace {

using Tune = ProgramTest;
using testing::HasSubstr;
using testing::Not;

void remember(const char* scene, const std::map<std::string, std::string>& settings, const Choice& best,
              const std::string& driver = device().info().driver) {
  update_tunings([&](std::vector<Tuning>& tunings) {
    tunings = {
        {.task = {.device = device().info().name, .driver = driver, .scene = scene, .settings = settings},
         .best = best}};
  });
}

TEST_F(Tune, RemembersOnlyWhatPassesAndReplacesADamagedFile) {
  std::filesystem::create_directories(tunings_file().parent_path());
  write_file(tunings_file(), R"({"format": 1, "tunings": [{"task")");
  // Only one work-group size does the work, so all the others are quicker.
  for (const char* file : {"cl/deformer/surface.cl", "cl/deformer/cpu.cl"}) {
    plant_fault(path("edits"), file, "get_global_id(1)",
                "get_global_id(1) + (get_local_size(0) == 128 ? 0 : 99)");
  }
  const std::string task = " deformer --set mesh=40 --kernel-dir edits";
  EXPECT_THAT(run("clscope tune" + task), Ends(1, "auto now runs analytic group=128x2"));
  EXPECT_TRUE(exists(tunings_file().replace_extension(".json.old")));
  EXPECT_THAT(run("clscope bench --size 32x32 --frames 1" + task), Ends(0));
  EXPECT_THAT(run("clscope tune --show"), Ends(0, "group=128x2"));
  EXPECT_THAT(run("clscope tune nlm --forget"), Ends(0, "Forgot 0"));
  EXPECT_THAT(run("clscope tune --forget --show"), Ends(0, "Forgot 1 tuning.\nNothing is remembered"));
}

TEST_F(Tune, AutoUsesItButValidateAndOtherDriversDoNot) {
  const auto group_in = [&](const std::string& command) {
    EXPECT_THAT(run("clscope " + command + " deformer --set mesh=9 --size 32x32 --json r.json"), Ends(0));
    return to_string(report("r.json").results.at(0).params.at("group"));
  };
  const std::map<std::string, std::string> task{{"mesh", "8"}, {"workload", "0"}, {"sin", "regular"}};
  remember("deformer", task, {"analytic", "group=8x8"});
  EXPECT_EQ(group_in("bench --frames 1"), "8x8");
  EXPECT_THAT(report("r.json").results.at(0).replay, HasSubstr("--set group=8x8"));
  EXPECT_EQ(group_in("validate --variant analytic"), "32x4");
  remember("deformer", task, {"analytic", "group=8x8"}, "another version");
  EXPECT_EQ(group_in("bench --frames 1 --variant analytic"), "32x4");
}

TEST_F(Tune, TheFileCommandsUseItToo) {
  if (CLSCOPE_MEDIA == 0) GTEST_SKIP() << "this build has no media libraries";
  ASSERT_THAT(run("ffmpeg -v error -f lavfi -i testsrc=40x30 -frames:v 1 in.png"), Ends(0));
  remember("nlm", {{"search", "3"}, {"patch", "1"}, {"depth", "8"}, {"resolution", "48x48"}},
           {"rows", "tile=8x8"});
  EXPECT_THAT(run("clscope denoise in.png out.png --set method=classic --set search=3 --set patch=1"),
              Ends(0, "by rows tile=8x8"));
  write_file(path("in.raw"), std::string(512, 'a'));
  remember("volume", {{"size", "8x8x8"}, {"format", "r32f"}, {"passes", "1"}, {"edge", "clamp"}},
           {"naive", "block=16x16"});
  EXPECT_THAT(run("clscope blur in.raw out.nrrd --raw 8x8x8:uint8"), Ends(0, "by naive block=16x16"));
}

TEST_F(Tune, RefusesToFixWhatItSearches) {
  EXPECT_THAT(run("clscope tune deformer --set group=8x8"), Ends(2, "searches group itself"));
  EXPECT_THAT(run("clscope tune nlm --variant rows"), Ends(2, "no --variant"));
}

TEST_F(Tune, AutoPassesOverABuiltInKernelThatDoesNotBuildButNotOverAUsers) {
  if (!device().info().is_cpu) GTEST_SKIP() << "it breaks the variant for CPUs, through PoCL";
  const std::string bench = "clscope bench volume --set size=9 --size 32x32 --frames 1";
  const std::string broken_compiler = "POCL_EXTRA_BUILD_FLAGS=-Dcolumn_sums=@ ";
  EXPECT_THAT(run(broken_compiler + bench), Ends(0, "passed over variant cpu, whose kernel does not build"));
  EXPECT_THAT(run(broken_compiler + bench + " --variant cpu"), Ends(3, "did not build"));
  plant_fault(path("edits"), "cl/volume/cpu.cl", "column_sums(", "@(");
  EXPECT_THAT(run(bench + " --kernel-dir edits"),
              testing::AllOf(Ends(3, "did not build"), Not(Ends(3, "passed over"))));
}

}  // namespace
}  // namespace clscope::test
