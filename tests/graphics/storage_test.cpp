#include "graphics/storage.hpp"

#include <gtest/gtest.h>

#include "core/error.hpp"
#include "tests/support/view_run.hpp"

namespace clscope {
namespace {

TEST(Storage, GivesNvidiaNoArrayOfTwoGibibytes) {
  test::require_gl();
  const auto real = std::exchange(
      glGetString, [](GLenum) { return reinterpret_cast<const GLubyte*>("NVIDIA Corporation"); });
  EXPECT_THROW(Storage({{1024, 1024, 1024}, 1, Scalar::kF16}, Use::kTexture3d), BeyondDevice);
  EXPECT_THROW(Storage(Layout{{1 << 29}}, Use::kBuffer), BeyondDevice);
  EXPECT_NO_THROW(Storage(Layout{{1 << 20}}, Use::kBuffer));
  glGetString = real;
}

}  // namespace
}  // namespace clscope
