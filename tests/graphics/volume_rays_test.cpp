// The techniques that make the ray-marched views fast must not change their pictures.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "assets/volume.hpp"
#include "graphics/framebuffer.hpp"
#include "graphics/volume/brick_maxima.hpp"
#include "graphics/volume/volume_view.hpp"
#include "tests/support/view_run.hpp"

namespace clscope::volume_view {
namespace {

constexpr Extent kRayCanvas{131, 77};

Array picture_by(View& view, const Storage& volume, const Settings& look, Detail detail) {
  const Framebuffer framebuffer(kRayCanvas);
  framebuffer.bind();
  view.draw(std::array{&volume, &volume}, look, {kRayCanvas, detail});
  return framebuffer.read();
}

Settings look_with(const std::string& assignments) {
  Settings look(type().parameters);
  look.apply(assignments);
  return look;
}

/// Bright voxels, each alone in the dark, which a careless search for empty space would lose.
Array specks(Extent size, Scalar scalar, std::mt19937& random) {
  Array volume(Layout{size, 1, scalar});
  for (int speck = 0; speck < 24; ++speck)
    volume.write(index_at(random() % size.count(), size), std::array{speck < 3 ? NAN : 20.0F});
  return volume;
}

TEST(BrickMaxima, AreTheHighestVoxelOfEachBrick) {
  std::mt19937 random(1);
  for (int round = 0; round < 40; ++round) {
    const auto side = [&] { return 1 + static_cast<int>(random() % 27); };
    Array volume(Layout{{side(), side(), side()}, 1, round % 2 == 0 ? Scalar::kF16 : Scalar::kF32});
    // In some rounds every voxel is negative.
    std::normal_distribution<float> value(round % 4 < 2 ? 0 : -100, 10);
    const Extent bricks = divide_up(volume.size(), {kBrickSide, kBrickSide, kBrickSide});
    std::vector<float> expected(bricks.count(), -INFINITY);
    for (std::size_t position = 0; position < volume.size().count(); ++position) {
      const Index voxel = index_at(position, volume.size());
      volume.write(voxel, std::array{value(random)});
      float& highest =
          expected[Layout{bricks}.offset({voxel.x / kBrickSide, voxel.y / kBrickSide, voxel.z / kBrickSide})];
      highest = std::max(highest, static_cast<float>(volume.number(position)));
    }
    const Array maxima = find_brick_maxima(volume.layout(), volume.as().data());
    EXPECT_TRUE(std::ranges::equal(maxima.as<float>(), expected)) << to_string(volume.size(), 3);
  }
}

TEST(VolumeRays, EveryTechniqueMatchesThePainter) {
  test::require_gl();
  Array volume = built_in_volume({45, 37, 21}, Scalar::kF16);
  volume.hints.spacing = {1, 1.2, 2};
  const Storage storage(volume, Use::kTexture3d);
  // The first is all that OpenGL 3.3 can do.
  for (const bool is_modern : {false, true}) {
    const test::PreferComputeShaders preference(is_modern);
    const auto view = create({}, is_modern ? Skipping::kAlways : Skipping::kNever);
    for (const char* changes :
         {"wipe=0.37", "clip=0.4 yaw=-30 zoom=2", "view=maximum", "view=three colour_bar=on"}) {
      const Settings look = look_with(changes);
      const Verdict verdict =
          check_pixels(picture_by(*view, storage, look, Detail::kExact),
                       paint(std::array<const Array*, 2>{&volume, &volume}, look, kRayCanvas));
      EXPECT_TRUE(verdict.passed()) << changes << ": " << verdict.describe();
    }
  }
}

TEST(VolumeRays, SkippingEmptySpaceLosesNoSpeck) {
  test::require_gl();
  const auto plain = create({}, Skipping::kNever);
  const auto skipping = create({}, Skipping::kAlways);
  std::mt19937 random(2);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  for (int round = 0; round < 30; ++round) {
    const auto side = [&] { return 1 + static_cast<int>(random() % 70); };
    Array volume = specks({side(), side(), side()}, round % 2 == 0 ? Scalar::kF16 : Scalar::kF32, random);
    volume.hints = {{1, 2, 0}, {round % 3 == 0, false, true}, {1, between(1, 2), between(1, 4)}};
    const std::string changes =
        fmt::format("yaw={} pitch={} zoom={} clip={} wipe={}", between(-180, 180), between(-89, 89),
                    between(0.4, 3), std::max(between(-1, 0.6), 0.0), between(0, 1));
    const Settings look = look_with(changes);
    Storage storage(volume, Use::kTexture3d);
    const Array expected = picture_by(*plain, storage, look, Detail::kFull);
    const auto differences = [&] {
      const Array actual = picture_by(*skipping, storage, look, Detail::kFull);
      int count = 0;
      for (std::size_t position = 0; position < actual.layout().numbers(); ++position)
        count += std::abs(actual.number(position) - expected.number(position)) > 2 ? 1 : 0;
      return count;
    };
    EXPECT_EQ(differences(), 0) << round << ", by the brick maxima: " << changes;
    storage.upload(volume);
    ASSERT_EQ(storage.brick_maxima(), nullptr);
    EXPECT_EQ(differences(), 0) << round << ", by the voxels: " << changes;
  }
}

TEST(VolumeRays, SpaceThatWasEmptyShowsWhatComesIntoIt) {
  test::require_gl();
  Array volume(Layout{{40, 40, 40}});
  Storage storage(volume, Use::kTexture3d);
  const auto view = create({}, Skipping::kAlways);
  const Settings look = look_with("wipe=0");
  for (const bool mirrors : {true, false}) {
    const Array before = picture_by(*view, storage, look, Detail::kExact);
    volume.write({20, mirrors ? 10 : 30, 20}, std::array{9.0F, 9.0F, 9.0F});
    mirrors ? storage.mirror(volume.as().data()) : storage.upload(volume);
    const Painter painter = paint(std::array<const Array*, 2>{&volume, &volume}, look, kRayCanvas);
    EXPECT_FALSE(check_pixels(before, painter).passed());
    EXPECT_TRUE(check_pixels(picture_by(*view, storage, look, Detail::kExact), painter).passed());
  }
}

}  // namespace
}  // namespace clscope::volume_view
