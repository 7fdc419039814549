#include "scenes/catalogue.hpp"

#include <gmock/gmock.h>

#include <bit>
#include <random>
#include <valarray>

#include "compute/launcher.hpp"
#include "platform/error.hpp"
#include "scenes/matmul/factors.hpp"
#include "scenes/matmul/variants.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scene_run.hpp"

namespace clscope::matmul {
namespace {

using Entries = std::function<double(int row, int column)>;

Array matrix_of(int n, const Entries& entries) {
  Array matrix(Layout{{n, n}});
  for (int place = 0; float& entry : matrix.as<float>()) {
    entry = static_cast<float>(entries(place / n, place % n));
    ++place;
  }
  return matrix;
}

/// Only `tensor` may be refused, and only on a GPU that lacks NVIDIA's matrix units.
bool can_run(std::string_view variant) {
  const DeviceInfo& device = test::device().info();
  return variant != "tensor" || device.nvidia_capability >= 80 || device.is_cpu_or_simulator();
}

Array multiplied(std::string_view variant, const Array& a, const Array& b, std::string_view tile = "64x64",
                 double slice_ms = kSliceMs) {
  Device& device = test::device();
  Settings settings({kTile});
  settings.set(kTile.name, tile);
  const Multiplier multiplier = build_multiplier(device, variant, a.size().x, settings);
  const auto left = device.input(std::make_shared<const Array>(a.copy()));
  const auto right = device.input(std::make_shared<const Array>(b.copy()));
  const cl::Buffer product = device.allocate(a.layout().bytes());
  device.fill(product, kPoison);
  Progress progress;
  run_launches(device, multiplier(left->buffer, right->buffer, product), progress, slice_ms);
  return device.download(product, a.layout());
}

/// The verdict on a patch of the product, summed in float64 from these terms.
Verdict verdict_on_terms(const Array& a, const Array& b, const std::function<double(int, int, int)>& term) {
  const int n = a.size().x;
  const Box patch{{n / 2, n / 3}, {std::min(n - n / 2, 8), std::min(n - n / 3, 8)}};
  Array product(a.layout());
  for (int row = patch.origin.y; row < patch.origin.y + patch.size.y; ++row) {
    for (int column = patch.origin.x; column < patch.origin.x + patch.size.x; ++column) {
      double sum = 0;
      for (int k = 0; k < n; ++k) sum += term(row, column, k);
      product.as<float>()[row * n + column] = static_cast<float>(sum);
    }
  }
  return check(product, product_reference(a, b), {.part = patch});
}

double entry_of(const Array& matrix, int row, int column) {
  return matrix.as<float>()[row * matrix.size().x + column];
}

/// The nearest number of 11 bits, as a half or a TF32 has.
double eleven_bits(double number) {
  return std::bit_cast<float>((std::bit_cast<std::uint32_t>(static_cast<float>(number)) + 0x1000) & ~0x1FFFU);
}

TEST(MatmulReference, GivesAProductWorkedByHand) {
  const Array a = matrix_of(2, [](int row, int column) { return 1 + 2 * row + column; });
  const Array b = matrix_of(2, [](int row, int column) { return 5 + 2 * row + column; });
  std::array<Expected, 4> expected;
  product_reference(a, b).fill({{}, {2, 2}}, expected);
  for (int place = 0; const double value : {19, 22, 43, 50}) EXPECT_EQ(expected[place++].value, value);
  // The terms are 5 and 14, so the partial sums are 5 and 19.
  EXPECT_DOUBLE_EQ(expected[0].tolerance, 0x1p-24 * (30 * 19 + 8 * std::hypot(5, 19)));
}

TEST(MatmulReference, FailsShortNumbersAndLostRepeatedOrTransposedTerms) {
  for (const int n : {1, 2, 9, 100, 1000, 4608}) {
    for (const bool is_wide : {false, true}) {
      SCOPED_TRACE(fmt::format("n={} wide={}", n, is_wide));
      const Array a = make_factor(Side::kLeft, n, is_wide, 1);
      const Array b = make_factor(Side::kRight, n, is_wide, 1);
      const auto passes = [&](const auto& term) { return verdict_on_terms(a, b, term).passed(); };
      const auto exact = [&](int y, int x, int k) { return entry_of(a, y, k) * entry_of(b, k, x); };
      EXPECT_TRUE(passes(exact));
      EXPECT_FALSE(passes([&](int y, int x, int k) {
        return eleven_bits(entry_of(a, y, k)) * eleven_bits(entry_of(b, k, x));
      }));
      EXPECT_FALSE(passes([&](int y, int x, int k) { return k == n - 1 ? 0 : exact(y, x, k); }));
      EXPECT_FALSE(passes([&](int y, int x, int k) { return (k == n / 2 ? 2 : 1) * exact(y, x, k); }));
      EXPECT_EQ(passes([&](int y, int x, int k) { return exact(x, y, k); }), n == 1);
    }
  }
}

TEST(MatmulReference, MeasuresTheRelativeErrorOnTheGuidesGrid) {
  constexpr int kSide = 131;
  const Array a = matrix_of(kSide, [](int row, int column) { return row == column ? 2 : 0; });
  const Array b = matrix_of(kSide, [](int row, int column) { return row * kSide + column; });
  const Array guide = product_guide(a, b);
  const auto error_of = [&](double gain) {
    return relative_error(matrix_of(kSide, [&](int y, int x) { return gain * entry_of(b, y, x); }), guide);
  };
  EXPECT_EQ(error_of(2), 0);
  EXPECT_NEAR(error_of(2.5), 0.25, 1e-12);
}

TEST(MatmulFactors, HaveFullRank) {
  constexpr int kSide = 96;
  for (const Side side : {Side::kLeft, Side::kRight}) {
    const Array factor = make_factor(side, kSide, false, 5);
    // Gram-Schmidt leaves nothing of a row that the earlier ones span.
    std::vector<std::valarray<double>> basis;
    for (int y = 0; y < kSide; ++y) {
      std::valarray<double> row(kSide);
      factor.read({0, y}, {std::begin(row), kSide});
      for (const auto& earlier : basis) row -= (row * earlier).sum() * earlier;
      const double length = std::sqrt((row * row).sum());
      ASSERT_GT(length, 1e-3) << y;
      basis.emplace_back(row / length);
    }
  }
}

TEST(MatmulFactors, DependOnTheSeedAlone) {
  const Array first = make_factor(Side::kLeft, 50, false, 1);
  EXPECT_TRUE(check_identical(make_factor(Side::kLeft, 50, false, 1), first).passed());
  EXPECT_FALSE(check_identical(make_factor(Side::kLeft, 50, false, 2), first).passed());
}

TEST(MatmulFactors, WideOnesSpanThirtyDecadesWithinEveryLine) {
  constexpr int kSide = 200;
  for (const Side side : {Side::kLeft, Side::kRight}) {
    const Array factor = make_factor(side, kSide, true, 1);
    for (int line = 0; line < kSide; ++line) {
      std::vector<double> sizes(kSide);
      for (int k = 0; k < kSide; ++k)
        sizes[k] = std::abs(side == Side::kLeft ? entry_of(factor, line, k) : entry_of(factor, k, line));
      EXPECT_EQ(std::ranges::min(sizes), kSmallestWideEntry);
      EXPECT_THAT(std::ranges::max(sizes), testing::AllOf(testing::Gt(1e9), testing::Le(kLargestWideEntry)));
    }
  }
}

class MatmulVariant : public testing::TestWithParam<const char*> {
 protected:
  /// `tensor` has another kernel for one of its tiles.
  static std::vector<const char*> tiles() {
    return std::string_view(GetParam()) == "tensor" ? std::vector{"64x64", "64x128"} : std::vector{"64x64"};
  }

  void SetUp() override {
    if (can_run(GetParam())) return;
    const Array one(Layout{{1, 1}});
    ASSERT_THROW(multiplied(GetParam(), one, one), Unsupported);
    GTEST_SKIP() << "this device has no matrix units";
  }
};

TEST_P(MatmulVariant, IsRightAtRandomSizesInSlices) {
  std::mt19937 random(7);
  for (int round = 0; round < 8; ++round) {
    const int n = 1 + static_cast<int>(random() % (round < 4 ? 20 : 140));
    const Array a = make_factor(Side::kLeft, n, round % 2 == 1, round);
    const Array b = make_factor(Side::kRight, n, round % 2 == 1, round);
    for (const char* tile : tiles()) {
      const Array product = multiplied(GetParam(), a, b, tile, 1e-9);
      EXPECT_EQ(check(product, product_reference(a, b)).describe(), "right") << n << ' ' << tile;
      EXPECT_LT(relative_error(product, product_guide(a, b)), 2.4e-6) << n << ' ' << tile;
    }
  }
}

TEST_P(MatmulVariant, IsRightForEntriesThatHalvesFindHard) {
  constexpr int kSide = 45;
  std::mt19937 random(11);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  const auto sign = [&] { return random() % 2 == 0 ? 1 : -1; };
  // Each gives entry k of a line. Those of b run the other way along k, so large entries meet small ones.
  const std::map<std::string, Entries> kinds{
      {"any decade", [&](int, int) { return sign() * std::pow(10, between(-20, 10)); }},
      {"a scale for each line",
       [&](int line, int) { return std::ldexp(between(-1, 1), line * 7 % 75 - 37); }},
      {"all tiny", [&](int, int) { return between(1e-20, 1e-19); }},
      {"all huge", [&](int, int) { return between(1e17, 1e18); }},
      {"one sign", [&](int, int) { return between(1, 2); }},
      {"just under a power of two", [&](int, int) { return sign() * (1 - 0x1p-24); }},
      {"one large entry", [&](int, int k) { return between(1, 2) * (k == 0 ? 1 : 0x1p-6); }},
      {"one vast entry", [&](int, int k) { return between(1, 2) * (k == 0 ? 1 : 0x1p-26); }},
      {"one vast entry in the last line",
       [&](int line, int k) {
         return k == 0 ? 0 : between(1, 2) * (k == kSide - 1 && line == k ? 0x1p30 : 1);
       }},
      {"a few zeros", [&](int, int k) { return k == 3 ? 0 : between(-1, 1); }},
      {"sparse", [&](int line, int k) { return (line + k) % 9 == 0 ? between(-1, 1) : 0; }},
      {"zero", [](int, int) { return 0; }}};
  for (const auto& kind : kinds) {
    const Array a = matrix_of(kSide, kind.second);
    const Array b = matrix_of(kSide, [&](int k, int line) { return kind.second(line, kSide - 1 - k); });
    for (const char* tile : tiles()) {
      const Array product = multiplied(GetParam(), a, b, tile);
      EXPECT_EQ(check(product, product_reference(a, b)).describe(), "right") << kind.first << ' ' << tile;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Matmul, MatmulVariant, testing::Values("plain", "tiled", "blocked", "tensor", "cpu"),
                         [](const auto& named) { return named.param; });

TEST(Matmul, EveryTileOfAKernelGivesTheSameBits) {
  const Array a = make_factor(Side::kLeft, 198, false, 1);
  const Array b = make_factor(Side::kRight, 198, false, 1);
  for (const char* variant : {"blocked", "tensor"}) {
    if (!can_run(variant)) GTEST_SKIP() << "this device has no matrix units";
    const Array first = multiplied(variant, a, b, kTiles.front());
    EXPECT_TRUE(check(first, product_reference(a, b)).passed()) << variant;
    for (const std::string_view tile : std::span(kTiles).subspan(1)) {
      const Array product = multiplied(variant, a, b, tile);
      // In one launch the pieces are TF32, which round differently.
      const bool is_one_launch = std::string_view(variant) == "tensor" && tile == "64x128";
      const Verdict verdict =
          is_one_launch ? check(product, product_reference(a, b)) : check_identical(product, first);
      EXPECT_TRUE(verdict.passed()) << variant << tile;
    }
  }
}

TEST(Matmul, TilesReachBeyondTheFirstBand) {
  const test::SceneRun run(scene(), "blocked", "n=580 tile=64x64");
  EXPECT_TRUE(
      check(run.outputs[0], run.workload->reference(0, 0), {.part = Box{{500, 500}, {80, 80}}}).passed());
}

TEST(Matmul, CountsTwoOperationsATermAndNamesItsTile) {
  const test::SceneRun run(scene(), "blocked", "n=10");
  EXPECT_EQ(run.workload->cost().operations, 2000);
  EXPECT_EQ(run.settings[kTile], "64x64");
}

class MatmulProgram : public test::ProgramTest {
 protected:
  [[nodiscard]] test::Ending validate(const std::string& arguments) const {
    return run("clscope validate matmul --interop copy --size 32x32 --set n=40 " + arguments);
  }
};

TEST_F(MatmulProgram, CatchesAShaderThatDropsATerm) {
  test::plant_fault(path("k"), "glsl/matmul/tiled.comp", "first + x < n", "first + x < n - 1");
  EXPECT_THAT(validate("--variant gl-tiled --kernel-dir k"), test::Ends(1, "kernel stage"));
}

TEST_F(MatmulProgram, OnlyWideEntriesNeedTheSlowerPath) {
  if (!can_run("tensor")) GTEST_SKIP() << "this device has no matrix units";
  test::plant_fault(path("k"), "cl/matmul/split.cl", "atomic_or(is_wide, 1)", "atomic_or(is_wide, 0)");
  // The tile of one launch has only one path.
  const std::string planted = "--variant tensor --kernel-dir k --set tile=64x64";
  EXPECT_THAT(validate(planted), test::Ends(0));
  EXPECT_THAT(validate(planted + " --set entries=wide"), test::Ends(1, "kernel stage"));
}

TEST_F(MatmulProgram, RefusesASizeBeyondTheLimit) {
  EXPECT_THAT(run("clscope bench matmul --set n=46341"), test::Ends(2, "46340"));
}

}  // namespace
}  // namespace clscope::matmul
