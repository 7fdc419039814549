#include "platform/files.hpp"

#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/error.hpp"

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

TEST(Files, AWriteFollowsDanglingLinksButNotALoop) {
  const TemporaryFolder folder;
  fs::create_directory(folder.path() / "inner");
  fs::create_symlink("inner/second", folder.path() / "first");
  fs::create_symlink("../real", folder.path() / "inner/second");
  write_file(folder.path() / "first", "new");
  EXPECT_EQ(read_file(folder.path() / "real", 10), "new");
  EXPECT_TRUE(fs::is_symlink(folder.path() / "first") && fs::is_symlink(folder.path() / "inner/second"));
  fs::create_symlink("absent/../loop", folder.path() / "loop");
  EXPECT_THROW(write_file(folder.path() / "loop", ""), UsageError);
}

TEST(Files, AReplacedFileKeepsItsOwnerAndMode) {
  const TemporaryFolder folder;
  const fs::path file = folder.path() / "file";
  const auto owners = geteuid() == 0 ? std::pair<uid_t, gid_t>(1234, 5678) : std::pair(geteuid(), getegid());
  write_file(file, "old");
  ASSERT_EQ(chown(file.c_str(), owners.first, owners.second), 0);
  ASSERT_EQ(chmod(file.c_str(), 0604), 0);
  write_file(file, "new");
  struct stat status = {};
  ASSERT_EQ(stat(file.c_str(), &status), 0);
  EXPECT_EQ(std::pair(status.st_uid, status.st_gid), owners);
  EXPECT_EQ(status.st_mode & ALLPERMS, 0604U);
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

}  // namespace
}  // namespace clscope
