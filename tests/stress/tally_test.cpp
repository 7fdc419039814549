#include "stress/tally.hpp"

#include <gmock/gmock.h>

#include <random>

namespace clscope {
namespace {

TEST(Tally, ScalesPartsToWholeFramesAndLeavesTheReferenceOut) {
  Tally tally;
  Result result;
  tally.write_to(result);
  EXPECT_EQ(result.status, Status::kUnsupported);
  tally.add({.passes = {{0.25, 7, 1}, {0.25, 7, 1}}, .reference_ms = 80}, 100, 1);
  tally.add({.passes = {{0.5, 14, 2}}, .errors = 1, .failure = "wrong"}, 20, 2.5);
  tally.write_to(result);
  EXPECT_EQ(result.status, Status::kFail);
  EXPECT_EQ(result.frame_ms->median, 40);
  EXPECT_THAT(
      result.rates,
      testing::IsSupersetOf(std::map<std::string, double>{
          {"frames_per_s", 25}, {"busy_share", 0.8}, {"check_share", 0.125}, {"first_error_s", 2.5}}));
}

TEST(Tally, CountsAWarmUpTurnButTimesItOnlyIfThereIsNoOther) {
  Tally tally;
  Result result;
  tally.add({.passes = {{1, 4, 1}}, .is_warm_up = true}, 1000, 1);
  tally.write_to(result);
  EXPECT_EQ(result.rates.at("max_frame_ms"), 1000);
  EXPECT_FALSE(tally.take_sample().rate);
  tally.add({.passes = {{1, 4, 1}}}, 10, 1);
  tally.add({.passes = {{1, 4, 1}}, .errors = 1, .is_warm_up = true}, 500, 2);
  tally.write_to(result);
  EXPECT_EQ(tally.take_sample().rate, 100);
  EXPECT_EQ(*result.checks, 3);
  EXPECT_EQ(*result.errors, 1);
  EXPECT_THAT(result.rates, testing::IsSupersetOf(std::map<std::string, double>{
                                {"frames", 3}, {"max_frame_ms", 10}, {"busy_share", 0.5}}));
}

TEST(Tally, AHostThatIsLateForQueuedWorkDoesNotLowerTheRate) {
  Tally tally;
  Result result;
  for (int turn = 0; turn < 1000; ++turn) tally.add({.passes = {{1, 100}}}, turn % 2 == 0 ? 120 : 80, 1);
  tally.write_to(result);
  EXPECT_NEAR(result.rates.at("frames_per_s"), 10, 0.01);
}

TEST(Histogram, AgreesWithSorting) {
  std::mt19937 random(1);
  Histogram histogram;
  std::vector<double> samples(5000);
  for (double& ms : samples) histogram.add(ms = std::lognormal_distribution(0.0, 2.0)(random));
  const Statistics exact = summarise(samples);
  for (const auto part :
       {&Statistics::min, &Statistics::p25, &Statistics::median, &Statistics::p99, &Statistics::mean}) {
    EXPECT_NEAR(histogram.summary().*part / exact.*part, 1, 0.0011);
  }
}

TEST(Series, ThinsALongRunEvenlyAndStillShowsItsSlowDown) {
  Series series;
  for (int second = 0; second <= 99'999; ++second)
    series.add({.seconds = 1.0 * second, .rate = second < 50'000 ? 100 : 80});
  const std::vector<Sample> samples = series.samples();
  ASSERT_THAT(samples.size(), testing::AllOf(testing::Gt(500), testing::Lt(1100)));
  for (std::size_t place = 0; place + 1 < samples.size(); ++place)
    ASSERT_EQ(samples[place].seconds, 128.0 * static_cast<double>(place));
  EXPECT_EQ(samples.back().seconds, 99'999);
  EXPECT_DOUBLE_EQ(*slowdown_of(samples, 0), 1 - 0.8);
  EXPECT_FALSE(slowdown_of(samples, 1));
}

}  // namespace
}  // namespace clscope
