#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "assets/galaxies.hpp"
#include "core/error_map.hpp"
#include "graphics/framebuffer.hpp"
#include "graphics/points/lights.hpp"
#include "graphics/view.hpp"
#include "platform/files.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/view_run.hpp"

namespace clscope::test {
namespace {

ViewRun draw_bodies(const Array& bodies, std::string_view look, Extent canvas = {320, 180},
                    const Sources& sources = {}) {
  return {ViewKind::kPoints, Use::kBuffer, {&bodies}, look, canvas, sources};
}

Array some_galaxies(int count) { return colliding_galaxies(count, 0.125, 1); }

/// With compute shaders or without.
class PointsMethod : public testing::TestWithParam<bool> {
  PreferComputeShaders method_{GetParam()};
};

INSTANTIATE_TEST_SUITE_P(PointsView, PointsMethod, testing::Bool(),
                         [](const auto& named) { return named.param ? "counted" : "blended"; });

TEST_P(PointsMethod, MatchesItsPainter) {
  for (const int count : {1, 3000}) {
    const Array bodies = some_galaxies(count);
    for (const char* look : {"", "yaw=-120 pitch=-20 zoom=3 exposure=2", "zoom=16 yaw=-60 pitch=0"}) {
      for (const Extent canvas : {Extent{320, 180}, Extent{33, 71}, Extent{1, 1}}) {
        const Verdict verdict = draw_bodies(bodies, look, canvas).verdict;
        EXPECT_TRUE(verdict.passed()) << count << ' ' << look << ": " << verdict.describe();
      }
    }
  }
}

TEST_P(PointsMethod, MatchesWithBodiesAroundAndBehindTheCamera) {
  Array bodies = some_galaxies(3000);
  for (Body& body : bodies.as<Body>()) body.position *= 12;
  const Verdict verdict = draw_bodies(bodies, "yaw=-60 pitch=0 zoom=0.4").verdict;
  EXPECT_TRUE(verdict.passed()) << verdict.describe();
}

TEST_P(PointsMethod, MatchesAtItsFaintestAndBrightestAndWithBodiesThatAreNotNumbers) {
  Array bodies = some_galaxies(3000);
  for (const char* look : {"exposure=-4 zoom=0.4", "exposure=4 zoom=16"})
    EXPECT_EQ(draw_bodies(bodies, look).verdict.describe(), "right") << look;
  // So many bodies in one place wrap a count around.
  for (Body& body : bodies.as<Body>()) body.position = {0, 0, 0};
  bodies.as<Body>()[5].position.x = NAN;
  EXPECT_EQ(draw_bodies(bodies, "exposure=4 zoom=16").verdict.describe(), "right");
}

TEST(PointsView, CountedLightIsThatOfBlendingAndRepeatsBitForBit) {
  require_gl();
  constexpr Extent kCanvas{64, 48};
  Array bodies = some_galaxies(30'000);
  for (Body& body : bodies.as<Body>()) body.position *= 0.001F;
  const Storage points(bodies, Use::kBuffer);
  const Settings look(view_type(ViewKind::kPoints).parameters);
  const points_view::Layers layers = points_view::layers_for(bodies.size().x, look, kCanvas);
  const auto glow_from = [&](points_view::Lights& lights) {
    lights.add_up(points, layers, points_view::projection_for(look, kCanvas), kCanvas);
    glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
    return lights.light(1).download();
  };
  const auto counter = points_view::Lights::counted({});
  const Array counted = glow_from(*counter);
  EXPECT_TRUE(check_identical(glow_from(*counter), counted).passed());
  const Array blended = glow_from(*points_view::Lights::blended({}));
  const float brightest = std::ranges::max(blended.as<float>());
  // That is more than 32 bits of a count can hold.
  ASSERT_GT(brightest, 4096 * layers[1].peak);
  for (std::size_t place = 0; place < blended.layout().numbers(); ++place)
    ASSERT_NEAR(counted.number(place), blended.number(place), 1e-3 * brightest) << place;
}

TEST_P(PointsMethod, WrongShadersAreCaught) {
  const Array bodies = some_galaxies(3000);
  for (const auto& [file, right, wrong] :
       {std::array{"glsl/points/spot.glsl", "1.7 * young", "1.5 * young"},
        std::array{"glsl/points/spot.glsl", "canvas + margin", "canvas + margin + 0.5"},
        GetParam() ? std::array{"glsl/points/splat.comp", "x += LANES", "x += 2 * LANES"}
                   : std::array{"glsl/points/spot.vert", "2.0 * radius", "radius"},
        std::array{"glsl/points/tone_map.frag", " + LAYER(2)", ""}}) {
    const TemporaryFolder folder;
    plant_fault(folder.path(), file, right, wrong);
    EXPECT_FALSE(draw_bodies(bodies, "", {320, 180}, Sources(folder.path())).verdict.passed()) << right;
  }
}

TEST(PointsView, AWrongBodyIsMarkedWhereItIs) {
  require_gl();
  Array bodies = some_galaxies(1000);
  bodies.as<Body>()[777].position = {0, 0, 0};
  const Storage points(bodies, Use::kBuffer);
  const std::array data{&points};
  const ViewType& type = view_type(ViewKind::kPoints);
  Settings look(type.parameters);
  look.apply("pitch=0");
  const Framebuffer framebuffer({200, 100});
  const auto view = type.create({});

  const auto red_in_the_middle = [&](int wrong_body) {
    ErrorMap errors(bodies.size());
    errors.mark(bodies.size(), {wrong_body}, INFINITY);
    framebuffer.bind();
    view->draw(data, look, {framebuffer.size()});
    const Blending blending;
    view->draw_errors(data, Storage(errors.colours(), Use::kTexture2d), look, {framebuffer.size()});
    const Array picture = framebuffer.read();
    return picture.number(picture.layout().offset({101, 50}));
  };
  EXPECT_GT(red_in_the_middle(777), 240);
  EXPECT_LT(red_in_the_middle(20), 200);
}

}  // namespace
}  // namespace clscope::test
