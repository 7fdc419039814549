#include "engine/fault.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/view_run.hpp"

namespace clscope::test {
namespace {

TEST(Injector, AFlippedBitChangesANumberGreatlyAndLeavesItFinite) {
  require_gl();
  for (const Scalar scalar : {Scalar::kF16, Scalar::kF32}) {
    for (const float number : {0.0F, 0.75F, 1.0F, -1.5F, 1.99F, 2.0F, 900.0F}) {
      Array array(Layout{{1, 1}, 1, scalar});
      array.write({}, std::array{number});
      Storage output(array, Use::kBuffer);
      Injector{Fault::kBitflip}.damage(output);
      const double damaged = output.download().number(0);
      EXPECT_TRUE(std::isfinite(damaged) && std::abs(damaged - number) > 0.9) << number << ' ' << damaged;
    }
  }
}

}  // namespace
}  // namespace clscope::test
