// The integer functions of OpenCL C 1.2, section 6.12.3, and the operators of section 6.3.

#include <algorithm>
#include <bit>

#include "features/builtins/function.hpp"
#include "features/builtins/tables.hpp"

namespace clscope::features::builtins {
namespace {

Wide absolute(Wide value) { return value < 0 ? -value : value; }

/// It wraps for two large ulongs, and its bits are still right.
Wide product_of(const Call& call) {
  return static_cast<Wide>(static_cast<UnsignedWide>(call.integer(0)) *
                           static_cast<UnsignedWide>(call.integer(1)));
}

Wide high_half_of_product(const Call& call) { return product_of(call) >> call.result.bits(); }

Answer mad_sat_of(const Call& call) {
  const Wide product = product_of(call);
  const bool overflows_ulong = call.result == kUlong && product >> 64 != 0;
  return call.saturated(overflows_ulong ? Wide{1} << 64 : product + call.integer(2));
}

Answer rotation_of(const Call& call) {
  const int bits = call.result.bits();
  const Wide value = call.bits[0];
  const Bits count = call.bits[1] % bits;
  return call.wrapped(value << count | value >> (bits - count));
}

/// The result of an operator that computes in `type`, in which a signed overflow is undefined.
Answer computed_in(Scalar type, const Call& call, Wide value) {
  const bool overflows = value < to_wide(type, type.least()) || value > to_wide(type, type.greatest());
  return type.is_signed && overflows ? Answer{} : call.wrapped(value);
}

/// `product + addend`, as mad_hi and mad24 are defined. Narrow types are promoted, and so cannot overflow.
Answer added_to(const Call& call, Wide product, Wide addend) {
  const Scalar type = call.result;
  return computed_in(type.bytes < 4 ? kInt : type, call, to_wide(type, call.wrapped(product).bits) + addend);
}

/// mul24 and mad24 are defined for factors of 24 bits.
Answer product24_plus(const Call& call, Wide addend) {
  const Wide least = call.result.is_signed ? -0x800000 : 0;
  const auto fits = [&](int argument) {
    return call.integer(argument) >= least && call.integer(argument) <= least + 0xFFFFFF;
  };
  return fits(0) && fits(1) ? added_to(call, product_of(call), addend) : Answer{};
}

/// The type in which an operator computes. Scalars narrower than an int are promoted, and vectors are not.
Scalar promoted(Scalar type, bool is_vector) { return is_vector || type.bytes >= 4 ? type : kInt; }

bool can_divide(Scalar type, const Call& call) {
  return call.integer(1) != 0 &&
         computed_in(type, call, call.integer(0) / call.integer(1)).results[0].is_defined();
}

class IntegerTable {
 public:
  IntegerTable(Definitions& checks, Scalar type) : checks_(checks), type_(type) {}

  void add_functions() {
    const Scalar as_unsigned = integer_scalar(type_.bytes, false);
    Function abs = call("abs(a)", 1, [](const Call& c) { return c.wrapped(absolute(c.integer(0))); });
    Function abs_diff = call("abs_diff(a, b)", 2,
                             [](const Call& c) { return c.wrapped(absolute(c.integer(0) - c.integer(1))); });
    abs.results = abs_diff.results = {as_unsigned};
    add(abs);
    add(abs_diff);
    add(call("add_sat(a, b)", 2, [](const Call& c) { return c.saturated(c.integer(0) + c.integer(1)); }));
    add(call("sub_sat(a, b)", 2, [](const Call& c) { return c.saturated(c.integer(0) - c.integer(1)); }));
    add(call("hadd(a, b)", 2, [](const Call& c) { return c.wrapped((c.integer(0) + c.integer(1)) >> 1); }));
    add(call("rhadd(a, b)", 2,
             [](const Call& c) { return c.wrapped((c.integer(0) + c.integer(1) + 1) >> 1); }));
    add(call("clz(a)", 1,
             [](const Call& c) { return c.wrapped(std::countl_zero(c.bits[0]) - 64 + c.result.bits()); }));
    add(call("popcount(a)", 1, [](const Call& c) { return c.wrapped(std::popcount(c.bits[0])); }));
    add(call("mul_hi(a, b)", 2, [](const Call& c) { return c.wrapped(high_half_of_product(c)); }));
    add(call("mad_hi(a, b, c)", 3,
             [](const Call& c) { return added_to(c, high_half_of_product(c), c.integer(2)); }));
    add(call("mad_sat(a, b, c)", 3, mad_sat_of));
    add(call("rotate(a, b)", 2, rotation_of).with_constants(1, shift_counts()));
    add_ordering_functions();
    if (type_.bytes < 8) {
      Function upsample = call("upsample(a, b)", 2, [](const Call& c) {
        return c.wrapped(c.integer(0) << c.types[0].bits() | c.integer(1));
      });
      upsample.arguments[1] = as_unsigned;
      upsample.results = {integer_scalar(2 * type_.bytes, type_.is_signed)};
      add(upsample);
    }
    if (type_.bytes == 4) {
      add(call("mul24(a, b)", 2, [](const Call& c) { return product24_plus(c, 0); }));
      add(call("mad24(a, b, c)", 3, [](const Call& c) { return product24_plus(c, c.integer(2)); }));
    }
  }

  void add_operators() {
    const std::vector<Real> factors{3, 7, -7, 10, 16, -16, 127, 641};
    add_operator("add", "a + b", 2,
                 [](Scalar in, const Call& c) { return computed_in(in, c, c.integer(0) + c.integer(1)); });
    add_operator("subtract", "a - b", 2,
                 [](Scalar in, const Call& c) { return computed_in(in, c, c.integer(0) - c.integer(1)); });
    add_operator(
        "multiply", "a * b", 2, [](Scalar in, const Call& c) { return computed_in(in, c, product_of(c)); },
        factors);
    add_operator(
        "divide", "a / b", 2,
        [](Scalar in, const Call& c) {
          return can_divide(in, c) ? c.wrapped(c.integer(0) / c.integer(1)) : Answer{};
        },
        factors);
    add_operator(
        "remainder", "a % b", 2,
        [](Scalar in, const Call& c) {
          return can_divide(in, c) ? c.wrapped(c.integer(0) % c.integer(1)) : Answer{};
        },
        factors);
    add_operator("negate", "-a", 1,
                 [](Scalar in, const Call& c) { return computed_in(in, c, -c.integer(0)); });
    add_operator("increment", "r = a;\nr++;", 1,
                 [](Scalar in, const Call& c) { return computed_in(in, c, c.integer(0) + 1); });
    add_operator("decrement", "r = a;\n--r;", 1,
                 [](Scalar in, const Call& c) { return computed_in(in, c, c.integer(0) - 1); });
    add_operator(
        "shift_left", "a << b", 2,
        [](Scalar in, const Call& c) { return c.wrapped(c.integer(0) << c.bits[1] % in.bits()); },
        shift_counts());
    add_operator(
        "shift_right", "a >> b", 2,
        [](Scalar in, const Call& c) { return c.wrapped(c.integer(0) >> c.bits[1] % in.bits()); },
        shift_counts());
    add("and", {call("a & b", 2, [](const Call& c) { return c.wrapped(c.bits[0] & c.bits[1]); })});
    add("or", {call("a | b", 2, [](const Call& c) { return c.wrapped(c.bits[0] | c.bits[1]); })});
    add("xor", {call("a ^ b", 2, [](const Call& c) { return c.wrapped(c.bits[0] ^ c.bits[1]); })});
    add("not", {call("~a", 1, [](const Call& c) { return c.wrapped(~c.bits[0]); })});
  }

  void add_comparisons() {
    add_test("equal", "a == b", [](const Call& c) { return c.integer(0) == c.integer(1); });
    add_test("not_equal", "a != b", [](const Call& c) { return c.integer(0) != c.integer(1); });
    add_test("less", "a < b", [](const Call& c) { return c.integer(0) < c.integer(1); });
    add_test("less_equal", "a <= b", [](const Call& c) { return c.integer(0) <= c.integer(1); });
    add_test("greater", "a > b", [](const Call& c) { return c.integer(0) > c.integer(1); });
    add_test("greater_equal", "a >= b", [](const Call& c) { return c.integer(0) >= c.integer(1); });
    add_test("logical_and", "a && b", [](const Call& c) { return c.bits[0] != 0 && c.bits[1] != 0; });
    add_test("logical_or", "a || b", [](const Call& c) { return c.bits[0] != 0 || c.bits[1] != 0; });
    add("logical_not", predicate("!a", {type_}, [](const Call& c) { return c.bits[0] == 0; }));
  }

  /// Expressions that optimizers recognize, and replace with one instruction or with nothing.
  void add_idioms() {
    std::vector<Function> idioms;
    const auto idiom = [&](const std::string& code, int arguments, Reference reference) {
      const std::string text = replace_all(code, "BITS", std::to_string(type_.bits()));
      idioms.push_back(call(text, arguments, std::move(reference)).briefly());
      idioms.back().widths = {1};
      idioms.back().edge_rows = 2304;
    };
    idiom("a < b ? a : b", 2, [](const Call& c) { return c.wrapped(std::min(c.integer(0), c.integer(1))); });
    idiom("(a > b) - (a < b)", 2,
          [](const Call& c) { return c.wrapped(std::clamp<Wide>(c.integer(0) - c.integer(1), -1, 1)); });
    idiom("(a & b) | (~a & c)", 3,
          [](const Call& c) { return c.wrapped((c.bits[0] & c.bits[1]) | (~c.bits[0] & c.bits[2])); });
    idiom("(a >> 3) << 3", 1, [](const Call& c) { return c.wrapped(c.integer(0) & ~7); });
    idiom("($)(a << 3) >> 5", 1,
          [](const Call& c) { return c.wrapped(to_wide(c.result, c.bits[0] << 3 & c.result.mask()) >> 5); });
    idiom("(a >> (BITS - 8)) & 0xFF", 1,
          [](const Call& c) { return c.wrapped(c.bits[0] >> (c.result.bits() - 8)); });
    idiom("(char)(a >> (BITS / 2))", 1, [](const Call& c) {
      return c.wrapped(to_wide(kChar, static_cast<Bits>(c.integer(0) >> c.result.bits() / 2) & 0xFF));
    });
    idiom("(a >> 5) >> (BITS - 2)", 1,
          [](const Call& c) { return c.wrapped(c.integer(0) >> (c.result.bits() + 3)); });
    idiom("(a & b) + ((a ^ b) >> 1)", 2,
          [](const Call& c) { return c.wrapped((c.integer(0) + c.integer(1)) >> 1); });
    idiom("min(max(a, ($)3), ($)100)", 1,
          [](const Call& c) { return c.wrapped(std::clamp<Wide>(c.integer(0), 3, 100)); });
    idiom("a % 3 == 0", 1, [](const Call& c) { return c.wrapped(c.integer(0) % 3 == 0 ? 1 : 0); });
    idiom("a - a / 10 * 10", 1, [](const Call& c) { return c.wrapped(c.integer(0) % 10); });
    idiom("abs(a) > 5", 1, [](const Call& c) { return c.wrapped(absolute(c.integer(0)) > 5 ? 1 : 0); });
    if (!type_.is_signed) {
      idiom("a << (b & (BITS - 1)) | a >> (-b & (BITS - 1))", 2, rotation_of);
      idiom("($)(a + b) < a ? ($)-1 : a + b", 2,
            [](const Call& c) { return c.saturated(c.integer(0) + c.integer(1)); });
      idiom("a > b ? a - b : 0", 2, [](const Call& c) { return c.saturated(c.integer(0) - c.integer(1)); });
      idiom("a > b ? a - b : b - a", 2,
            [](const Call& c) { return c.wrapped(absolute(c.integer(0) - c.integer(1))); });
    }
    add("idioms", std::move(idioms));
  }

 private:
  [[nodiscard]] std::vector<Real> shift_counts() const {
    const Real bits = type_.bits();
    return {8, 24, bits / 2, bits - 1, bits, bits + 1};
  }

  /// With the constants for which a compiler is likeliest to have a rule.
  [[nodiscard]] Function call(std::string code, int arguments, Reference reference) const {
    Function function{std::move(code), std::vector(arguments, type_), {type_}, std::move(reference)};
    if (arguments > 1) {
      function.with_constants(0, {0, -1}).with_constants(1, {0, 1, -1, 2, to_real(type_, sign_bit(type_))});
    }
    if (arguments > 2) function.with_constants(2, {0, -1});
    function.folded_calls = 6;
    return function;
  }

  void add(const Function& function) { add(function.code.substr(0, function.code.find('(')), {function}); }

  /// Each function is quick for one type, and the types take turns.
  void add(std::string_view name, std::vector<Function> functions) {
    const bool is_quick = kIntegerScalars[added_++ % kIntegerScalars.size()] == type_ || name == "mad_sat";
    checks_.push_back(define(check_name("integer", name, type_), is_quick, std::move(functions)));
  }

  void add_ordering_functions() {
    Function min =
        call("min(a, b)", 2, [](const Call& c) { return c.wrapped(std::min(c.integer(0), c.integer(1))); });
    Function max =
        call("max(a, b)", 2, [](const Call& c) { return c.wrapped(std::max(c.integer(0), c.integer(1))); });
    min.scalar_overloads = max.scalar_overloads = {kB};
    Function clamp = call("clamp(a, b, c)", 3, [](const Call& c) {
      if (c.integer(1) > c.integer(2)) return Answer{};
      return Answer(c.wrapped(std::clamp(c.integer(0), c.integer(1), c.integer(2))));
    });
    clamp.scalar_overloads = {kB | kC};
    clamp.constants = {{kVaries, 0, 1},      {kVaries, 0, 255},   {kVaries, -128, 127},
                       {kVaries, 5, 5},      {kVaries, 0, 65535}, {kVaries, lowest(type_), highest(type_)},
                       {kVaries, 0, kVaries}};
    for (const Function& function : {min, max, clamp}) add(function);
  }

  /// `reference` is told the type in which the operator computes.
  void add_operator(std::string_view name, const std::string& code, int arguments,
                    const std::function<Answer(Scalar, const Call&)>& reference,
                    const std::vector<Real>& more_constants = {}) {
    std::vector<Function> forms;
    for (const bool is_vector : {false, true}) {
      const Scalar in = promoted(type_, is_vector);
      Function form = call(code, arguments, [=](const Call& c) { return reference(in, c); });
      form.with_constants(1, more_constants);
      form.widths = is_vector ? std::vector{2, 3, 4, 8, 16} : std::vector{1};
      form.folded_calls = 3;
      forms.push_back(std::move(form));
    }
    if (arguments == 2) {
      Function mixed = forms.back().briefly();
      mixed.widths = {3, 4};
      mixed.always_scalar = kB;
      forms.push_back(std::move(mixed));
    }
    add(name, std::move(forms));
  }

  void add_test(std::string_view name, const std::string& code,
                const std::function<bool(const Call&)>& holds) {
    std::vector<Function> forms = predicate(code, {type_, type_}, holds);
    for (Function& form : forms) form.with_constants(1, {0, 1, lowest(type_), highest(type_)});
    add(name, std::move(forms));
  }

  Definitions& checks_;
  Scalar type_;
  std::size_t added_ = 0;
};

}  // namespace

Definitions integer_checks() {
  Definitions checks;
  for (const Scalar type : kIntegerScalars) {
    IntegerTable table(checks, type);
    table.add_operators();
    table.add_comparisons();
    table.add_idioms();
    table.add_functions();
  }
  return checks;
}

}  // namespace clscope::features::builtins
