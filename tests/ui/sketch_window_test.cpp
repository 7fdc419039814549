#include <cmath>

#include "tests/support/desktop.hpp"

namespace clscope::test {
namespace {

using SketchWindow = WindowTest;

TEST_F(SketchWindow, APictureFillsTheViewFollowsTheMouseAndIsNotCalledRight) {
  write_file(path("left.cl"),
             "float4 pixel(float2 uv, Frame frame) { return uv.x < frame.mouse.x ? 1 : 0; }");
  open("left.cl --interop copy --size 400x400 --no-panel --verify");
  ASSERT_TRUE(is_titled("unchecked"));
  const auto white_is_near = [&](double share) {
    const auto is_white = [](int red, int green, int blue) { return red + green + blue > 750; };
    return eventually([&] {
      return std::abs(share_of_pixels(grab(), {{0, 0}, {400, 8}}, is_white) - share) < 0.02;
    });
  };
  xdotool("mousemove --window WINDOW 90 200 sleep 0.5 mousemove --window WINDOW 100 200");
  EXPECT_TRUE(white_is_near(0.25));
  xdotool("mousemove --window WINDOW 300 200");
  EXPECT_TRUE(white_is_near(0.75));
  ask_to_close();
  EXPECT_THAT(program->wait(), Ends(0));
}

TEST_F(SketchWindow, APictureBuildsOnItsLastFrameUntilItsFileIsSaved) {
  const auto save = [&](const char* step) {
    write_file(path("grow.cl"),
               fmt::format("float4 pixel(float2 uv, Frame f) {{ return previous(uv, f) + {}; }}", step));
  };
  const auto turns = [&](const std::function<bool(int, int, int)>& is_colour) {
    return eventually([&] { return share_of_pixels(grab(), {{0, 0}, {200, 8}}, is_colour) > 0.9; });
  };
  save("(float4)(0.05f, 0, 0, 0)");
  open("grow.cl --interop copy --size 200x200 --no-panel");
  EXPECT_TRUE(turns([](int red, int green, int /*blue*/) { return red == 255 && green == 0; }));
  save("(float4)(0, 0.05f, 0, 0)");
  EXPECT_TRUE(turns([](int red, int green, int /*blue*/) { return red == 0 && green == 255; }));
}

TEST_F(SketchWindow, ACrashEndsWithAMessage) {
  write_file(
      path("stray.cl"),
      "float4 pixel(float2 uv, Frame frame) { return *(volatile global float*)(long)(frame.number + 8); }");
  EXPECT_THAT(
      run(fmt::format("DISPLAY={} clscope stray.cl --device cpu --interop copy --size 64x64 --frames 2",
                      display)),
      Ends(3, "crashed in"));
}

}  // namespace
}  // namespace clscope::test
