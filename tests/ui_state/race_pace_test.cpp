#include "ui/state/race_pace.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

namespace clscope::test {
namespace {

TEST(RacePace, FramesAndSweepsComeInTheRatioOfTheSpeeds) {
  std::mt19937 random(4);
  for (int round = 0; round < 50; ++round) {
    const double leader_ms = std::pow(10, std::uniform_real_distribution(-2.0, 3.0)(random));
    const double ratio = std::pow(10, std::uniform_real_distribution(-2.0, 2.0)(random));
    RacePace pace;
    pace.set_times(ratio * leader_ms, leader_ms);
    for (int turn = 0; turn < 20'000; ++turn) pace.note_frame(pace.next());
    const auto frames = [&](RacePace::Side side) { return static_cast<double>(pace.frames(side)); };
    EXPECT_NEAR(frames(RacePace::kLeader) / frames(RacePace::kRival) / ratio, 1, 0.03) << ratio;

    pace.advance_sweeps(Seconds(6));
    EXPECT_NEAR(pace.sweeps(RacePace::kLeader) / pace.sweeps(RacePace::kRival) / ratio, 1, 1e-9);
    // The clock is slowed until a sweep can be followed, and is never sped up.
    const RacePace::Side faster = ratio > 1 ? RacePace::kLeader : RacePace::kRival;
    EXPECT_NEAR(pace.sweeps(faster), std::min(10.0, 6000 / pace.ms(faster)), 1e-9);
    EXPECT_EQ(pace.speed(faster), 1);
  }
}

TEST(RacePace, TheSidesAlternateUntilBothTimesAreKnown) {
  RacePace pace;
  pace.set_times(0, 5);
  for (int turn = 0; turn < 10; ++turn) pace.note_frame(pace.next());
  pace.advance_sweeps(Seconds(1));
  EXPECT_EQ(pace.frames(RacePace::kRival), 5);
  EXPECT_EQ(pace.sweeps(RacePace::kLeader), 0);
}

TEST(ChooseRival, NeverChoosesTheRunningVariant) {
  const Scene scene{.variants = {{"plain"}, {"tiled"}, {"tuned"}}};
  EXPECT_EQ(choose_rival(scene, "tiled", "tuned", true), "tiled");
  EXPECT_EQ(choose_rival(scene, "tuned", "tuned", false), "plain");
  EXPECT_EQ(choose_rival(scene, kAuto, "tuned", true), "plain");
  EXPECT_EQ(choose_rival(scene, "plain", "plain", false), kAuto);
  EXPECT_EQ(choose_rival(scene, "plain", "plain", true), "tiled");
  EXPECT_EQ(choose_rival(scene, "", "plain", true), "");
  EXPECT_EQ(choose_rival({.variants = {{"only"}}}, kAuto, "only", false), "");
}

}  // namespace
}  // namespace clscope::test
