#include "report/roofline.hpp"

#include <gtest/gtest.h>

namespace clscope {
namespace {

Report ceilings(double share_of_copy) {
  return {.results = {{.status = Status::kPass,
                       .rates = {{"gb_per_s", 90}, {"gop_per_s", 7.5}, {"share_of_copy", share_of_copy}}},
                      // What the arithmetic scene writes may stay in a cache.
                      {.status = Status::kPass, .rates = {{"gb_per_s", 400}, {"gop_per_s", 2000}}}}};
}

TEST(Roofline, TakesTheFasterOfTheKernelAndTheCopy) {
  const Roofline roof = roofline_of(ceilings(0.9)).value();
  EXPECT_DOUBLE_EQ(roof.ridge(), 20);
  EXPECT_DOUBLE_EQ(roof.ceiling_at(2), 200);
  EXPECT_DOUBLE_EQ(roof.ceiling_at(50), 2000);
  EXPECT_DOUBLE_EQ(roofline_of(ceilings(1.2)).value().gb_per_s, 90);
}

TEST(Roofline, IsNotDrawnFromAWrongOrUnfinishedRun) {
  Report report = ceilings(1);
  report.results[1].status = Status::kFail;
  EXPECT_FALSE(roofline_of(report));
  EXPECT_FALSE(roofline_of({}));
}

}  // namespace
}  // namespace clscope
