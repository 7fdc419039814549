#include "tests/support/desktop.hpp"
#include "tests/support/fixtures.hpp"

namespace clscope::test {
namespace {

class StressWindow : public WindowTest {
 protected:
  /// The share of the top of the window that has the colour of a verdict.
  [[nodiscard]] double share_of_verdict(bool has_passed) const {
    return share_of_pixels(grab(), {{0, 0}, {800, 170}}, [&](int red, int green, int /*blue*/) {
      return has_passed ? red < 100 && green > 200 : red > 200 && green < 100;
    });
  }
};

TEST_F(StressWindow, WaitsAtItsVerdictWithTheReportWritten) {
  open("stress --window --size 800x600 --memory 1M --load 1% --json s.json");
  ASSERT_TRUE(is_titled("stress, no errors"));
  EXPECT_LT(share_of_verdict(true), 0.05);
  xdotool("key Return");
  ASSERT_TRUE(is_titled("stress, passed"));
  EXPECT_TRUE(eventually([&] { return share_of_verdict(true) > 0.6; }));
  EXPECT_EQ(report("s.json").status(), Status::kPass);
  EXPECT_LT(program->wait(Seconds(2)).status, 0);
  xdotool("key Escape");
  EXPECT_THAT(program->wait(), Ends(0, "Passed"));
}

TEST_F(StressWindow, AScriptedRunClosesByItself) {
  EXPECT_THAT(run(fmt::format("DISPLAY={} clscope stress --large-text --size 800x600 --memory 1M --frames 1",
                              display)),
              Ends(0, "by --frames"));
}

TEST_F(StressWindow, ShowsAFailure) {
  open("stress --window --size 800x600 --memory 1M --inject bitflip --inject-into matrix --stop-on-error");
  ASSERT_TRUE(is_titled("stress, failed"));
  EXPECT_TRUE(eventually([&] { return share_of_verdict(false) > 0.6; }));
  xdotool("key Escape");
  EXPECT_THAT(program->wait(), Ends(1, "bit 30"));
}

TEST_F(StressWindow, ShowsTheSceneAndItsErrorsAndEscWritesTheReport) {
  open("stress --window --size 800x600 --set mesh=40 --inject nan --json s.json");
  ASSERT_TRUE(eventually([&] {
    const Array picture = grab();
    const auto is_lit = [](int red, int green, int blue) { return red + green + blue > 200; };
    const auto is_red = [](int red, int green, int blue) { return red > 220 && green < 150 && blue < 150; };
    return share_of_pixels(picture, {{60, 150}, {200, 120}}, is_lit) > 0.3 &&
           share_of_pixels(picture, {{0, 480}, {800, 90}}, is_red) > 0.01;
  }));
  xdotool("key Escape");
  EXPECT_THAT(program->wait(), Ends(1, "by the user"));
  EXPECT_GT(report("s.json").results[0].errors, 0);
}

TEST_F(StressWindow, AWrongPictureFailsTheRun) {
  plant_fault(path("k"), "glsl/mesh/lighting.glsl", "specular + rim", "specular");
  EXPECT_THAT(run(fmt::format(
                  "DISPLAY={} clscope stress --window --size 400x300 --set mesh=40 --frames 1 --kernel-dir k",
                  display)),
              Ends(1, "the window's picture"));
}

}  // namespace
}  // namespace clscope::test
