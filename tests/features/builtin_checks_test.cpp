#include <gmock/gmock.h>

#include <algorithm>

#include "features/builtins/glsl_runner.hpp"
#include "features/builtins/opencl_runner.hpp"
#include "features/builtins/opencl_source.hpp"
#include "features/builtins/tables.hpp"
#include "features/program_runner.hpp"
#include "graphics/context.hpp"
#include "graphics/handle.hpp"
#include "tests/support/scene_run.hpp"

namespace clscope::features::builtins {
namespace {

using testing::HasSubstr;

Definitions checks_named(Definitions checks, const std::vector<std::string>& names) {
  std::erase_if(checks,
                [&](const Definition& one) { return std::ranges::count(names, one.check.name) == 0; });
  return checks;
}

Outcome outcome_in(const std::vector<Batch>& batches, const GlInfo* gl = nullptr, std::uint32_t seed = 1) {
  Progress progress;
  const Target target{.device = test::device(), .gl = gl, .seed = seed, .progress = progress};
  return batches.at(0).run(target, std::array<std::size_t, 1>{0}).at(0);
}

Outcome outcome_with(Definitions checks, const std::string& name, const std::string& preamble = "") {
  return outcome_in(opencl_batches(checks_named(std::move(checks), {name}), 1, preamble));
}

/// Some drivers define built-in functions as macros.
std::string replacing(const std::string& function, const std::string& rest) {
  return "#undef " + function + "\n#define " + function + rest + "\n";
}

void expect_pass_then_failure(Definitions (*table)(), const std::string& name, const std::string& fault,
                              const std::string& message) {
  const Outcome right = outcome_with(table(), name);
  EXPECT_EQ(right.failure, "");
  EXPECT_GT(right.checked, 100);
  EXPECT_FALSE(right.reproducer);

  const Outcome wrong = outcome_with(table(), name, fault);
  EXPECT_THAT(wrong.failure, HasSubstr(message));
  EXPECT_EQ(wrong.checked, right.checked);
  EXPECT_NE(wrong.digest, right.digest);
  EXPECT_THAT(wrong.examples.size(), testing::AllOf(testing::Ge(1), testing::Le(8)));
  const Reproducer reproducer = wrong.reproducer.value_or(Reproducer{});
  EXPECT_THAT(reproducer.text, HasSubstr("[test]"));
  EXPECT_LT(reproducer.text.size(), 4000);
}

TEST(BuiltinChecks, CatchAnAverageThatOverflows) {
  expect_pass_then_failure(integer_checks, "integer/hadd/uint", replacing("hadd", "(a, b) ((a + b) >> 1)"),
                           "at widths 1, 2, 3, 4, 8, 16");
}

TEST(BuiltinChecks, CatchAFaultThatOnlyAConstantShows) {
  expect_pass_then_failure(integer_checks, "integer/max/int",
                           replacing("max", "(a, b) ((a > b ? a : b) ^ __builtin_constant_p(b))"),
                           "wrong, with constant arguments at");
}

TEST(BuiltinChecks, CatchARootThatIsAFewUlpOff) {
  expect_pass_then_failure(math_checks, "math/rsqrt/float", replacing("rsqrt", "(a) (1.0000005f / sqrt(a))"),
                           "within 2 ULP");
}

TEST(BuiltinChecks, CatchTheWrongRoundingModeAtOneWidth) {
  expect_pass_then_failure(conversion_checks, "conversion/convert_float_rtp/uint",
                           replacing("convert_float8_rtp", " convert_float8"), "at width 8.");
}

TEST(BuiltinChecks, CatchAStoreThatWritesTooMuch) {
  expect_pass_then_failure(vector_checks, "vector/vstoren/short",
                           replacing("vstore3", "(a, i, p) vstore4(a.xyzz, 0, p + 3 * i)"), "at width 3.");
}

TEST(BuiltinChecks, RecordTheErrorWhereThereIsNoLimit) {
  const Outcome outcome = outcome_with(math_checks(), "math/native_sqrt/float",
                                       replacing("native_sqrt", "(a) (sqrt(a) * 1.01f)"));
  EXPECT_EQ(outcome.failure, "");
  EXPECT_EQ(outcome.unit, "ULP");
  EXPECT_FALSE(outcome.limit);
  EXPECT_GT(outcome.worst_error, 80000);
  EXPECT_EQ(outcome.plot.size(), 48);
  EXPECT_TRUE(std::ranges::is_sorted(outcome.plot, {}, &ErrorPoint::input));
  EXPECT_THAT(outcome.source, HasSubstr("native_sqrt(a)"));
}

TEST(BuiltinChecks, DependOnTheSeedAndNotOnOtherChecks) {
  const Definitions both = checks_named(integer_checks(), {"integer/clz/ushort", "integer/popcount/ushort"});
  const std::vector<Batch> batches = opencl_batches(both, 2);
  Progress progress;
  const std::vector<Outcome> together =
      batches.at(0).run({.device = test::device(), .progress = progress}, std::array<std::size_t, 2>{1, 0});
  EXPECT_EQ(outcome_in(batches).digest, together.at(1).digest);
  EXPECT_NE(outcome_in(batches, nullptr, 2).digest, together.at(1).digest);
}

TEST(BuiltinChecks, EachKindOfReproducerFailsOnlyWithTheFault) {
  std::vector<Bits> inputs;
  std::vector<Expected> results;
  for (int i = 1; i <= 60; ++i) {
    inputs.push_back(from_real(kFloat, i * i));
    results.push_back(within_ulps(kFloat, i, 3));
  }
  const Trials trials{{"a", {{{kFloat}, inputs}}, {{{kFloat}, results}}},
                      {"ROOT(a)", {{{kFloat, 3}, inputs}}, {{{kFloat, 3}, results}}, 3, true}};
  const Fault fault{&trials[1], 0, 17, 2, from_real(kFloat, 55)};
  for (ProgramTest test :
       {test_of_fault(fault, 1), test_of_fault(fault, kGroupSize), test_of_fault_among(trials, fault)}) {
    const std::string source = test.source;
    test.source = "#define ROOT(a) sqrt(a)\n" + source;
    EXPECT_EQ(run_program_test(test::device(), test).failure, "");
    test.source = "#define ROOT(a) (sqrt(a) + (float3)(0, 0, 1))\n" + source;
    EXPECT_NE(run_program_test(test::device(), test).failure, "");
  }
}

TEST(BuiltinChecks, CatchAWrongFunctionOfGlsl) {
  const std::unique_ptr<Context> context = open_offscreen_context();
  const Definitions checks = checks_named(glsl_checks(), {"glsl/floor/float"});
  const Outcome right = outcome_in(shader_batches(checks, 1), &context->info());
  EXPECT_EQ(right.failure, "");
  EXPECT_GT(right.checked, 100);

  const Outcome wrong = outcome_in(shader_batches(checks, 1, "#define floor trunc\n"), &context->info());
  EXPECT_THAT(wrong.failure, HasSubstr("-2.5f, `floor(a)` gave -2.0f, where it must give -3.0f"));
  EXPECT_THAT(wrong.reproducer.value_or(Reproducer{}).text, HasSubstr("probe all"));
  EXPECT_EQ(outcome_in(shader_batches(checks, 1)).unsupported, "OpenGL");
}

TEST(BuiltinChecks, OfGlslRunAfterAProgramThatWasDeletedWhileInUse) {
  const std::unique_ptr<Context> context = open_offscreen_context();
  const GLuint shader = glCreateShader(GL_VERTEX_SHADER);
  const char* source = "#version 330\nvoid main() { gl_Position = vec4(0); }";
  glShaderSource(shader, 1, &source, nullptr);
  glCompileShader(shader);
  const GLuint program = glCreateProgram();
  glAttachShader(program, shader);
  glLinkProgram(program);
  glUseProgram(program);
  glDeleteProgram(program);

  const Definitions checks = checks_named(glsl_checks(), {"glsl/floor/float"});
  EXPECT_EQ(outcome_in(shader_batches(checks, 1), &context->info()).failure, "");
  EXPECT_EQ(glGetError(), GL_NO_ERROR);
}

}  // namespace
}  // namespace clscope::features::builtins
