#include <gmock/gmock.h>

#include "core/sources.hpp"

namespace clscope {
namespace {

// OpenCL C 1.2 forbids them. PoCL's compiler accepts them all the same, and NVIDIA's does not.
TEST(KernelText, HasNoVariadicMacro) {
  int kernels = 0;
  for (const auto& [name, text] : embedded_files()) {
    if (!name.ends_with(".cl")) continue;
    ++kernels;
    EXPECT_EQ(text.find("__VA_ARGS__"), std::string_view::npos) << name;
  }
  EXPECT_GT(kernels, 50);
}

}  // namespace
}  // namespace clscope
