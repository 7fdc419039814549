#include <algorithm>
#include <csignal>

#include "media/picture_file.hpp"
#include "tests/support/desktop.hpp"
#include "tests/support/fixtures.hpp"

namespace clscope::test {
namespace {

const std::string kSmall =
    "--interop copy --size 760x520 --set mesh=40 --set resolution=131x67 --set size=40 ";
constexpr Box kPanel{{0, 0}, {344, 520}};
/// The middle of the viewport, clear of its captions.
constexpr Box kViewport{{380, 180}, {340, 200}};

double share_lit(const Array& picture, const Box& box = kViewport) {
  return share_of_pixels(picture, box, [](int red, int green, int blue) { return red + green + blue > 200; });
}

double share_red(const Array& picture, const Box& box) {
  return share_of_pixels(picture, box,
                         [](int red, int green, int blue) { return red > 220 && green < 150 && blue < 150; });
}

TEST_F(WindowTest, KeysSwitchScenesPauseAndStep) {
  open(kSmall);
  ASSERT_TRUE(is_titled("deformer (cpu, copy)"));
  ASSERT_TRUE(eventually([&] { return share_lit(grab()) > 0.3; }));
  const Array moving = grab();
  EXPECT_TRUE(eventually([&] { return share_changed(moving, grab(), kViewport) > 0.2; }));

  xdotool("key space");
  ASSERT_TRUE(is_titled("paused"));
  Array last = grab_still();
  for (const char* key : {"n", "w", "2", "3"}) {
    xdotool(fmt::format("key {}", key));
    EXPECT_TRUE(eventually([&] { return share_changed(last, grab(), kViewport) > 0.2; })) << key;
    last = grab_still();
    EXPECT_GT(share_lit(last), 0.02) << key;
  }
  EXPECT_THAT(xdotool("getwindowname WINDOW"), testing::HasSubstr("volume"));
  xdotool("key Escape");
  EXPECT_THAT(program->wait(), Ends(0, "frames in"));
}

TEST_F(WindowTest, TheTableIsMeasuredAndAWrongVariantInItFailsTheRun) {
  plant_fault(path("k"), "glsl/blur/voxel.glsl", "27.0", "26.0");
  open("volume --interop copy --size 760x720 --set size=9 --kernel-dir k");
  ASSERT_TRUE(is_titled("copy)"));
  xdotool("key m");
  ASSERT_TRUE(is_titled("measuring"));
  EXPECT_TRUE(eventually([&] { return share_red(grab(), {{0, 0}, {344, 720}}) > 0; }));
  xdotool("key m");
  ASSERT_TRUE(is_titled("copy)"));
  xdotool("key Escape");
  EXPECT_THAT(program->wait(), Ends(1));
}

TEST_F(WindowTest, TheMouseOrbitsAndAScreenshotIsWhatTheWindowShows) {
  open(kSmall);
  xdotool("key space");
  ASSERT_TRUE(is_titled("paused"));
  const Array before = grab_still();
  xdotool(
      "mousemove --window WINDOW 500 300 sleep 0.5 mousedown 1 sleep 0.5 mousemove_relative 60 30 sleep 0.5 "
      "mouseup 1");
  const Array after = grab_still();
  EXPECT_GT(share_changed(before, after, kViewport), 0.5);

  xdotool("key s");
  ASSERT_TRUE(eventually([&] { return run("mv clscope-deformer-*.png shot.png").status == 0; }));
  EXPECT_EQ(share_changed(load_png(path("shot.png")), after, kViewport), 0);
}

TEST_F(WindowTest, AnErrorShowsInThePanelAndTheLastGoodSceneRunsOn) {
  plant_fault(path("k"), "cl/nlm/noise.cl", "kernel void", "kernel misspelt");
  open(kSmall + "--kernel-dir k");
  ASSERT_TRUE(is_titled("deformer (cpu, copy)"));
  xdotool("key 2");
  ASSERT_TRUE(eventually([&] { return share_red(grab(), kPanel) > 0; }));
  const Array failed = grab();
  EXPECT_TRUE(eventually([&] { return share_changed(failed, grab(), kViewport) > 0.2; }));
  EXPECT_TRUE(is_titled("deformer (cpu, copy)"));
}

TEST_F(WindowTest, EscClosesAnOpenListBeforeTheWindow) {
  open(kSmall);
  xdotool("key space");
  ASSERT_TRUE(is_titled("paused"));
  xdotool("mousemove --window WINDOW 200 233");
  const Array closed = grab_still();
  constexpr Box kBelowVariant{{117, 248}, {200, 60}};
  xdotool("mousedown 1 sleep 0.5 mouseup 1");
  EXPECT_GT(share_changed(closed, grab_still(), kBelowVariant), 0.1);
  xdotool("key Escape");
  EXPECT_EQ(share_changed(closed, grab_still(), kBelowVariant), 0);
  EXPECT_TRUE(is_titled("paused"));
}

TEST_F(WindowTest, SurvivesResizingAndMinimisingAndCloses) {
  start_window_manager();
  open(kSmall);
  ASSERT_TRUE(is_titled("deformer (cpu, copy)"));
  for (const char* action : {"windowsize WINDOW 1 1", "windowsize WINDOW 90 600", "windowminimize WINDOW",
                             "windowactivate WINDOW", "windowsize WINDOW 900 640"}) {
    xdotool(fmt::format("{} sleep 0.4", action));
  }
  ASSERT_TRUE(eventually([&] { return grab().size() == Extent{900, 640}; }));
  EXPECT_TRUE(eventually([&] { return share_lit(grab(), {{760, 280}, {60, 60}}) > 0.3; }));
  ask_to_close();
  EXPECT_THAT(program->wait(Seconds(15)), Ends(0));
}

TEST_F(WindowTest, AHungDeviceIsReportedAndEndsWithStatus3) {
  open(kSmall + "--inject hang --timeout 1s --duration 6s");
  EXPECT_THAT(program->wait(), Ends(3, "the device has hung"));
}

TEST_F(WindowTest, ThePanelLivesAndItStopsDuringAFrameOfHours) {
  const std::string endless = kSmall + "--set mesh=1024 --cl_kernel_workload_sin=1000000 ";
  open(endless);
  // The caption with the progress.
  ASSERT_TRUE(eventually([&] { return share_lit(grab()) > 0; }));
  const Array before = grab();
  xdotool("key v");
  EXPECT_TRUE(eventually([&] { return share_changed(before, grab(), kPanel) > 0; }));
  xdotool("key Escape");
  EXPECT_THAT(program->wait(), Ends(125, "before any frame was computed"));

  open(endless);
  program->signal(SIGINT);
  EXPECT_THAT(program->wait(), Ends(125));
  open(endless + "--duration 3s --verify");
  EXPECT_THAT(program->wait(), Ends(125));
}

TEST_F(WindowTest, TheFragmentShaderIsRightAndTheRemovedNoiseIsGrey) {
  open("nlm --interop copy --size 760x520 --set resolution=131x67 --variant fragment --verify --set wipe=0");
  ASSERT_TRUE(is_titled("nlm (fragment, copy), right"));
  xdotool("key c key w");
  const auto is_greyish = [](int red, int green, int blue) {
    return std::abs(red + green + blue - 3 * 128) < 200;
  };
  EXPECT_TRUE(eventually([&] { return share_of_pixels(grab(), kViewport, is_greyish) > 0.9; }));
}

#if CLSCOPE_MEDIA
TEST_F(WindowTest, AVideoPlaysAndAMissingCameraIsOnlyAMessage) {
  ASSERT_THAT(run("ffmpeg -v error -f lavfi -i 'color=red:64x64:d=1[a];color=blue:64x64:d=1[b];[a][b]concat' "
                  "clip.mp4"),
              Ends(0));
  open(kSmall + "--input clip.mp4 --verify");
  for (const bool red : {true, false, true}) {
    EXPECT_TRUE(eventually([&] { return (share_red(grab(), kViewport) > 0.9) == red; }));
  }
  EXPECT_TRUE(is_titled("right"));
  program.reset();

  open(kSmall + "--input camera:63");
  ASSERT_TRUE(eventually([&] { return share_red(grab(), kPanel) > 0 && share_lit(grab()) > 0.3; }));
  xdotool("key 1");
  EXPECT_TRUE(is_titled("deformer (cpu, copy)"));
}
#endif

TEST_F(WindowTest, VerifyPassesEveryScene) {
  open(kSmall + "--verify");
  for (const char* scene : {"deformer", "nlm", "volume"}) {
    ASSERT_TRUE(eventually([&] { return xdotool("getwindowname WINDOW").find(scene) != std::string::npos; }));
    ASSERT_TRUE(is_titled("right"));
    xdotool(scene[0] == 'd' ? "key 2" : "key 3");
  }
  xdotool("key Escape");
  EXPECT_THAT(program->wait(), Ends(0));
}

TEST_F(WindowTest, VerifyMarksAWrongVertex) {
  open(kSmall + "--inject nan");
  xdotool("key space");
  ASSERT_TRUE(is_titled("paused"));
  EXPECT_EQ(share_red(grab_still(), kViewport), 0);
  xdotool("key c");
  ASSERT_TRUE(is_titled("paused, wrong"));
  EXPECT_THAT(share_red(grab_still(), kViewport), testing::AllOf(testing::Gt(0), testing::Lt(0.05)));
  xdotool("key Escape");
  EXPECT_THAT(program->wait(), Ends(1, "kernel stage, positions"));
}

TEST_F(WindowTest, TheDriverChecksNeedNoSceneAndATileOpens) {
  plant_fault(path("k"), "cl/deformer/waves.cl", "#include", "#misspelt");
  open("features --only ^integer/and/int$ --kernel-dir k " + kSmall);
  ASSERT_TRUE(is_titled("features (1 of 1 checks, 0 failed), right"));
  const Array wall = grab_still();
  click(400, 60);
  EXPECT_TRUE(eventually([&] { return share_changed(wall, grab(), kViewport) > 0.1; }));
  xdotool("mousemove --window WINDOW 4 4 key Escape");
  EXPECT_TRUE(eventually([&] { return share_changed(wall, grab(), kViewport) == 0; }));

  // The deformer's error comes at the foot of the panel.
  xdotool("key 1");
  EXPECT_TRUE(eventually([&] { return share_red(grab(), {{0, 440}, {344, 80}}) > 0; }));
  EXPECT_TRUE(is_titled("right"));
  xdotool("key 3");
  ASSERT_TRUE(is_titled("copy)"));
  xdotool("key 8");
  ASSERT_TRUE(is_titled("right"));
  xdotool("key Escape");
  EXPECT_THAT(program->wait(), Ends(0, "1 of 1 driver checks ran"));
}

TEST_F(WindowTest, ABaselineIsMetAtItsOwnFrameAndSettings) {
  ASSERT_THAT(run("clscope validate deformer --set mesh=50 --frame 123 --size 320x180 --out rec"), Ends(0));
  open(kSmall + "--baseline rec");
  ASSERT_TRUE(is_titled(", like the recording"));
  xdotool("key b");
  ASSERT_TRUE(is_titled("deformer (cpu, copy)"));
  program.reset();

  plant_fault(path("k"), "glsl/mesh/lighting.glsl", "diffuse + specular + rim", "vec3(9.0, 0.0, 0.0)");
  open(kSmall + "--baseline rec --kernel-dir k");
  ASSERT_TRUE(is_titled("unlike the recording"));
  const Array wipe = grab_still();
  EXPECT_EQ(share_red(wipe, {{400, 180}, {90, 200}}), 0);
  EXPECT_GT(share_red(wipe, {{610, 230}, {60, 80}}), 0.2);
}

}  // namespace
}  // namespace clscope::test
