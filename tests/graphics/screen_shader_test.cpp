#include <gtest/gtest.h>

#include <random>

#include "assets/picture.hpp"
#include "graphics/framebuffer.hpp"
#include "graphics/shader.hpp"
#include "tests/support/view_run.hpp"

namespace clscope::test {
namespace {

TEST(ScreenShader, DrawsTheSamePixelsAsAComputeShader) {
  constexpr Extent kCanvas{45, 23};
  Sources sources;
  sources.replace({{"glsl/places.frag", R"(#include "pixel.glsl"
      void main() {
        if (int(gl_FragCoord.x + gl_FragCoord.y) % 5 == 0) discard;
        colour = vec4(gl_FragCoord.xy * 2.0 / 255.0, 1.0, 1.0);
      })"}});
  const auto drawn = [&](bool as_compute) {
    const PreferComputeShaders method(as_compute);
    const ScreenShader shader(sources, "glsl/places.frag");
    const Framebuffer framebuffer(kCanvas);
    framebuffer.bind();
    glClearColor(0, 1, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    shader.use();
    EXPECT_EQ(glGetUniformLocation(gl_limit(GL_CURRENT_PROGRAM), "pixel_count") >= 0, as_compute);
    std::mt19937 random(3);
    const auto between = [&](int low, int high) { return std::uniform_int_distribution(low, high)(random); };
    // Some of these are empty, and some reach beyond the picture.
    for (int area = 0; area < 8; ++area)
      shader.draw({{between(-9, 44), between(-9, 22)}, {between(0, 20), between(0, 20)}});
    return framebuffer.read();
  };
  EXPECT_EQ(check_identical(drawn(true), drawn(false)).describe(), "right");
}

TEST(ScreenShader, DrawsPicturesRightAsAComputeShader) {
  const PreferComputeShaders method(true);
  const Array before = built_in_picture({131, 67});
  Array after = before.copy();
  for (std::uint8_t& level : after.as<std::uint8_t>()) level = level / 8 * 8;
  for (const char* look : {"", "wipe=0", "wipe=1", "view=removed zoom=12 pan_x=0.35"}) {
    for (const Extent canvas : {Extent{160, 90}, Extent{33, 71}}) {
      const ViewRun run(ViewKind::kPicture, Use::kTexture2d, {&before, &after}, look, canvas);
      EXPECT_EQ(run.verdict.describe(), "right") << look;
    }
  }
}

}  // namespace
}  // namespace clscope::test
