#include <gmock/gmock.h>

#include <algorithm>
#include <random>
#include <vector>

#include "filters/nlm/filter.hpp"
#include "filters/nlm/video_fields.hpp"

namespace clscope::nlm {
namespace {

using Colours = PlanarFormat::Colours;
using testing::ElementsAre;

template <class Level>
Array rgba_of(const PlanarFormat& format, const std::vector<Level>& planes, FrameRows rows = {},
              LumaShares shares = {}) {
  Array picture(rows.layout(format));
  planes_to_rgba(format, shares, std::as_bytes(std::span(planes)), rows, picture);
  return picture;
}

template <class Level>
void change_to(const PlanarFormat& format, const Array& filtered, FrameRows rows,
               std::vector<Level>& planes) {
  const std::vector<Level> original = planes;
  add_rgba_change(format, {}, std::as_bytes(std::span(original)), filtered, rows,
                  std::as_writable_bytes(std::span(planes)));
}

TEST(VideoFields, ColourBarsHaveTheirColours) {
  // White, and red and blue at 75%, from BT.709 and BT.601.
  const Array high =
      rgba_of<std::uint8_t>({{3, 1}, Colours::kYuv, {1, 1}}, {235, 51, 28, 128, 109, 212, 128, 212, 120});
  EXPECT_THAT(pixel_at(high, 0, 0), ElementsAre(255, 255, 255, 255));
  EXPECT_THAT(pixel_at(high, 1, 0), ElementsAre(191, 0, 1, 255));
  EXPECT_THAT(pixel_at(high, 2, 0), ElementsAre(0, 0, 191, 255));
  EXPECT_THAT(pixel_at(rgba_of<std::uint8_t>({{1, 1}}, {65, 100, 212}, {}, {0.299, 0.114}), 0, 0),
              ElementsAre(191, 0, 1, 255));
  EXPECT_THAT(pixel_at(rgba_of<std::uint16_t>({{1, 1}, Colours::kYuv, {2, 2}, 10}, {940, 512, 512}), 0, 0),
              testing::Each(65535));
  EXPECT_THAT(
      pixel_at(rgba_of<std::uint16_t>({{1, 1}, Colours::kRgb, {1, 1}, 10, true}, {1023, 0, 341}), 0, 0),
      ElementsAre(65535, 0, 21845, 65535));
}

TEST(VideoFields, AFieldHasItsOwnRowsOfLumaAndChroma) {
  const PlanarFormat format{{1, 5}, Colours::kYuv, {2, 2}, 8, true};
  std::vector<std::uint8_t> planes{10, 20, 30, 40, 50, 128, 228, 128, 128, 128, 128};
  const Array top = rgba_of(format, planes, {0, 2});
  const Array bottom = rgba_of(format, planes, {1, 2});
  for (int y = 0; y < 3; ++y) {
    EXPECT_EQ(pixel_at(top, 0, y)[2], 10 + 20 * y);
    EXPECT_EQ(pixel_at(bottom, 0, y)[2], (y == 0 ? 20 : 40) + 186);
  }
  // Red gains 20, so Y gains 4.25, U loses 2.29 and V gains 10.
  Array redder = bottom.copy();
  for (std::size_t y = 0; y < 3; ++y) redder.as<std::uint8_t>()[4 * y] += 20;
  change_to(format, redder, {1, 2}, planes);
  EXPECT_THAT(planes, ElementsAre(10, 24, 30, 44, 50, 128, 226, 128, 128, 138, 128));
}

TEST(VideoFields, NoiseBeyondWhiteGoesOnlyAsFarAsTheFilterMovedIt) {
  const PlanarFormat format{{3, 1}, Colours::kGrey, {1, 1}};
  std::vector<std::uint8_t> planes{250, 250, 240};
  change_to(format, rgba_of<std::uint8_t>(format, {235, 234, 228}), {}, planes);
  EXPECT_THAT(planes, ElementsAre(250, 247, 228));
}

template <class Level>
void expect_changes_to_carry_over(const PlanarFormat& format, int fields, std::mt19937& random) {
  const auto samples = [&](int least, int count) {
    std::vector<Level> planes(format.bytes() / sizeof(Level));
    for (Level& sample : planes) sample = static_cast<Level>((least + random() % count) << (format.bits - 8));
    return planes;
  };
  const std::vector<Level> wild = samples(0, 256);
  const std::vector<Level> wanted = samples(108, 40);
  std::vector<Level> unchanged = wild;
  std::vector<Level> changed = samples(108, 40);
  for (int field = 0; field < fields; ++field) {
    const FrameRows rows{field, fields};
    change_to(format, rgba_of(format, wild, rows), rows, unchanged);
    change_to(format, rgba_of(format, wanted, rows), rows, changed);
  }
  EXPECT_EQ(unchanged, wild);
  // Both pictures were rounded to whole levels.
  for (std::size_t at = 0; at < wanted.size(); ++at) ASSERT_NEAR(changed[at], wanted[at], 1) << at;
}

TEST(VideoFields, OnlyTheFiltersChangeReachesThePlanes) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const auto pick = [&](int count) { return static_cast<int>(random() % count); };
    PlanarFormat format{
        {1 + pick(12), 4 + pick(300)}, static_cast<Colours>(pick(3)), {1, 1}, 8 + 2 * pick(4), true};
    if (format.colours == Colours::kYuv) format.subsampling = {1 << pick(3), 1 << pick(2)};
    if (format.colours != Colours::kRgb) format.full_range = pick(2) == 0;
    SCOPED_TRACE(trial);
    (format.bits == 8 ? expect_changes_to_carry_over<std::uint8_t>
                      : expect_changes_to_carry_over<std::uint16_t>)(format, 1 + pick(2), random);
  }
}

}  // namespace
}  // namespace clscope::nlm
