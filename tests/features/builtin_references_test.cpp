#include <gtest/gtest.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <set>

#include "features/builtins/builtins.hpp"
#include "features/builtins/function.hpp"
#include "features/builtins/reference_math.hpp"
#include "features/builtins/tables.hpp"
#include "tests/support/system.hpp"

namespace clscope::features::builtins {
namespace {

Bits float_bits(Real value) { return from_real(kFloat, value); }

bool allows_float(const Expected& expected, Real actual) {
  return judge(kFloat, expected, float_bits(actual)).is_right;
}

/// What the scalar trial of a check expects of these arguments, if it makes that call.
std::optional<Expected> expected_of(const Definitions& checks, const std::string& name,
                                    const std::vector<Real>& arguments, const Rules& rules = {}) {
  const auto check =
      std::ranges::find_if(checks, [&](const Definition& one) { return one.check.name == name; });
  if (check == checks.end()) throw std::logic_error("There is no check " + name);
  Random random(name, 1);
  const Trial trial = check->make_trials(rules, random).front();
  for (std::size_t item = 0; item < trial.items(); ++item) {
    bool is_same = true;
    for (std::size_t k = 0; k < arguments.size(); ++k) {
      is_same &= trial.inputs[k].of_item(item)[0] == from_real(trial.inputs[k].type.scalar, arguments[k]);
    }
    if (is_same) return trial.outputs[0].of_item(item)[0];
  }
  return std::nullopt;
}

Bits best_of(const Definitions& checks, const std::string& name, const std::vector<Real>& arguments) {
  return expected_of(checks, name, arguments).value_or(Expected{.bits = 0xBAD}).bits;
}

TEST(BuiltinReferences, RoundInEachMode) {
  EXPECT_EQ(from_real(kFloat, 16777217, Rounding::kNearestEven), float_bits(16777216));
  EXPECT_EQ(from_real(kFloat, 16777217, Rounding::kUp), float_bits(16777218));
  EXPECT_EQ(from_real(kFloat, -16777217, Rounding::kDown), float_bits(-16777218));
  EXPECT_EQ(from_real(kFloat, -16777219, Rounding::kTowardZero), float_bits(-16777218));
  EXPECT_EQ(from_real(kHalf, 65519.99L), 0x7BFF);
  EXPECT_EQ(from_real(kHalf, 65520), 0x7C00);
  EXPECT_EQ(from_real(kHalf, 1e9, Rounding::kTowardZero), 0x7BFF);
  EXPECT_EQ(from_real(kHalf, -1e9, Rounding::kUp), 0xFBFF);
  EXPECT_EQ(from_real(kHalf, 0x1p-25L), 0);
  EXPECT_EQ(from_real(kHalf, 1e-30L, Rounding::kUp), 1);
  EXPECT_EQ(from_real(kHalf, -1e-30L, Rounding::kUp), 0x8000);
}

TEST(BuiltinReferences, SumsAndProductsAreRoundedOnlyOnce) {
  EXPECT_EQ(static_cast<double>(exact_sum(1, 0x1.0000000000001p-53)), 1 + 0x1p-52);
  EXPECT_EQ(static_cast<double>(exact_fma(1 + 0x1p-52, 1 - 0x1p-52, -1)), -0x1p-104);
  if (const volatile double above = 1 + 0x1p-27; std::fma(above, above, 0x1p-53) != 1 + 0x1p-26 + 0x1p-52)
    GTEST_SKIP() << "this C library's fma is not fused";
  Random random("fma", 1);
  for (int i = 0; i < 20000; ++i) {
    const auto draw = [&] {
      return to_double(kDouble, random_value(kDouble, i % kStyles, {}, random.bits(), random));
    };
    const double a = draw();
    const double b = draw();
    const double c = i % 5 == 0 ? -a * b : draw();
    ASSERT_TRUE(judge(kDouble, correctly_rounded(kDouble, exact_fma(a, b, c)),
                      from_double(kDouble, std::fma(a, b, c)))
                    .is_right)
        << std::hexfloat << a << ' ' << b << ' ' << c;
  }
}

TEST(BuiltinReferences, ALargeWholePowerIsAccurate) {
  EXPECT_NEAR(static_cast<double>(reference::pow(1.0001, 5e6) / 1.36893968383546230860e217L), 1, 5e-16);
  EXPECT_EQ(reference::pow(-1, 5001), -1);
}

TEST(BuiltinReferences, TrigonometryIsAccurateAtAnySize) {
  // The double that is nearest to a multiple of π/2.
  EXPECT_NEAR(static_cast<double>(reference::cos(std::scalbn(6381956970095103.0L, 797))),
              -4.6871659242546276e-19, 1e-34);
  EXPECT_NEAR(static_cast<double>(reference::sin(1e22)), -0.8522008497671888, 1e-16);
  if (test::kOnWindows) GTEST_SKIP() << "MinGW's sinl is no reference";
  for (const Bits bits : edge_values(kDouble)) {
    const Real x = to_real(kDouble, bits);
    if (!std::isfinite(x)) continue;
    ASSERT_LE(std::fabs(reference::sin(x) - std::sin(x)), ulp_of(kDouble, std::sin(x)) / 64) << x;
    ASSERT_LE(std::fabs(reference::tan(x) - std::tan(x)), ulp_of(kDouble, std::tan(x)) / 64) << x;
  }
}

TEST(BuiltinReferences, GiveTheSpecialValuesOfTheSpecification) {
  const std::vector<std::pair<Real, Real>> cases{{reference::sinpi(3), 0},
                                                 {reference::sinpi(-2), -0.0L},
                                                 {reference::cospi(1.5), 0},
                                                 {reference::tanpi(1), -0.0L},
                                                 {reference::tanpi(-1), 0},
                                                 {reference::tanpi(2.5), kInfinity},
                                                 {reference::tanpi(1.5), -kInfinity},
                                                 {reference::atan2pi(-0.0L, -0.0L), -1},
                                                 {reference::atan2pi(kInfinity, -kInfinity), 0.75},
                                                 {reference::powr(-0.0L, -3), kInfinity},
                                                 {reference::powr(0, 0), kNan},
                                                 {reference::powr(1, kInfinity), kNan},
                                                 {reference::rootn(-0.0L, -3), -kInfinity},
                                                 {reference::rootn(-27, 3), -3},
                                                 {reference::rootn(-4, 2), kNan},
                                                 {reference::rootn(2, 0), kNan}};
  for (std::size_t i = 0; i < cases.size(); ++i) {
    EXPECT_TRUE(allows_float(correctly_rounded(kFloat, cases[i].second), cases[i].first)) << "case " << i;
  }
  EXPECT_EQ(reference::remquo_quotient(-7, 2), -4);
  EXPECT_EQ(reference::remquo_quotient(1000, -1), -(1000 % 128));
}

TEST(BuiltinReferences, KnowIntegerResultsAndWhatIsUndefined) {
  const Definitions checks = integer_checks();
  EXPECT_EQ(best_of(checks, "integer/mad_sat/long", {0, -1, 0}), 0);
  EXPECT_EQ(best_of(checks, "integer/mad_sat/long", {1, -1, lowest(kLong)}), kLong.least());
  EXPECT_EQ(best_of(checks, "integer/mad_sat/ulong", {-1, -1, 1}), kUlong.greatest());
  EXPECT_EQ(best_of(checks, "integer/mul_hi/ulong", {-1, -1}), kUlong.greatest() - 1);
  EXPECT_EQ(best_of(checks, "integer/abs_diff/char", {-128, 127}), 255);
  EXPECT_EQ(best_of(checks, "integer/rotate/uchar", {129, 9}), 3);
  EXPECT_EQ(best_of(checks, "integer/shift_left/uchar", {1, 9}), 0) << "a scalar is shifted as an int";
  EXPECT_FALSE(expected_of(checks, "integer/divide/int", {lowest(kInt), -1}));
  EXPECT_FALSE(expected_of(checks, "integer/add/int", {highest(kInt), 1}));
  EXPECT_FALSE(expected_of(checks, "integer/clamp/int", {0, 2, 1}));
}

TEST(BuiltinReferences, KnowConversions) {
  const Definitions checks = conversion_checks();
  EXPECT_EQ(best_of(checks, "conversion/convert_int_sat/float", {kNan}), 0);
  EXPECT_EQ(best_of(checks, "conversion/convert_ulong_sat/float", {0x1p64L}), kUlong.greatest());
  EXPECT_EQ(best_of(checks, "conversion/convert_int_rte/float", {2.5}), 2);
  EXPECT_EQ(best_of(checks, "conversion/convert_float_rtz/uint", {highest(kUint)}),
            float_bits(0x1.fffffep31L));
  EXPECT_FALSE(expected_of(checks, "conversion/convert_int/float", {0x1p31L}));
}

TEST(BuiltinReferences, AllowFlushingOnlyWhereTheDeviceSaysSo) {
  const Definitions checks = math_checks();
  Rules flushing;
  flushing.floats[1].has_subnormals = false;
  const auto allows = [&](const std::string& name, const std::vector<Real>& arguments, const Rules& rules,
                          Real actual) {
    const std::optional<Expected> expected = expected_of(checks, name, arguments, rules);
    return expected && allows_float(*expected, actual);
  };
  EXPECT_FALSE(allows("math/multiply/float", {FLT_MIN, 0.5}, {}, 0));
  EXPECT_TRUE(allows("math/multiply/float", {FLT_MIN, 0.5}, flushing, -0.0L));
  EXPECT_FALSE(allows("math/multiply/float", {FLT_MIN, 2}, flushing, 0));
  EXPECT_FALSE(allows("math/log/float", {FLT_TRUE_MIN}, {}, -kInfinity));
  EXPECT_TRUE(allows("math/log/float", {FLT_TRUE_MIN}, flushing, -kInfinity));
  // The limits do not apply to prescribed results.
  EXPECT_TRUE(allows("math/sin/float", {-0.0L}, flushing, -0.0L));
  EXPECT_FALSE(allows("math/sin/float", {-0.0L}, flushing, 0));
  EXPECT_FALSE(allows("math/exp/float", {0}, {}, 1 + FLT_EPSILON));
  EXPECT_TRUE(allows("math/exp2/float", {1}, {}, 2 + 6 * FLT_EPSILON));
  EXPECT_FALSE(allows("math/exp2/float", {1}, {}, 2 + 8 * FLT_EPSILON));
}

TEST(BuiltinReferences, AReproducersRangeHoldsJustTheRightResults) {
  Random random("ranges", 1);
  for (int i = 0; i < 3000; ++i) {
    const Real value = to_real(kFloat, random_value(kFloat, i % kStyles, {}, 0, random)) * 1.01L;
    if (std::isnan(value) || std::fabs(value) < FLT_MIN) continue;
    const Expected expected = within_ulps(kFloat, value, 4);
    for (int step = -12; step <= 12; ++step) {
      const Bits actual = expected.bits + step;
      ASSERT_EQ(range_without(kFloat, expected, actual).holds(actual),
                judge(kFloat, expected, actual).is_right)
          << value << ' ' << step;
    }
  }
}

TEST(BuiltinTables, NameEachCheckOnceAndEachGroupHasQuickOnes) {
  std::set<std::string> names;
  for (const auto& [group, batches] : {std::pair{"integer/", integer_batches()},
                                       {"math/", math_batches()},
                                       {"conversion/", conversion_batches()},
                                       {"vector/", vector_batches()},
                                       {"glsl/", glsl_batches()}}) {
    EXPECT_TRUE(batches.front().checks.front().is_quick) << group;
    for (const Batch& batch : batches) {
      for (const Check& check : batch.checks) {
        EXPECT_TRUE(check.name.starts_with(group)) << check.name;
        EXPECT_TRUE(names.insert(check.name).second) << check.name;
      }
    }
  }
  for (const char* name : {"integer/mad_sat/long", "math/sin/double", "math/native_sin/float",
                           "conversion/convert_uchar_sat_rte/half", "vector/vstorea_half_rtn/double",
                           "glsl/bitfieldInsert/uint"}) {
    EXPECT_TRUE(names.contains(name)) << name;
  }
}

}  // namespace
}  // namespace clscope::features::builtins
