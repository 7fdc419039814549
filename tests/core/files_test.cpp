#include "core/files.hpp"

#include <gmock/gmock.h>

#include "core/error.hpp"
#include "core/sources.hpp"

namespace clscope {
namespace {

namespace fs = std::filesystem;

TEST(Files, AWriteFollowsALinkAndLeavesNothingElse) {
  const TemporaryFolder folder;
  write_file(folder.path() / "real", "old");
  fs::create_symlink("real", folder.path() / "link");
  write_file(folder.path() / "link", "new");
  EXPECT_EQ(read_file(folder.path() / "real", 10), "new");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 2);
}

TEST(Files, FailuresNameTheCause) {
  const TemporaryFolder folder;
  write_file(folder.path() / "file", "12345");
  const auto refuses = [](const char* cause) {
    return testing::ThrowsMessage<UsageError>(testing::HasSubstr(cause));
  };
  EXPECT_THAT([&] { write_file(folder.path() / "no" / "file", ""); }, refuses("No such file"));
  EXPECT_THAT([&] { write_file(folder.path(), ""); }, refuses("Is a directory"));
  EXPECT_THAT([&] { write_file("/dev/full", "x"); }, refuses("No space"));
  EXPECT_THAT([&] { read_file(folder.path() / "file", 4); }, refuses("larger than"));
}

TEST(Sources, AFolderReplacesIncludedFilesToo) {
  const TemporaryFolder folder;
  EXPECT_THROW(Sources{folder.path()}, UsageError);
  fs::create_directories(folder.path() / "cl/deformer");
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
