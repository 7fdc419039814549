// The math functions of OpenCL C 1.2, section 6.12.2, that may be some ULP off. The limits are those of
// section 7.4 and of cl_khr_fp16.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "features/builtins/function.hpp"
#include "features/builtins/reference_math.hpp"
#include "features/builtins/tables.hpp"

namespace clscope::features::builtins {
namespace {

/// Where section 7.5 or C99's annex F prescribes a result, which must then be exact. An infinite argument
/// always does, if the result can be represented.
enum : unsigned {
  kAtZero = 1,   ///< An argument is zero.
  kAtRoots = 2,  ///< The result is zero.
  kAtOne = 4,    ///< The first argument is 1.
};

enum class Arguments { kOne, kTwo, kOneAndInt };

struct Approximation {
  std::string_view name;
  double ulps;       ///< For float and double.
  double half_ulps;  ///< For the type half.
  Real (*value)(Real, Real);
  Interval interval = {};
  unsigned prescribed = kAtZero;
  Arguments arguments = Arguments::kOne;
};

/// Stands for the arguments at which an exponential is neither zero nor infinite.
constexpr Interval kExponents{0, 0};

const std::vector<Approximation>& approximations() {
  using enum Arguments;
  constexpr unsigned kAtZeroAndRoots = kAtZero | kAtRoots;
  static const std::vector<Approximation> table{
      {"acos", 4, 2, [](Real x, Real) { return std::acos(x); }, {-1, 1}, kAtRoots},
      {"acosh", 4, 2, [](Real x, Real) { return std::acosh(x); }, {1, 10}, kAtRoots},
      {"acospi", 5, 2, [](Real x, Real) { return std::acos(x) / kPi; }, {-1, 1}, kAtRoots},
      {"asin", 4, 2, [](Real x, Real) { return std::asin(x); }, {-1, 1}},
      {"asinh", 4, 2, [](Real x, Real) { return std::asinh(x); }},
      {"asinpi", 5, 2, [](Real x, Real) { return std::asin(x) / kPi; }, {-1, 1}},
      {"atan", 5, 2, [](Real x, Real) { return std::atan(x); }},
      {"atan2", 6, 2, [](Real y, Real x) { return std::atan2(y, x); }, {}, kAtZero, kTwo},
      {"atan2pi", 6, 2, reference::atan2pi, {}, kAtZero, kTwo},
      {"atanh", 5, 2, [](Real x, Real) { return std::atanh(x); }, {-1, 1}},
      {"atanpi", 5, 2, [](Real x, Real) { return reference::atan2pi(x, 1); }},
      {"cbrt", 2, 2, [](Real x, Real) { return std::cbrt(x); }},
      {"cos", 4, 2, [](Real x, Real) { return reference::cos(x); }, {-200, 200}},
      {"cosh", 4, 2, [](Real x, Real) { return std::cosh(x); }, kExponents},
      {"cospi", 4, 2, [](Real x, Real) { return reference::cospi(x); }, {}, kAtZeroAndRoots},
      {"degrees", 2, 2, [](Real x, Real) { return x * (180 / kPi); }, {}, 0},
      {"erf", 16, 4, [](Real x, Real) { return std::erf(x); }},
      {"erfc", 16, 4, [](Real x, Real) { return std::erfc(x); }, {0, 28}, 0},
      {"exp", 3, 2, [](Real x, Real) { return std::exp(x); }, kExponents},
      {"exp10", 3, 2, [](Real x, Real) { return std::pow(Real{10}, x); }, kExponents},
      {"exp2", 3, 2, [](Real x, Real) { return std::exp2(x); }, kExponents},
      {"expm1", 3, 2, [](Real x, Real) { return std::expm1(x); }, kExponents},
      {"hypot", 4, 2, [](Real x, Real y) { return std::hypot(x, y); }, {}, kAtZero, kTwo},
      {"lgamma", kNoLimit, kNoLimit, [](Real x, Real) { return std::lgamma(x); }, {-40, 40}, kAtZeroAndRoots},
      {"log", 3, 2, [](Real x, Real) { return std::log(x); }, {0, 4}, kAtZeroAndRoots},
      {"log10", 3, 2, [](Real x, Real) { return std::log10(x); }, {0, 4}, kAtZeroAndRoots},
      {"log1p", 2, 2, [](Real x, Real) { return std::log1p(x); }, {-1, 3}},
      {"log2", 3, 2, [](Real x, Real) { return std::log2(x); }, {0, 4}, kAtZeroAndRoots},
      {"pow", 16, 4, reference::pow, {0, 30}, kAtZero | kAtOne, kTwo},
      {"pown", 16, 4, reference::pow, {}, kAtZero, kOneAndInt},
      {"powr", 16, 4, reference::powr, {0, 30}, kAtZero | kAtOne, kTwo},
      {"radians", 2, 2, [](Real x, Real) { return x * (kPi / 180); }, {-720, 720}, 0},
      {"rootn", 16, 4, reference::rootn, {}, kAtZero, kOneAndInt},
      {"rsqrt", 2, 1, [](Real x, Real) { return 1 / std::sqrt(x); }, {0, 4}},
      {"sin", 4, 2, [](Real x, Real) { return reference::sin(x); }, {-200, 200}},
      {"sinh", 4, 2, [](Real x, Real) { return std::sinh(x); }, kExponents},
      {"sinpi", 4, 2, [](Real x, Real) { return reference::sinpi(x); }, {}, kAtZeroAndRoots},
      {"sqrt", 3, 1.5, [](Real x, Real) { return std::sqrt(x); }, {0, 4}},
      {"tan", 5, 2, [](Real x, Real) { return reference::tan(x); }, {-200, 200}},
      {"tanh", 5, 2, [](Real x, Real) { return std::tanh(x); }},
      {"tanpi", 6, 2, [](Real x, Real) { return reference::tanpi(x); }, {}, kAtZeroAndRoots},
      {"tgamma", 16, 4, [](Real x, Real) { return std::tgamma(x); }, {-185, 172}},
      // These two are operators, and functions only with the prefixes half_ and native_.
      {"divide", 2.5, 1, [](Real x, Real y) { return x / y; }, {}, kAtZero, kTwo},
      {"recip", 2.5, 1, [](Real x, Real) { return 1 / x; }},
  };
  return table;
}

const Approximation& approximation_named(std::string_view name) {
  return *std::ranges::find(approximations(), name, &Approximation::name);
}

double limit_of(const Approximation& entry, const Call& call) {
  const bool is_embedded = call.rules.is_embedded;
  if (call.result == kHalf) return entry.half_ulps + (is_embedded ? 1 : 0);
  if (!is_embedded || call.result == kDouble) return entry.ulps;
  return entry.name == "divide" || entry.name == "recip" ? 3 : std::max(entry.ulps, 4.0);
}

Expected approximated(const Approximation& entry, const Call& call, double ulps) {
  const Real x = call.real(0);
  const Real y = entry.arguments == Arguments::kOne ? x : call.real(1);
  const Real value = entry.value(x, y);
  const auto has = [&](unsigned place) { return (entry.prescribed & place) != 0; };
  const bool is_prescribed = std::isinf(x) || std::isinf(y) || std::isnan(value) ||
                             (has(kAtZero) && (x == 0 || y == 0)) || (has(kAtRoots) && value == 0) ||
                             (has(kAtOne) && x == 1);
  Expected expected = within_ulps(call.result, value, ulps);
  // With no limit, only this keeps the poles checked.
  const bool is_exact = is_prescribed || (ulps == kNoLimit && std::isinf(value));
  if (is_exact && (std::isnan(value) || to_real(call.result, expected.bits) == value)) {
    return exactly(call.result, expected.bits);
  }
  return expected;
}

/// Powers whose results are finite magnify the error of the logarithm most.
void choose_finite_power(Scalar type, Scalar exponent_type, Row& row, Random& random) {
  const Real most = greatest_exponent(type);
  const Real power =
      random.uniform(-most - precision(type), most + 1) / std::log2(std::fabs(to_real(type, row[0])));
  if (std::fabs(power) < highest(exponent_type)) row[1] = from_real(exponent_type, power);
}

Function function_of(const Approximation& entry, std::string_view prefix, Scalar type) {
  const bool is_unary = entry.arguments == Arguments::kOne;
  Function function{
      .code = fmt::format("{}{}({})", prefix, entry.name, is_unary ? "a" : "a, b"),
      .arguments = {type},
      .results = {type},
      .reference = [&entry](const Call& call) { return approximated(entry, call, limit_of(entry, call)); },
      .folded_calls = 2,
      .random_rows = 9216,
      .interval = entry.interval};
  if (!is_unary) function.arguments.push_back(entry.arguments == Arguments::kTwo ? type : kInt);
  if (entry.interval.least == entry.interval.most) {
    const Real most = (greatest_exponent(type) + precision(type)) /
                      std::log2(std::fabs(entry.name == "exp2"    ? 2
                                          : entry.name == "exp10" ? 10
                                                                  : std::numbers::e_v<Real>));
    function.interval = {-most, most};
  }
  if (entry.name.starts_with("pow")) {
    function.make_harder = [type, exponent_type = function.arguments[1]](Row& row, Random& random) {
      choose_finite_power(type, exponent_type, row, random);
    };
  }
  return function;
}

/// The constants for which compilers replace a function with a cheaper one.
void add_telling_constants(Function& function, const Approximation& entry) {
  if (entry.name == "pow" || entry.name == "powr") {
    function.with_constants(1, {0, 1, 2, -1, 0.5, -0.5, 3}).with_constants(0, {2, 10});
  } else if (entry.name == "divide") {
    function.with_constants(1, {1, -1, 2, 3, 0.1L, 0, highest(function.results[0])})
        .with_constants(0, {0, 1, -1});
  } else if (entry.arguments == Arguments::kOneAndInt) {
    function.with_constants(1, {0, 1, 2, 3, -1, -2});
  } else if (entry.arguments == Arguments::kTwo) {
    function.with_constants(1, {0, 1});
  }
}

Function full_precision(const Approximation& entry, Scalar type) {
  Function function = function_of(entry, "", type);
  add_telling_constants(function, entry);
  // For doubles these two are correctly rounded, as they are on the host.
  if (entry.name == "divide") {
    function.code = "a / b";
    function.scalar_overloads = {kB};
    if (type == kDouble) {
      function.reference = [](const Call& c) {
        return c.rounded(to_double(kDouble, c.bits[0]) / to_double(kDouble, c.bits[1]));
      };
    }
  } else if (entry.name == "sqrt" && type == kDouble) {
    function.reference = [](const Call& c) { return c.rounded(std::sqrt(to_double(kDouble, c.bits[0]))); };
  }
  return function;
}

Function half_precision(const Approximation& entry) {
  Function function = function_of(entry, "half_", kFloat);
  const bool is_periodic = entry.name == "sin" || entry.name == "cos" || entry.name == "tan";
  function.reference = [&entry, is_periodic](const Call& call) {
    return is_periodic && std::fabs(call.real(0)) > 0x1p16L ? Expected{} : approximated(entry, call, 8192);
  };
  function.may_always_flush = true;
  function.random_rows = 2304;
  return function;
}

/// Its range and its error are the implementation's choice, so the error is recorded at everyday arguments.
Function native_precision(const Approximation& entry) {
  Function function = function_of(entry, "native_", kFloat).briefly();
  function.reference = [&entry](const Call& call) {
    for (std::size_t i = 0; i < call.types.size(); ++i) {
      const Real argument = call.real(static_cast<int>(i));
      if (!(argument >= 0x1p-6L && argument <= 16)) return Expected{};
    }
    return within_ulps(kFloat, approximated(entry, call, kNoLimit).value, kNoLimit);
  };
  function.random_rows = 1152;
  return function;
}

}  // namespace

Definitions math_checks() {
  Definitions checks;
  const auto add = [&](std::string_view name, Scalar type, std::vector<Function> functions) {
    const bool is_quick = type != kHalf && checks.size() % 5 == 0;
    checks.push_back(define(check_name("math", name, type), is_quick, std::move(functions)));
  };
  for (const Scalar type : {kFloat, kDouble, kHalf}) {
    for (const Approximation& entry : approximations()) {
      if (entry.name != "recip") add(entry.name, type, {full_precision(entry, type)});
    }

    const Approximation& sine = approximation_named("sin");
    const Approximation& cosine = approximation_named("cos");
    Function sincos = function_of(sine, "", type);
    sincos.code = "sincos(a, POINTER)";
    sincos.results = {type, type};
    sincos.reference = [&sine, &cosine](const Call& call) {
      return Answer(approximated(sine, call, limit_of(sine, call)),
                    approximated(cosine, call, limit_of(cosine, call)));
    };
    add("sincos", type, in_each_address_space(sincos));

    const Approximation& lgamma = approximation_named("lgamma");
    Function lgamma_r = function_of(lgamma, "", type);
    lgamma_r.code = "lgamma_r(a, POINTER)";
    lgamma_r.results = {type, kInt};
    lgamma_r.reference = [&lgamma](const Call& call) {
      const Real x = call.real(0);
      // At the poles the specification asks for a sign of 0, but piglit asks for 1, as C does.
      const bool has_sign = std::isfinite(x) && (x > 0 || x != std::floor(x));
      const int sign = x > 0 || reference::sinpi(x) > 0 ? 1 : -1;
      return Answer(approximated(lgamma, call, kNoLimit),
                    has_sign ? exactly(kInt, from_integer(kInt, sign)) : Expected{});
    };
    add("lgamma_r", type, in_each_address_space(lgamma_r));
  }
  for (const char* name : {"cos", "divide", "exp", "exp2", "exp10", "log", "log2", "log10", "powr", "recip",
                           "rsqrt", "sin", "sqrt", "tan"}) {
    add(fmt::format("half_{}", name), kFloat, {half_precision(approximation_named(name))});
    add(fmt::format("native_{}", name), kFloat, {native_precision(approximation_named(name))});
  }
  add_exact_math(checks);
  add_geometric_functions(checks);
  return checks;
}

}  // namespace clscope::features::builtins
