#include "report/comparison.hpp"

#include <gmock/gmock.h>

#include <list>
#include <nlohmann/json.hpp>
#include <numeric>
#include <random>

#include "core/digest.hpp"
#include "platform/files.hpp"
#include "report/formats.hpp"
#include "report/number_sample.hpp"
#include "report/picture_difference.hpp"

namespace clscope {
namespace {

/// A smooth gradient, with a bright disc at `centre_x`.
Array disc_picture(int centre_x = 30) {
  Array picture(picture_layout({64, 48}));
  for (std::size_t pixel = 0; pixel < picture.size().count(); ++pixel) {
    const Index at = index_at(pixel, picture.size());
    const float red = std::hypot(at.x - centre_x, at.y - 24) < 14 ? 220 : static_cast<float>(at.y);
    picture.write(at, std::array{red, 90.0F, 90.0F, 255.0F});
  }
  return picture;
}

/// Makes recordings of one case, whose kernel gave `value` ± 0.1 everywhere.
class ComparisonTest : public testing::Test {
 protected:
  const Recording& record(const std::function<void(Report&)>& change = {}, double value = 1,
                          const Array& picture = disc_picture()) {
    const std::filesystem::path path = folder_.path() / std::to_string(recordings_.size());
    RecordingFolder folder(path);
    NumberSample numbers(Layout{{4}});
    numbers.take({{}, {4}}, std::vector(4, Expected{value, 0.1}), std::vector(4, value));
    Result result{.scene = "scene",
                  .interop = "share",
                  .params = {{"mesh", 8}, {"group", "4x4"}},
                  .automatic = {"group"},
                  .status = Status::kPass};
    result.stages = {{.stage = kKernelStage,
                      .verdict = {4, 4},
                      .digest = digest_of(numbers.bytes()),
                      .file = record_numbers(path, numbers.bytes())},
                     {.stage = kPixelStage,
                      .verdict = {4, 4},
                      .digest = digest_of(picture.as()),
                      .file = record_picture(path, picture)}};
    result.kernel_ms = summarise({1, 1.01, 1.02, 1.03, 1.04});
    Report report{.command = "validate", .system = {{"cl_device", "card"}}, .results = {result}};
    if (change) change(report);
    folder.commit(report);
    return recordings_.emplace_back(path);
  }

  static void expect(const Recording& before, const Recording& after, Outcome outcome, ExitStatus status) {
    const Comparison comparison = compare(before, after);
    EXPECT_EQ(name_of(comparison.cases.at(0).outcome), name_of(outcome));
    EXPECT_EQ(comparison.exit_status(), status) << comparison.summary();
  }

 private:
  TemporaryFolder folder_;
  std::list<Recording> recordings_;
};

/// Makes the one case into three, with these fingerprints.
std::function<void(Report&)> with_fingerprints(const std::array<Facts, 3>& fingerprints) {
  return [=](Report& report) {
    report.results.resize(fingerprints.size(), report.results[0]);
    for (std::size_t place = 0; place < fingerprints.size(); ++place) {
      report.results[place].variant = std::to_string(place);
      report.results[place].fingerprint = fingerprints.at(place);
    }
  };
}

TEST_F(ComparisonTest, ShowsAChangedFingerprintOnceInEveryFormat) {
  const Facts fused{{"mad", "fused"}, {"denormals", "kept"}};
  const Facts split{{"mad", "not fused"}, {"denormals", "kept"}};
  const Comparison comparison = compare(record(with_fingerprints({fused, fused, fused})),
                                        record(with_fingerprints({split, fused, split})));
  EXPECT_EQ(comparison.exit_status(), ExitStatus::kPass);
  EXPECT_THAT(comparison.summary(), testing::EndsWith("the fingerprint changed"));
  EXPECT_THAT(
      format_text(comparison),
      testing::HasSubstr("changed in scene 0 share, and 1 more case:\n  mad: fused -> not fused\n\n"));
  EXPECT_EQ(nlohmann::json::parse(format_json(comparison))["fingerprints"], nlohmann::json::parse(R"([{
    "changes": [{"kind": "fingerprint", "name": "mad", "before": "fused", "after": "not fused"}],
    "cases": ["scene 0 share", "scene 2 share"]}])"));
  EXPECT_THAT(format_junit(comparison),
              testing::ContainsRegex("fingerprint of scene 0 share: mad.*not fused"));
  EXPECT_THAT(format_html(comparison), testing::HasSubstr("not fused"));
}

TEST_F(ComparisonTest, PicturesOfAViewThatHasChangedAreNotComparedButItsNumbersAre) {
  const auto with_new_view = [](Report& report) {
    report.results[0].stages[1].subject = "inputs=shown";
    report.results[0].params["inputs"] = "shown";
  };
  expect(record(), record(with_new_view, 1, disc_picture(40)), Outcome::kNotCompared,
         ExitStatus::kNothingRan);
  expect(record(), record(with_new_view, 2, disc_picture(40)), Outcome::kDifferent, ExitStatus::kWrong);
}

TEST_F(ComparisonTest, AFingerprintThatIsTheSameOrWasNotTakenIsNoChange) {
  const Facts fused{{"mad", "fused"}};
  const Comparison comparison =
      compare(record(with_fingerprints({fused, fused, {}})), record(with_fingerprints({fused, {}, fused})));
  EXPECT_THAT(format_text(comparison), testing::Not(testing::HasSubstr("fingerprint")));
}

TEST_F(ComparisonTest, OnlyArraysInAsManyPartsAreCompared) {
  const auto in_parts = [](int count) {
    return [=](Report& report) {
      report.results[0].params["parts"] = count;
      report.results[0].automatic.emplace_back("parts");
    };
  };
  expect(record(), record(in_parts(1)), Outcome::kIdentical, ExitStatus::kPass);
  expect(record(in_parts(2)), record(in_parts(2), 5), Outcome::kDifferent, ExitStatus::kWrong);
  const Comparison comparison = compare(record(in_parts(1)), record(in_parts(2), 5));
  EXPECT_EQ(comparison.cases.at(0).detail, "the settings differ: parts was 1 and is 2");
}

TEST_F(ComparisonTest, SortsCasesByTheirOutputs) {
  const auto fail = [](Report& report) { report.results[0].status = Status::kFail; };
  expect(record(), record(), Outcome::kIdentical, ExitStatus::kPass);
  expect(record(), record({}, 1.19), Outcome::kWithinTolerance, ExitStatus::kPass);
  expect(record(), record({}, 1.21), Outcome::kDifferent, ExitStatus::kWrong);
  expect(record(), record({}, 1, disc_picture(31)), Outcome::kWithinTolerance, ExitStatus::kPass);
  expect(record(), record({}, 1, disc_picture(33)), Outcome::kDifferent, ExitStatus::kWrong);
  expect(record(), record(fail), Outcome::kNewlyFailing, ExitStatus::kWrong);
  expect(record(fail), record(fail), Outcome::kStillFailing, ExitStatus::kWrong);
  expect(record(fail), record(), Outcome::kFixed, ExitStatus::kPass);
}

TEST_F(ComparisonTest, OnlyLikeSettingsAreCompared) {
  const Recording& larger = record([](Report& report) { report.results[0].params["mesh"] = 9; });
  expect(record(), larger, Outcome::kNotCompared, ExitStatus::kNothingRan);
  EXPECT_THAT(compare(record(), larger).cases[0].detail, testing::HasSubstr("mesh was 8 and is 9"));
  expect(record(), record([](Report& report) { report.results[0].seed = 2; }), Outcome::kNotCompared,
         ExitStatus::kNothingRan);
  expect(record(), record([](Report& report) { report.results[0].params["group"] = "2x2"; }),
         Outcome::kIdentical, ExitStatus::kPass);
  EXPECT_THROW(compare(record(), record([](Report& report) { report.command = "bench"; })), UsageError);
}

TEST_F(ComparisonTest, ALostRouteIsARegressionOnTheSameDeviceOnly) {
  const auto copying_on = [](const char* device) {
    return [device](Report& report) {
      report.results[0].interop = "copy";
      report.system = {{"cl_device", device}, {"why_not_share", "refused"}};
    };
  };
  expect(record(), record(copying_on("card")), Outcome::kMissing, ExitStatus::kWrong);
  expect(record(), record(copying_on("another")), Outcome::kMissing, ExitStatus::kNothingRan);
}

TEST_F(ComparisonTest, TheOtherZeroCopyRouteIsNotComparedUnlessTheFirstIsLost) {
  const Recording& moved = record([](Report& report) { report.results[0].interop = "external"; });
  expect(record(), moved, Outcome::kNotCompared, ExitStatus::kNothingRan);
  EXPECT_THAT(compare(record(), moved).cases[0].detail,
              testing::HasSubstr("--interop was share and is external"));
  const Recording& lost = record([](Report& report) {
    report.results[0].interop = "external";
    report.system["why_not_share"] = "refused";
  });
  expect(record(), lost, Outcome::kMissing, ExitStatus::kWrong);
}

TEST_F(ComparisonTest, ACaseThatCanNoLongerBeDrawnIsARegression) {
  const Recording& undrawn = record([](Report& report) {
    report.results[0].interop = kNoRoute;
    report.results[0].warning = "out of memory";
  });
  expect(record(), undrawn, Outcome::kMissing, ExitStatus::kWrong);
  EXPECT_THAT(compare(record(), undrawn).cases[0].detail, testing::HasSubstr("out of memory"));
  expect(undrawn, undrawn, Outcome::kIdentical, ExitStatus::kPass);
}

TEST_F(ComparisonTest, OnlyBenchReportsFromOneDeviceRegressInTime) {
  const auto timed = [&](const char* command, const char* device, double ms) -> const Recording& {
    return record([=](Report& report) {
      report.command = command;
      report.system["cl_device"] = device;
      report.results[0].kernel_ms = summarise({ms, ms, ms, ms, ms});
    });
  };
  expect(timed("bench", "a", 1), timed("bench", "a", 1.2), Outcome::kIdentical, ExitStatus::kWrong);
  expect(timed("bench", "a", 1), timed("bench", "b", 1.2), Outcome::kIdentical, ExitStatus::kPass);
  expect(timed("validate", "a", 1), timed("validate", "a", 1.2), Outcome::kIdentical, ExitStatus::kPass);
}

TEST(TimingVerdict, NoiseNeverRegressesAndAFifthMoreAlwaysDoes) {
  std::mt19937 random(1);
  const auto run = [&](double ms) {
    const double drift = std::uniform_real_distribution(0.98, 1.02)(random);
    std::vector<double> samples(60);
    for (double& sample : samples) {
      const double interruption = random() % 10 == 0 ? 1 : 0;
      sample = ms * drift * (1 + std::exponential_distribution(25.0)(random) + interruption);
    }
    return summarise(samples);
  };
  for (int trial = 0; trial < 500; ++trial) {
    ASSERT_EQ(judge_timing(run(5), run(5), {}), Pace::kSame);
    ASSERT_EQ(judge_timing(run(5), run(6), {}), Pace::kSlower);
    ASSERT_EQ(judge_timing(run(6), run(5), {}), Pace::kFaster);
    ASSERT_EQ(judge_timing(run(5), run(10), {2, 2}), Pace::kNotJudged);
  }
  EXPECT_EQ(judge_timing(summarise({1}), summarise({9}), {}), Pace::kNotJudged);
}

TEST(PictureDifference, ALonePixelIsLegalAndATinyTriangleIsNot) {
  Array changed = disc_picture();
  changed.write({5, 7}, std::array{255.0F});
  EXPECT_EQ(compare_pictures(disc_picture(), changed).wrong, 0);
  changed.write({6, 7}, std::array{40.0F});
  changed.write({5, 8}, std::array{40.0F});
  const PictureDifference difference = compare_pictures(disc_picture(), changed);
  EXPECT_EQ(difference.wrong, 3);
  EXPECT_THAT(difference.spots, testing::ElementsAre(Index{5, 7}));
}

TEST(NumberSample, IsTheSameHoweverTheOutputIsTiled) {
  Array array(Layout{{97, 60, 11}, 3});
  std::iota(array.as<float>().begin(), array.as<float>().end(), 0.0F);
  const auto sample = [&](Extent tile) {
    NumberSample numbers(array.layout());
    const Reference zeros{.tile = tile, .fill = [](const Box&, std::span<Expected> all) {
                            std::ranges::fill(all, Expected());
                          }};
    check(array, zeros, {},
          [&](const Box& box, auto expected, auto actual) { numbers.take(box, expected, actual); });
    return numbers.bytes();
  };
  const NumberDifference from_zeros =
      compare_numbers(sample({7, 5, 3}), NumberSample(array.layout()).bytes());
  EXPECT_EQ(from_zeros.changed, from_zeros.count - 1);
  EXPECT_EQ(sample({7, 5, 3}), sample({97, 60, 11}));
}

}  // namespace
}  // namespace clscope
