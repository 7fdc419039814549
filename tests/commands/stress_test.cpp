#include <algorithm>
#include <csignal>

#include "core/text.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/program.hpp"

namespace clscope::test {
namespace {

class Stress : public ProgramTest {
 protected:
  [[nodiscard]] Ending stress(const std::string& arguments, const std::string& before = "") const {
    return run(before + "clscope stress --json s.json " + arguments);
  }
  [[nodiscard]] Result first() const { return report("s.json").results.at(0); }
};

const std::string kLight = "--set mesh=37 --cl_kernel_workload_sin=50 ";

TEST_F(Stress, ChecksEverySceneAndMemoryAndWritesEachReport) {
  ASSERT_THAT(stress("deformer nlm volume " + kLight +
                     "--set resolution=131x67 --set size=21 --memory 8M --frames 30 --csv s.csv --html "
                     "s.html --junit s.xml"),
              Ends(0, "Passed"));
  const Report run = report("s.json");
  ASSERT_EQ(run.count(Status::kPass), 4);
  for (const Result& result : run.results)
    EXPECT_TRUE(result.checks > 0 && result.errors == 0) << result.title();
  EXPECT_GE(first().rates.at("frames"), 30);
  EXPECT_EQ(run.results[3].rates.at("memory_bytes"), 8 << 20);
  EXPECT_EQ(std::ranges::count(read("s.csv"), '\n'), run.series.size() + 1);
  EXPECT_THAT(page_in_browser("s.html"),
              testing::AllOf(testing::HasSubstr(">Passed<"), testing::HasSubstr("<polyline")));
}

TEST_F(Stress, WithNoWorkloadLoadsEachKindOfUnitAndReportsEachLevel) {
  ASSERT_THAT(
      stress("--load ramp --frames 300 --memory 4M --html s.html --junit s.xml", with_mock("sensors")),
      Ends(0, "1755 MHz  693 W  99.0%"));
  const Report run = report("s.json");
  EXPECT_EQ(list_names(run.results, &Result::scene), "arithmetic, matrix, memory");
  EXPECT_EQ(run.count(Status::kPass), 3);
  EXPECT_EQ(run.results[2].rates.at("memory_bytes"), 4 << 20);
  std::int64_t checks = 0;
  for (const Result& result : run.results) checks += *result.checks;
  for (const LoadLevel& level : run.levels) checks -= level.checks;
  EXPECT_EQ(checks, 0);
  EXPECT_TRUE(std::ranges::is_sorted(run.levels, {}, &LoadLevel::busy_units));
  EXPECT_LE(run.levels.front().busy_units, run.levels.front().compute_units / 10 + 1);
  EXPECT_THAT(read("s.xml"), testing::HasSubstr("1755 MHz, 693 W"));
  EXPECT_THAT(page_in_browser("s.html"), testing::HasSubstr("<td>693 W</td>"));
}

TEST_F(Stress, EachWayOfGivingAWorkloadStillMeansTheDeformer) {
  plant_fault(path("k"), "cl/deformer/workload.cl", "// Between", "// From between");
  for (const char* workload :
       {"--cl_kernel_workload_sin=1", "--set mesh=9", "--variant analytic", "--kernel-dir k"}) {
    EXPECT_THAT(stress(std::string("--duration 1ms ") + workload).status, testing::AnyOf(0, 125));
    EXPECT_EQ(first().scene, "deformer") << workload;
  }
}

TEST_F(Stress, RefusesALoadThatItCannotHold) {
  EXPECT_THAT(stress("--load 60"), Ends(2, "from 1% to 100% such as 60%, not '60'"));
  EXPECT_THAT(stress("matmul --load 60%"), Ends(2, "--load works only with the mixed load"));
  EXPECT_THAT(stress("--inject-into matrix"), Ends(2, "needs --inject"));
  EXPECT_THAT(stress("--inject nan --inject-into cache"), Ends(2, "arithmetic"));
}

TEST_F(Stress, AnErrorNamesItsUnitBitsAndSensorsInEveryReport) {
  for (const std::string unit : {"arithmetic", "matrix", "memory"}) {
    SCOPED_TRACE(unit);
    const Ending ending = stress(
        "--memory 1M --frames 1 --load 50% --csv s.csv --junit s.xml --html s.html --inject bitflip "
        "--inject-into " +
            unit,
        with_mock("sensors"));
    ASSERT_THAT(ending, Ends(1));
    const Report run = report("s.json");
    ASSERT_EQ(run.count(Status::kFail), 1);
    const Result& failed = *std::ranges::find(run.results, Status::kFail, &Result::status);
    const StressError& error = failed.error_log.at(0);
    EXPECT_EQ(failed.scene, unit);
    EXPECT_THAT(error.unit, testing::StartsWith(unit));
    EXPECT_EQ(error.bits, std::vector{30});
    EXPECT_EQ(run.levels.at(0).errors, failed.errors);
    for (const std::string& text : {ending.out, read("s.xml")}) {
      EXPECT_THAT(text, testing::ContainsRegex(
                            error.unit + ", after [0-9.]+ s at [0-9]+% load: bit 30 differed, " +
                            error.actual + " for " + error.expected + "; [0-9]+ °C, 1755 MHz, 693 W"));
    }
    EXPECT_THAT(read("s.csv"),
                testing::ContainsRegex(",[0-9]+,1755,1755,693,.*," + error.unit + ",30," + error.actual));
  }
  EXPECT_THAT(page_in_browser("s.html"),
              testing::ContainsRegex("<td>memory</td><td>[0-9]+%</td><td>30</td>.*<td>693 W</td>"));
}

TEST_F(Stress, TheMixedLoadCannotPassWorkThatWasNotDoneOrNotCompared) {
  EXPECT_THAT(stress("--memory 1M --frames 1 --inject skip"), Ends(1));
  EXPECT_EQ(report("s.json").count(Status::kFail), 3);
  EXPECT_THAT(stress("--memory 1M --duration 30s --stop-on-error",
                     "MOCK_LOST_LAUNCHES='load_all 9 9' " + with_mock("")),
              Ends(1, "made 0 comparisons"));
  plant_fault(path("k"), "cl/stress/mixed.cl", "result ^ answer", "0");
  EXPECT_THAT(stress("--memory 1M --frames 1 --inject stale --inject-into matrix --kernel-dir k"),
              Ends(1, "passed a word that the CPU finds wrong"));
}

TEST_F(Stress, CatchesEachInjectedFault) {
  for (const char* kind : {"bitflip", "nan", "stale", "skip"}) {
    EXPECT_THAT(stress(kLight + "--stop-on-error --inject " + kind), Ends(1, "differs from the first pass"))
        << kind;
    EXPECT_TRUE(first().rates.contains("first_error_s"));
    EXPECT_FALSE(first().error_log.at(0).bits.empty());
  }
}

TEST_F(Stress, AHangIsAnErrorEvenWhenTheDurationEndsFirst) {
  ASSERT_THAT(stress(kLight + "--frames 1"), Ends(0));
  EXPECT_THAT(stress(kLight + "--duration 2s --timeout 5s --inject hang"),
              Ends(3, "hung for 5 s; if it is only slow, raise --timeout"));
  EXPECT_EQ(first().status, Status::kError);
}

TEST_F(Stress, OneLostLaunchAmongHundredsIsOneError) {
  EXPECT_THAT(stress(kLight + "--frames 200", with_mock("glitch")), Ends(1));
  EXPECT_EQ(first().errors, 1);
}

TEST_F(Stress, AnErrorEarlyInTheLoopShowsAtItsEnd) {
  const char* line = "// Between 0.5 and 2";
  plant_fault(path("always"), "cl/deformer/workload.cl", line, "if (trip == 3) value.all += 0.01f; //");
  EXPECT_THAT(stress("--set mesh=9 --set workload=900 --stop-on-error --kernel-dir always"),
              Ends(1, "against the reference"));
  // Far too little for the reference to see, and different in each buffer, so in the first and the later
  // passes.
  plant_fault(path("faint"), "cl/deformer/workload.cl", line,
              "if (trip == 3 && first == 5 / LANES * LANES) value.lane[5 % LANES] += (float)((ulong)states / "
              "256 % 1021) * 0x1p-23f; //");
  EXPECT_THAT(stress("--set mesh=9 --set workload=900 --frames 5 --kernel-dir faint"),
              Ends(1, "differs from the first pass in"));
  EXPECT_THAT(first().reason, testing::HasSubstr("at (5, 0, 0)"));
}

TEST_F(Stress, AFrameOfHoursIsCheckedInPartsOrNotPassed) {
  ASSERT_THAT(stress(kLight + "--frames 1"), Ends(0));
  EXPECT_THAT(stress("--set mesh=4096 --cl_kernel_workload_sin=10000 --duration 4s"), Ends(0));
  EXPECT_GT(first().checks, 0);
  EXPECT_THAT(stress("--set mesh=4096 --cl_kernel_workload_sin=1000000 --duration 1ms"),
              Ends(125, "Nothing was checked"));
}

TEST_F(Stress, MemoryThatLosesABitFails) {
  plant_fault(path("k"), "cl/stress/memory.cl", "= pattern(vector, new_key);",
              "= pattern(vector, new_key) ^ (uint)(vector == 77);");
  EXPECT_THAT(stress(kLight + "--memory 1M --stop-on-error --kernel-dir k"), Ends(1, "one is at byte 1232"));
  EXPECT_EQ(report("s.json").results.at(1).error_log.at(0).bits, std::vector{0});
  EXPECT_THAT(stress("--memory lots"), Ends(2, "like 90%"));
}

TEST_F(Stress, ASignalLeavesTheReportAndAKillTheSeries) {
  for (const int signal : {SIGTERM, SIGINT, SIGKILL}) {
    std::filesystem::remove(path("s.json"));
    write_file(path("s.csv"), "");
    Process process("exec clscope stress --duration 200s --json s.json --csv s.csv " + kLight, path());
    ASSERT_TRUE(eventually([&] { return std::ranges::count(read("s.csv"), '\n') > 2; }));
    process.signal(signal);
    EXPECT_THAT(process.wait(), signal == SIGKILL ? Ends(128 + SIGKILL) : Ends(0, "by the user"));
    EXPECT_EQ(std::filesystem::exists(path("s.json")), signal != SIGKILL);
  }
}

TEST_F(Stress, StopsAboveTheTemperatureLimitAndSaysWhichSensorsAreMissing) {
  EXPECT_THAT(stress(kLight + "--duration 8s --max-temp 72", with_mock("")), Ends(3, "reached 75 °C"));
  const SensorValues sensors = report("s.json").series.back().sensors;
  EXPECT_EQ(sensors.throttle, "power cap + thermal");
  EXPECT_FALSE(sensors.numbers.contains(kPower.name));
}

TEST_F(Stress, LoadsAllDevices) {
  if (!std::filesystem::exists("/etc/OpenCL/vendors/pocl.icd"))
    GTEST_SKIP() << "it needs PoCL, to make two devices";
  ASSERT_THAT(stress(kLight + "--frames 5 --device all",
                     "OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd POCL_DEVICES='pthread pthread' "),
              Ends(0));
  const Report run = report("s.json");
  ASSERT_EQ(run.count(Status::kPass), 2);
  EXPECT_NE(run.results[0].device, run.results[1].device);
}

}  // namespace
}  // namespace clscope::test
