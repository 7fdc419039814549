#include "core/sources.hpp"

#include <gmock/gmock.h>

#include "platform/error.hpp"
#include "platform/files.hpp"

namespace clscope {
namespace {

TEST(Sources, AFolderReplacesIncludedFilesToo) {
  const TemporaryFolder folder;
  EXPECT_THROW(Sources{folder.path()}, UsageError);
  std::filesystem::create_directories(folder.path() / "cl/deformer");
  write_file(folder.path() / "cl/deformer/trigonometry.cl",
             "\xEF\xBB\xBF// mine\r\n#include \"deformer/trigonometry.cl\"\r\n");
  const std::string text = Sources(folder.path()).load("cl/deformer/surface.cl");
  EXPECT_THAT(text,
              testing::AllOf(testing::HasSubstr("\n// mine"), testing::Not(testing::HasSubstr("#include"))));
  write_file(folder.path() / "cl/deformer/surface.cl~", "");
  EXPECT_NO_THROW(Sources{folder.path()});
  write_file(folder.path() / "cl/deformer/surfce.cl", "");
  EXPECT_THROW(Sources{folder.path()}, UsageError);
}

}  // namespace
}  // namespace clscope
