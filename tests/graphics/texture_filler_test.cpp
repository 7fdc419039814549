#include "graphics/texture_filler.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "core/check.hpp"
#include "tests/support/view_run.hpp"

namespace clscope {
namespace {

TEST(TextureFiller, CarriesEveryBitInAnyNumberOfParts) {
  test::require_gl();
  const Sources sources;
  std::mt19937 random(1);
  const auto side = [&](int most) { return std::uniform_int_distribution(1, most)(random); };
  for (int trial = 0; trial < 30; ++trial) {
    Array sent({{side(70), side(70), side(9)}, 1, trial % 2 == 0 ? Scalar::kF16 : Scalar::kF32});
    std::ranges::generate(sent.as<std::uint8_t>(), [&] { return static_cast<std::uint8_t>(random()); });
    Storage texture(sent.layout(), Use::kTexture3d);
    TextureFiller(sources, side(20000)).fill(texture, Storage(sent, Use::kBuffer));
    EXPECT_TRUE(check_identical(texture.download(), sent).passed()) << to_string(sent.size(), 3);
  }
}

TEST(TextureFiller, CarriesPicturesOfAnySize) {
  test::require_gl();
  const Sources sources;
  TextureFiller filler(sources, 3000);
  std::mt19937 random(2);
  const auto side = [&] { return std::uniform_int_distribution(1, 70)(random); };
  for (int trial = 0; trial < 20; ++trial) {
    Array sent(picture_layout({side(), side()}));
    std::ranges::generate(sent.as<std::uint8_t>(), [&] { return static_cast<std::uint8_t>(random()); });
    Storage texture(sent.layout(), Use::kTexture2d);
    filler.fill(texture, Storage(sent, Use::kBuffer));
    EXPECT_TRUE(check_identical(texture.download(), sent).passed()) << to_string(sent.size(), 2);
  }
}

}  // namespace
}  // namespace clscope
