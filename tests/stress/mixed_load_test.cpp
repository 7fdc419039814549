#include "stress/mixed_load.hpp"

#include <gmock/gmock.h>

#include <random>

#include "report/stress_formats.hpp"
#include "stress/levels.hpp"
#include "stress/tally.hpp"
#include "tests/support/scene_run.hpp"

namespace clscope::test {
namespace {

/// Takes turns, on changing numbers of compute units, until the memory has been gone round three times.
void expect_no_errors(const MixedLoad::Request& request) {
  Progress progress;
  MixedLoad load(device(), request, progress);
  double frames = 0;
  for (int number = 0; frames < 3 || number < 3; ++number) {
    const MixedLoad::Turns turns = load.take_turn(number % 2 + 1, progress);
    for (const Turn& turn : turns.of_unit)
      ASSERT_TRUE(turn.errors == 0 && !turn.passes.empty()) << turn.failure;
    for (const Turn::Pass& pass : turns.of_unit[MixedLoad::kMemory].passes) frames += pass.frames;
  }
}

TEST(MixedLoad, IsRightForAnySeedAndAmountOfMemory) {
  std::mt19937 random(1);
  for (const unsigned most_bytes : {16U, 70'000U, 90'000'000U}) {
    const auto bytes = static_cast<double>(16 + random() % most_bytes);
    SCOPED_TRACE(bytes);
    expect_no_errors({.memory = MemoryAmount{.bytes = bytes}, .seed = static_cast<std::uint32_t>(random())});
  }
}

TEST(MixedLoad, LaysItsFactorsOutAsTheMatrixUnitsReadThem) {
  expect_no_errors({.memory = MemoryAmount{.bytes = 4096}, .emulates_matrix_units = true});
}

TEST(LoadPlan, TakesAPercentageOrRampAndNothingElse) {
  EXPECT_EQ(LoadPlan::parse("60%").busy_units(132, 0.3), 79);
  EXPECT_EQ(LoadPlan::parse("1%").busy_units(2, 0), 1);
  for (const char* text :
       {"", "%", "60", "0.6", "0%", "101%", "-5%", "nan%", "inf%", "60%%", "6,5%", "ramps"})
    EXPECT_THROW(LoadPlan::parse(text), UsageError) << text;
}

TEST(LoadPlan, ARampOnlyClimbsAndGivesEachLevelEqualTime) {
  for (int units = 1; units <= 304; ++units) {
    std::map<int, int> times;
    for (int moment = 0, last = 1; moment < 1000; ++moment) {
      const int busy = LoadPlan::parse("ramp").busy_units(units, (moment + 0.5) / 1000);
      ASSERT_GE(busy, std::exchange(last, busy));
      ++times[busy];
    }
    const int levels = std::min(units, 10);
    ASSERT_EQ(std::pair(static_cast<int>(times.size()), times.rbegin()->first), std::pair(levels, units));
    for (const auto& level : times) ASSERT_NEAR(level.second, 1000.0 / levels, 1);
  }
}

TEST(Levels, LeaveOutReadingsThatStillLagBehindAChange) {
  Levels levels;
  const auto read = [&](double watts, double seconds) {
    levels.add_reading({{{kPower.name, watts}}}, seconds);
  };
  levels.add_work(1, 4, 0.1, 5, 0);
  read(100, 0.2);
  read(150, 0.8);
  levels.add_work(1, 4, 0.9, 5, 0);
  levels.add_work(3, 4, 1, 7, 2);
  read(200, 1.5);
  read(400, 2);
  read(420, 3);
  levels.add_work(3, 4, 3.9, 1, 1);
  ASSERT_EQ(levels.all().size(), 2);
  EXPECT_EQ(describe_outcome(levels.all()[0]),
            "0 errors in 10 checks over 0.9 s; temperature missing, clock missing, 150 W");
  EXPECT_EQ(describe_outcome(levels.all()[1]),
            "3 errors in 8 checks over 3.0 s; temperature missing, clock missing, 410 W");
  EXPECT_EQ(describe_load(levels.all()[1]), "75%, 3 of 4 compute units");
}

TEST(StressError, NamesTheBitsThatDiffer) {
  EXPECT_EQ(describe_bits(first_error_of({.wrong_word = {{0x80000001, 0x0000008E}}})), "bits 0-3, 7, 31");
  EXPECT_EQ(describe_bits(first_error_of({.wrong_word = {{0, 0x40000000}}})), "bit 30");
}

}  // namespace
}  // namespace clscope::test
