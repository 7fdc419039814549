#include "assets/picture.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace clscope {
namespace {

int level(const Array& picture, int x, int y, int channel) {
  return picture.as<std::uint8_t>()[picture.layout().offset({x, y}) + channel];
}

// The mean of one channel over one cell of an 8x6 grid.
double cell_mean(const Array& picture, int cell, int channel) {
  const Extent size = picture.size();
  const Extent cell_size{size.x / 8, size.y / 6};
  double sum = 0;
  for (std::size_t position = 0; position < cell_size.count(); ++position) {
    const Index at = index_at(position, cell_size);
    sum += level(picture, cell % 8 * cell_size.x + at.x, cell / 8 * cell_size.y + at.y, channel);
  }
  return sum / static_cast<double>(cell_size.count());
}

TEST(BuiltInPicture, IsOpaqueAndRepeatableAtAnySize) {
  std::vector<Extent> sizes{{1, 1}, {1, 2}, {2, 1}, {8192, 1}, {1, 8192}, {3, 3}};
  std::mt19937 random(1);
  std::uniform_int_distribution side(1, 120);
  for (int round = 0; round < 20; ++round) sizes.push_back({side(random), side(random)});
  for (const Extent size : sizes) {
    SCOPED_TRACE(to_string(size, 2));
    const Array picture = built_in_picture(size);
    ASSERT_EQ(picture.layout(), picture_layout(size));
    EXPECT_TRUE(std::ranges::equal(picture.as(), built_in_picture(size).as()));
    for (std::size_t position = 0; position < size.count(); ++position) {
      const Index at = index_at(position, size);
      ASSERT_EQ(level(picture, at.x, at.y, 3), 255);
      ASSERT_GT(level(picture, at.x, at.y, 2), 0) << "nothing in the picture is without blue";
    }
  }
}

TEST(BuiltInPicture, KeepsItsCompositionAcrossSizes) {
  const Array small = built_in_picture({192, 108});
  const Array large = built_in_picture({960, 540});
  for (int cell = 0; cell < 48; ++cell) {
    for (int channel = 0; channel < 3; ++channel) {
      EXPECT_NEAR(cell_mean(small, cell, channel), cell_mean(large, cell, channel), 12) << "cell " << cell;
    }
  }
}

TEST(BuiltInPicture, HasTheSkyInItsFirstRows) {
  const Array picture = built_in_picture({192, 108});
  EXPECT_GT(cell_mean(picture, 0, 2), 2 * cell_mean(picture, 0, 0)) << "deep blue at the top left";
  EXPECT_LT(cell_mean(picture, 40, 2), 70) << "dark grass at the bottom left";
}

TEST(BuiltInPicture, HasShadingTextureAndEdgesInEachQuarterOfItsWidth) {
  const Array picture = built_in_picture({960, 540});
  for (int quarter = 0; quarter < 4; ++quarter) {
    int smooth = 0, textured = 0, edges = 0;
    for (int y = 1; y < 540; ++y) {
      for (int x = 240 * quarter; x < 240 * (quarter + 1); ++x) {
        const int step = std::abs(level(picture, x, y, 1) - level(picture, x, y - 1, 1));
        ++(step <= 2 ? smooth : step <= 24 ? textured : edges);
      }
    }
    EXPECT_GT(smooth, 240 * 540 / 3) << quarter;
    EXPECT_GT(textured, 240 * 540 / 10) << quarter;
    EXPECT_GT(edges, 240 * 540 / 100) << quarter;
  }
}

}  // namespace
}  // namespace clscope
