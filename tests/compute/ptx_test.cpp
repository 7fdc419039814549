#include "compute/ptx.hpp"

#include <gmock/gmock.h>

namespace clscope {
namespace {

using testing::ElementsAre;
using testing::Pair;

constexpr std::string_view kModule = R"(
.version 8.0
.func helper() { mul.f32 %f1, %f1, %f1; ret; }
.entry scale_twice(.param .u64 scale_twice_param_0)
{
	mul.f32 %f1, %f1, %f1;
}
.entry scale(
	.param .u64 .ptr .global .align 4 scale_param_0
)
.reqntid 256, 1, 1
{
	.reg .f32 	%f<9>;
	.loc 1 4 2
	mad.lo.s32 	%r1, %r2, %r3, %r4;
	rem.s32 	%r5, %r1, %r2;
	cvt.rn.f32.s32 	%f1, %r5;
$L__BB0_1:
	fma.rn.f32 	%f2, %f1, %f1, %f2;  // add.f32 in a comment; }
	@!%p1 sub.f32 	%f3, %f2, %f1;
	add.s64 	%rd1, %rd1, 4;
	// begin inline asm
	{ .reg .b32 t; mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%f4,%f5,%f6,%f7}, {%r1,%r2},
	    {%r3}, {%f4,%f5,%f6,%f7}; }
	mul.rn.ftz.f32 	%f8, %f3, %f4;
	ret;
}
.entry after() { fma.rn.f32 %f1, %f1, %f1, %f1; }
)";

TEST(Ptx, CountsOnlyTheInstructionsOfTheNamedKernel) {
  EXPECT_THAT(
      count_instructions(kModule, "scale"),
      ElementsAre(Pair("instructions", 9), Pair("fma", 1), Pair("mul", 1), Pair("add", 1),
                  Pair("conversions", 1), Pair("integer mul", 1), Pair("integer div", 1), Pair("matrix", 1)));
}

TEST(Ptx, CountsNothingInOtherText) {
  EXPECT_THAT(count_instructions(kModule, "scal"), testing::IsEmpty());
  EXPECT_THAT(count_instructions("", "scale"), testing::IsEmpty());
}

TEST(Ptx, AModuleThatIsCutShortNeverCountsMore) {
  for (std::size_t length = 0; length < kModule.size(); ++length) {
    for (const auto& [kind, count] : count_instructions(kModule.substr(0, length), "scale"))
      EXPECT_LE(count, 9) << kind;
  }
}

}  // namespace
}  // namespace clscope
