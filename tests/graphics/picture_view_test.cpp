#include "graphics/picture/picture_view.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <glm/glm.hpp>
#include <random>

#include "platform/files.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/view_run.hpp"

namespace clscope::picture_view {
namespace {

using glm::dvec2;
using glm::u8vec4;

Array picture_of(Extent size, const std::function<u8vec4(Index)>& texel) {
  Array picture(picture_layout(size));
  for (std::size_t at = 0; at < size.count(); ++at) picture.as<u8vec4>()[at] = texel(index_at(at, size));
  return picture;
}

Array noise(Extent size, unsigned seed, bool opaque = true) {
  std::mt19937 random(seed);
  return picture_of(size, [&](Index) {
    return u8vec4{random(), random(), random(), opaque ? 255 : random()};
  });
}

u8vec4 at(const Array& picture, int x, int y) { return picture.as<u8vec4>()[y * picture.size().x + x]; }

test::ViewRun draw(const Array& before, const Array& after, std::string_view look, Extent canvas,
                   const Sources& sources = {}) {
  return {ViewKind::kPicture, Use::kTexture2d, {&before, &after}, look, canvas, sources};
}

TEST(PictureView, MatchesItsPainterAtAnySizeAndLook) {
  std::mt19937 random(1);
  std::uniform_real_distribution unit;
  const auto side = [&](double most) { return static_cast<int>(std::pow(most, unit(random))); };
  for (unsigned round = 0; round < 40; ++round) {
    const Extent size{side(700), side(700)};
    const Extent canvas{4 * side(40) - 3, 4 * side(40) - 3};
    const double zoom = round % 3 == 0 ? 1 : std::pow(64, unit(random));
    std::string look = fmt::format("zoom={}", zoom);
    for (const char* name : {"pan_x", "pan_y", "wipe"}) look += fmt::format(" {}={}", name, unit(random));
    const Verdict verdict = draw(noise(size, round, false), noise(size, round + 99), look, canvas).verdict;
    EXPECT_TRUE(verdict.passed()) << to_string(size, 2) << " on " << to_string(canvas, 2) << ", " << look
                                  << ": " << verdict.describe();
  }
}

TEST(PictureView, WhatWasRemovedMatchesItsPainterMagnifiedAndReduced) {
  const Array before = noise({150, 90}, 1);
  std::mt19937 random(2);
  const Array after = picture_of(before.size(), [&](Index index) {
    return u8vec4(
        glm::clamp(glm::ivec3(at(before, index.x, index.y)) + static_cast<int>(random() % 51) - 40, 0, 255),
        255);
  });
  const TemporaryFolder folder;
  test::plant_fault(folder.path(), "glsl/picture/picture.frag", "4.0 * removed", "3.5 * removed");
  for (const Extent canvas : {Extent{333, 201}, Extent{150, 90}, Extent{97, 80}, Extent{31, 17}}) {
    const Verdict verdict = draw(before, after, "view=removed wipe=0.2", canvas).verdict;
    EXPECT_TRUE(verdict.passed()) << canvas.x << ": " << verdict.describe();
    EXPECT_FALSE(draw(before, after, "view=removed", canvas, Sources(folder.path())).verdict.passed())
        << canvas.x;
  }
}

TEST(PictureView, PlantedFaultsFailTheCheck) {
  const Array before = noise({50, 30}, 1, false);
  const Array after = noise({50, 30}, 2);
  for (const auto& [right, wrong] :
       {std::pair{"(pixel - 0.5)", "(pixel - 0.25)"}, {"/ width,", ","}, {"tap.a)", "1.0)"}}) {
    const TemporaryFolder folder;
    test::plant_fault(folder.path(), "glsl/picture/picture.frag", right, wrong);
    EXPECT_FALSE(draw(before, after, "", {120, 90}, Sources(folder.path())).verdict.passed()) << right;
  }
}

TEST(PictureView, ShowsBeforeOnTheLeftAndAfterOnTheRightInCrispTexels) {
  const Array before = noise({20, 11}, 1);
  const Array after = noise({20, 11}, 2);
  for (const int scale : {1, 2, 7}) {
    const Array shown = draw(before, after, "wipe=0.25", {20 * scale, 11 * scale}).picture;
    for (int y = 0; y < 11 * scale; ++y) {
      for (int x = 0; x < 20 * scale; ++x) {
        const bool on_line = x == 5 * scale - 1 || x == 5 * scale;
        const u8vec4 texel = at(x < 5 * scale ? before : after, x / scale, y / scale);
        ASSERT_EQ(at(shown, x, y), on_line ? u8vec4(242, 242, 242, 255) : texel)
            << x << "," << y << " at " << scale;
      }
    }
  }
}

TEST(PictureView, AMinifiedPixelIsTheMeanOfAllItsTexels) {
  for (const int ratio : {2, 3, 5, 8}) {
    // A filter that skipped texels would miss these thin lines, or show them too bright.
    const Array lines = picture_of({16 * ratio, 16 * ratio}, [&](Index index) {
      return u8vec4(index.x % ratio == 0 ? 240 : 0, index.y % ratio == 1 ? 240 : 0, 0, 255);
    });
    const Array shown = draw(lines, lines, "wipe=0", {16, 16}).picture;
    for (const u8vec4 pixel : shown.as<u8vec4>()) {
      ASSERT_NEAR(pixel.r, 240.0 / ratio, 1) << ratio;
      ASSERT_NEAR(pixel.g, 240.0 / ratio, 1) << ratio;
    }
  }
}

TEST(PictureView, TransparencyShowsACheckerboardAndTheMarginsTheBackdrop) {
  const Array clear = picture_of({1, 1}, [](Index) { return u8vec4(255, 0, 0, 0); });
  const Array shown = draw(clear, clear, "wipe=0", {100, 40}).picture;
  EXPECT_EQ(at(shown, 30, 0), u8vec4(102, 102, 102, 255));
  EXPECT_NEAR(at(shown, 42, 0).r, 76.5, 1);
  EXPECT_LT(at(shown, 29, 0).r, 30);
  EXPECT_LT(at(shown, 70, 0).r, 30);
}

class PictureGestures : public testing::Test {
 protected:
  static constexpr Extent kPicture{300, 200};
  static constexpr Extent kCanvas{640, 360};

  static void SetUpTestSuite() { test::require_gl(); }
  void react(dvec2 position, dvec2 drag, double wheel) {
    view_->react({kCanvas, position, drag, wheel}, std::array{&storage_, &storage_}, look_);
  }
  [[nodiscard]] Placement placement() const { return {kPicture, look_, kCanvas}; }
  [[nodiscard]] dvec2 texel_under(dvec2 position) const {
    return (position - placement().corner) / placement().scale;
  }

  const Storage storage_{picture_layout(kPicture), Use::kTexture2d};
  std::unique_ptr<View> view_ = type().create({});
  Settings look_{type().parameters};
};

TEST_F(PictureGestures, TheWheelZoomsAboutTheCursor) {
  look_.apply("zoom=2");
  const dvec2 cursor(500, 80);
  const dvec2 texel = texel_under(cursor);
  for (int notch = 0; notch < 30; ++notch) {
    react(cursor, {}, 1);
    EXPECT_LT(glm::distance(texel_under(cursor), texel), 0.4) << notch;
  }
  EXPECT_EQ(look_[kZoom], kZoom.max);
  react(cursor, {}, -100);
  EXPECT_TRUE(look_.changes().empty()) << "zooming out ends at the fitted picture";
}

TEST_F(PictureGestures, TheProbeNamesTheTexelUnderTheCursor) {
  const auto probe = [&](dvec2 position) {
    return type().probe(position, std::array{&storage_, &storage_}, look_, kCanvas);
  };
  // The picture is 540 pixels wide, in the middle of the canvas.
  EXPECT_TRUE(probe({49.5, 180}).elements.empty());
  EXPECT_TRUE(probe({590.5, 180}).elements.empty());
  EXPECT_EQ(probe({50.5, 359.5}).elements.at(0).index, (Index{0, 0}));
  EXPECT_EQ(probe({589.5, 0.5}).elements.at(1).index, (Index{299, 199}));
}

TEST_F(PictureGestures, ThePictureFollowsADragAtOnceAfterHittingItsEdge) {
  look_.apply("zoom=4");
  react({100, 100}, {5000, -5000}, 0);
  EXPECT_EQ(placement().corner, dvec2(0, 360));
  react({100, 100}, {-30, 20}, 0);
  EXPECT_EQ(placement().corner, dvec2(-30, 380));
}

TEST_F(PictureGestures, NoGestureOpensAGapOrMovesAPictureThatFits) {
  std::mt19937 random(1);
  std::uniform_real_distribution any(-1.0, 1.0);
  for (int round = 0; round < 500; ++round) {
    react({320 + 320 * any(random), 180 + 180 * any(random)}, {900 * any(random), 900 * any(random)},
          5 * any(random) - 0.5);
    const Placement now = placement();
    const dvec2 gap_before(now.corner.x, kCanvas.y - now.corner.y);
    const dvec2 gap_after = to_vector(kCanvas) - now.size - gap_before;
    for (const int axis : {0, 1}) {
      const double spare = std::max(to_vector(kCanvas)[axis] - now.size[axis], 0.0);
      ASSERT_LE(std::max(gap_before[axis], gap_after[axis]), spare / 2 + 0.501) << round;
    }
  }
}

}  // namespace
}  // namespace clscope::picture_view
