#include "graphics/volume/volume_view.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "assets/volume.hpp"
#include "graphics/framebuffer.hpp"
#include "graphics/orbit.hpp"
#include "graphics/volume/volume_look.hpp"
#include "platform/files.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/view_run.hpp"

namespace clscope::volume_view {
namespace {

using test::ViewRun;

Array constant_volume(Extent size, float value) {
  Array volume(Layout{.size = size});
  std::ranges::fill(volume.as<float>(), value);
  return volume;
}

ViewRun draw(const Array& before, const Array& after, std::string_view look, const Sources& sources = {}) {
  return {ViewKind::kVolume, Use::kTexture3d, {&before, &after}, look, {240, 135}, sources};
}

int red_at(const Array& picture, int x, int y) {
  return picture.as<std::uint8_t>()[picture.layout().offset({x, y})];
}

TEST(VolumeView, MatchesItsPainter) {
  for (const Extent size : {Extent{1, 1, 1}, Extent{37, 45, 21}, Extent{96, 96, 96}}) {
    const Array before = built_in_volume(size, Scalar::kF16);
    const Array after = built_in_volume(size, Scalar::kF32);
    for (const char* look : {"", "yaw=-120 pitch=-20 zoom=3 surface=0.5", "yaw=0 pitch=0 clip=0.45 wipe=0",
                             "clip=1 axis=y", "view=slice", "view=slice axis=x slice_x=1 zoom=9 wipe=1"}) {
      const Verdict verdict = draw(before, after, look).verdict;
      EXPECT_TRUE(verdict.passed()) << to_string(size, 3) << ' ' << look << ": " << verdict.describe();
    }
  }
}

TEST(VolumeView, ShowsBeforeLeftOfTheWipeAndAfterRightOfIt) {
  for (const char* look : {"", "view=slice"}) {
    const Array picture = draw(constant_volume({8, 8, 8}, 0.9F), constant_volume({8, 8, 8}, 0), look).picture;
    EXPECT_GT(red_at(picture, 110, 67), 120) << look;
    EXPECT_LT(red_at(picture, 130, 67), 40) << look;
  }
}

TEST(VolumeView, ASliceShowsOnePlaneWithYUp) {
  Array volume = constant_volume({2, 2, 4}, 0);
  volume.write({1, 1, 2}, std::array{1.0F});
  const Array picture = draw(volume, volume, "view=slice slice_z=0.6").picture;
  EXPECT_EQ(red_at(picture, 150, 35), 255);
  EXPECT_LT(red_at(picture, 150, 100), 10);
  EXPECT_LT(red_at(picture, 90, 35), 10);
  EXPECT_LT(red_at(draw(volume, volume, "view=slice slice_z=0.4").picture, 150, 35), 10);
}

/// Like a CT scan: thick slices, turned and mirrored, with values from -1000 to 3000 and a hole of NaN.
Array scan() {
  Array volume = built_in_volume({40, 30, 12}, Scalar::kF32);
  for (float& voxel : volume.as<float>()) voxel = 4000 * voxel - 1000;
  for (int y = 10; y < 20; ++y) volume.write({17, y, 6}, std::array{NAN, NAN, INFINITY, -INFINITY, NAN});
  volume.hints = {{0, 2, 1}, {true, false, true}, {1, 1.3, 3}, -1000, 3000, 300, true, true};
  return volume;
}

TEST(VolumeView, AScanMatchesItsPainter) {
  const Array volume = scan();
  for (const char* look :
       {"", "clip=0.5 colours=bone", "clip=0.45 axis=y surface=900 level=1000 window=800",
        "view=three colours=grey", "view=maximum", "view=maximum yaw=50 pitch=20 clip=0.3 colours=fire",
        "view=three axis=y zoom=3 slice_x=0.4 window=400 level=40"}) {
    const Verdict verdict = draw(volume, volume, look).verdict;
    EXPECT_TRUE(verdict.passed()) << look << ": " << verdict.describe();
  }
}

TEST(VolumeView, HonoursSpacingOrientationAndWindow) {
  Array volume = constant_volume({2, 1, 2}, 1000);
  volume.write({0, 0, 1}, std::array{1100.0F});
  volume.hints = {{0, 2, 1}, {true, false, false}, {1, 1, 4}, 0, 2000, 500};
  const Array picture = draw(volume, volume, "view=slice wipe=0 colours=grey level=1100 window=100").picture;
  // The slice is 127 pixels high, and so 32 wide, with the first column on the right and the last plane on
  // top.
  EXPECT_NEAR(red_at(picture, 128, 35), 128, 2);
  EXPECT_EQ(red_at(picture, 112, 35), 0);
  EXPECT_EQ(red_at(picture, 128, 100), 0);
  EXPECT_LT(red_at(picture, 140, 35), 40);
}

TEST(VolumeView, ErrorsLieWhereTheirVoxelsAreDrawn) {
  test::require_gl();
  Array volume = constant_volume({4, 4, 4}, 0);
  volume.write({0, 2, 3}, std::array{1.0F});
  volume.hints = {{0, 2, 1}, {true, false, false}, {1, 1, 2}};
  Array errors(picture_layout({4, 4, 4}));
  errors.write({0, 2, 3}, std::array{255.0F, 0.0F, 0.0F, 255.0F});
  const Storage voxels(volume, Use::kTexture3d);
  const std::array data{&voxels, &voxels};
  const auto view = type().create({});
  const Framebuffer framebuffer({240, 135});
  for (const char* changes : {"wipe=0 surface=0.7", "wipe=0 view=slice"}) {
    Settings look(type().parameters);
    look.apply(changes);
    framebuffer.bind();
    view->draw(data, look, {framebuffer.size()});
    const Array picture = framebuffer.read();
    framebuffer.bind();
    view->draw_errors(data, Storage(errors, Use::kTexture3d), look, {framebuffer.size()});
    const Array overlay = framebuffer.read();
    int bright = 0;
    for (std::size_t red = 0; red < picture.layout().numbers(); red += 4) {
      if (picture.number(red) < 100) continue;
      ++bright;
      ASSERT_GT(overlay.number(red), 50) << changes;
    }
    EXPECT_GT(bright, 20) << changes;
  }
}

TEST(VolumeView, ADragPutsTheThreeSlicesUnderTheMouse) {
  test::require_gl();
  const Storage volume(scan(), Use::kTexture3d);
  Settings look(type().parameters);
  look.apply("view=three zoom=2");
  const auto view = type().create({});
  for (std::size_t pane = 0;
       const glm::dvec2 mouse : {glm::dvec2(200, 250), glm::dvec2(720, 500), glm::dvec2(800, 100)}) {
    view->react({{900, 600}, mouse, {1, 0}}, std::array{&volume, &volume}, look);
    const Pane moved = ResolvedLook(std::array{&volume}, look, {900, 600}).panes.at(pane++);
    // To within half a voxel, unzoomed.
    EXPECT_NEAR(moved.pixel.x, mouse.x,
                moved.pixels_per_voxel[volume.hints().axes.at(moved.across)] / 4 + 1e-6);
    EXPECT_NEAR(moved.pixel.y, mouse.y,
                moved.pixels_per_voxel[volume.hints().axes.at(moved.upward)] / 4 + 1e-6);
  }
}

TEST(VolumeView, AHurriedPictureOfStillDataBecomesTheFullOne) {
  test::require_gl();
  const Storage volume(built_in_volume({24, 24, 24}, Scalar::kF16), Use::kTexture3d);
  const auto view = type().create({});
  const Framebuffer framebuffer({500, 300});
  const auto drawn = [&](Detail detail, std::uint64_t data_version) {
    framebuffer.bind();
    view->draw(std::array{&volume, &volume}, Settings(type().parameters),
               {framebuffer.size(), detail, data_version});
    return framebuffer.read();
  };
  const Array full = drawn(Detail::kFull, 0);
  EXPECT_FALSE(check_identical(drawn(Detail::kHurried, 1), full).passed());
  while (view->is_refining()) drawn(Detail::kHurried, 1);
  EXPECT_TRUE(check_identical(drawn(Detail::kHurried, 1), full).passed());
  EXPECT_FALSE(check_identical(drawn(Detail::kHurried, 2), full).passed());
}

TEST(VolumeView, PlantedFaultsAreCaught) {
  struct Fault {
    std::string_view file;
    std::string_view right;
    std::string_view wrong;
    std::string_view look;
  };
  const Array volume = built_in_volume({64, 64, 64}, Scalar::kF16);
  for (const Fault& fault :
       {Fault{"glsl/volume/solid.glsl", "0.3 * key * gloss", "0.2 * key * gloss", ""},
        Fault{"glsl/volume/maximum.glsl", "max(highest, value_at", "min(highest, value_at", "view=maximum"},
        Fault{"glsl/volume/find_stretches.comp", "length(max(abs(centre) - reach, 0.0))",
              "length(abs(centre) + reach)", ""},
        Fault{"glsl/volume/colour_bar.frag", "7.0 * share.y", "6.8 * share.y", "view=slice colour_bar=on"},
        Fault{"glsl/volume/slice.frag", "sharp / voxels", "(sharp + 0.1) / voxels", "view=slice"}}) {
    const TemporaryFolder folder;
    test::plant_fault(folder.path(), fault.file, fault.right, fault.wrong);
    EXPECT_FALSE(draw(volume, volume, fault.look, Sources(folder.path())).verdict.passed()) << fault.wrong;
  }
}

TEST(VolumeView, NansSpoilOnlyWhatIsNearThem) {
  const Array clean = built_in_volume({40, 40, 40}, Scalar::kF32);
  Array spoilt = built_in_volume({40, 40, 40}, Scalar::kF32);
  spoilt.write({16, 22, 24}, std::array{NAN, INFINITY, -INFINITY, NAN});
  const ViewRun run = draw(spoilt, clean, "");
  const Verdict against_clean = check_pixels(
      run.picture, paint(std::array{&clean, &clean}, Settings(type().parameters), run.picture.size()));
  EXPECT_LT(against_clean.wrong, against_clean.total / 50);
}

TEST(VolumeView, AHurriedFrameIsACoarserCopyAndLeavesTheFramebufferBound) {
  test::require_gl();
  const Storage volume(built_in_volume({48, 48, 48}, Scalar::kF16), Use::kTexture3d);
  const std::array data{&volume, &volume};
  const auto view = type().create({});
  const Framebuffer framebuffer({800, 450});
  const auto mean_brightness = [&](Detail detail) {
    framebuffer.bind();
    const int bound = gl_limit(GL_DRAW_FRAMEBUFFER_BINDING);
    glClear(GL_COLOR_BUFFER_BIT);
    view->draw(data, Settings(type().parameters), {framebuffer.size(), detail});
    EXPECT_EQ(gl_limit(GL_DRAW_FRAMEBUFFER_BINDING), bound);
    const Array picture = framebuffer.read();
    double sum = 0;
    for (int y = 0; y < 450; ++y) {
      for (int x = 0; x < 800; ++x) sum += red_at(picture, x, y);
    }
    return sum / (800 * 450);
  };
  EXPECT_NEAR(mean_brightness(Detail::kHurried) / mean_brightness(Detail::kExact), 1, 0.1);
  EXPECT_NEAR(mean_brightness(Detail::kFull) / mean_brightness(Detail::kExact), 1, 0.005);
}

TEST(VolumeView, ADragOrbitsTheSolidAndMovesTheSlice) {
  const Gesture drag{.canvas = {400, 200}, .drag = {30, 50}};
  Settings look(type().parameters);
  test::require_gl();
  const auto view = type().create({});
  const Storage volume(constant_volume({2, 2, 2}, 0), Use::kTexture3d);
  view->react(drag, std::array{&volume, &volume}, look);
  const double yaw = look[kYaw];
  EXPECT_LT(yaw, kYaw.initial);
  EXPECT_EQ(look[kSlices[2]], 0.5);

  look.apply("view=slice");
  view->react(drag, std::array{&volume, &volume}, look);
  EXPECT_EQ(look[kYaw], yaw);
  EXPECT_EQ(look[kSlices[2]], 0.75);
}

}  // namespace
}  // namespace clscope::volume_view
