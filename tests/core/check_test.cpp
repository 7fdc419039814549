#include "core/check.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "core/error_map.hpp"
#include "core/statistics.hpp"

namespace clscope {
namespace {

Array ones(const Layout& layout) {
  Array array(layout);
  array.write({}, std::vector(layout.numbers(), 1.0F));
  return array;
}

const Reference kOnes{
    .tile = {8, 8, 8}, .nanoseconds_per_element = 1e6, .fill = [](const Box&, std::span<Expected> numbers) {
      std::ranges::fill(numbers, Expected{1, 0.125});
    }};

TEST(Check, FindsAnyOneWrongNumber) {
  std::mt19937 random(1);
  const auto up_to = [&](int most) { return static_cast<int>(1 + random() % most); };
  for (int trial = 0; trial < 60; ++trial) {
    const Layout layout{
        {up_to(20), up_to(20), up_to(20)}, up_to(4), trial % 2 == 0 ? Scalar::kF32 : Scalar::kF16};
    Array array = ones(layout);
    ASSERT_TRUE(check(array, kOnes).passed());
    const Index place = index_at(random() % layout.size.count(), layout.size);
    array.write(place, std::array{std::array{1.25F, NAN, -INFINITY}.at(trial % 3)});
    const Verdict verdict = check(array, kOnes);
    ASSERT_EQ(verdict.wrong, 1);
    EXPECT_EQ(verdict.first->index, place);
    EXPECT_EQ(check_identical(array, ones(layout)).first->index, place);
  }
}

TEST(Check, SaysWhereAndHowFar) {
  Array array = ones({{4, 3}, 2});
  array.write({2, 1}, std::array{1.0F, 1.5F, 3.0F});
  EXPECT_EQ(check(array, kOnes).describe(),
            "2 of 24 numbers are wrong; the first, at (2, 1, 0) channel 1, is 1.5 but should be 1 ± 0.12 "
            "(4.19e+06 ULP off)");
  array.write({}, std::array{INFINITY});
  const auto against = [&](Expected all) {
    return check(array, {.fill = [=](const Box&, auto numbers) { std::ranges::fill(numbers, all); }})
        .describe();
  };
  EXPECT_THAT(against(kAnyFinite), testing::EndsWith("is inf but should be finite"));
  EXPECT_THAT(against({NAN, NAN}), testing::EndsWith("and the reference has no number for it"));
}

TEST(Check, AReferenceThatFillsNothingPassesNothing) {
  EXPECT_FALSE(check(Array(Layout{{4, 4}}), {.fill = [](const Box&, std::span<Expected>) {}}).passed());
  EXPECT_FALSE(Verdict().passed());
}

TEST(Check, ASampleHasTheEdgesAndTheMiddleAndSeesEveryNan) {
  const auto catches = [](Index place, float value) {
    Array array = ones({{80, 80}});
    array.write(place, std::array{value});
    const Verdict verdict = check(array, kOnes, {.seconds = 2.4});
    EXPECT_LT(verdict.checked, verdict.total / 2);
    return !verdict.passed();
  };
  for (int along = 0; along < 80; along += 7) {
    EXPECT_TRUE(catches({along, 0}, 2) && catches({79, along}, 2) && catches({along, 21}, NAN)) << along;
  }
  EXPECT_TRUE(catches({40, 40}, 2));
}

TEST(Check, AGapIsRightOnlyWhereTheReferenceExpectsOne) {
  const Reference holed{.tile = {1, 1},
                        .nanoseconds_per_element = 1e9,
                        .fill =
                            [](const Box& box, std::span<Expected> numbers) {
                              numbers[0] = box.origin.x == 2 ? kNotFinite : Expected{1, 0};
                            },
                        .allows_gaps = true};
  Array array = ones({{9, 1}});
  EXPECT_FALSE(check(array, holed).passed());
  array.write({2}, std::array{NAN});
  EXPECT_TRUE(check(array, holed, {.seconds = 0}).passed());
  array.write({6}, std::array{NAN});
  EXPECT_FALSE(check(array, holed, {.seconds = 0}).passed());
}

TEST(ErrorMap, IsRedAroundAWrongNumberAndClearWhereThereIsNoError) {
  Array array = ones({{1000, 500}});
  array.write({751, 102}, std::array{NAN});
  array.write({10, 400}, std::array{1.1F});
  ErrorMap map(array.size());
  check(array, kOnes, {1e9},
        [&](const Box& box, auto expected, auto actual) { map.mark(array.size(), box, expected, actual); });
  const Array colours = map.flat_colours();
  ASSERT_EQ(colours.size(), (Extent{250, 125}));
  const auto level = [&](Index cell, int channel) {
    return colours.number(colours.layout().offset(cell) + channel);
  };
  EXPECT_EQ(level({187, 25}, 0), 255);
  EXPECT_EQ(level({188, 26}, 3), 255);
  EXPECT_EQ(level({189, 25}, 3), 0);
  EXPECT_GT(level({2, 100}, 3), 0);
  EXPECT_LT(level({2, 100}, 0), 100);
}

TEST(Statistics, PercentilesAreByNearestRank) {
  const Statistics times = summarise({4, 1, 100, 3, 2});
  EXPECT_THAT((std::array{times.min, times.p25, times.median, times.p75, times.p99, times.mean}),
              testing::ElementsAre(1, 2, 3, 4, 100, 22));
}

}  // namespace
}  // namespace clscope
