#include "platform/files.hpp"

#include "platform/win32.hpp"

#include <gmock/gmock.h>

#include <future>
#include <thread>

#include "core/typed_command.hpp"
#include "platform/byte_stream.hpp"
#include "platform/clock.hpp"
#include "platform/environment.hpp"
#include "platform/error.hpp"
#include "platform/file_identity.hpp"
#include "platform/file_system.hpp"

namespace clscope {
namespace {

namespace fs = std::filesystem;

std::ptrdiff_t count_in(const fs::path& folder) { return std::distance(fs::directory_iterator(folder), {}); }

TEST(Files, AWriteReplacesTheFileKeepsItsBytesAndLeavesNothingElse) {
  const TemporaryFolder folder;
  const fs::path file = folder.path() / "café 写真.txt";
  write_file(file, "old");
  write_file(file, "a\nb\r\n\x1A!");
  EXPECT_EQ(read_file(file, 10), "a\nb\r\n\x1A!");
  EXPECT_TRUE(open_existing(folder.path().native() + L"\\caf\u00E9 \u5199\u771F.txt", GENERIC_READ));
  EXPECT_EQ(count_in(folder.path()), 1);
}

TEST(Files, APathMayBeLongerThan260Letters) {
  fs::path deep;
  {
    const TemporaryFolder folder;
    deep = folder.path() / std::string(150, 'a') / std::string(150, 'b');
    fs::create_directories(deep);
    write_file(deep / "file", "text");
    EXPECT_EQ(read_file(deep / "file", 10), "text");
    EXPECT_EQ(count_in(deep), 1);
  }
  EXPECT_FALSE(open_existing(deep, 0));
}

TEST(Files, AWriteWaitsForAReaderThatSoonLetsGoAndElseKeepsTheOldFile) {
  const TemporaryFolder folder;
  const fs::path file = folder.path() / "file";
  write_file(file, "old");
  OwnedHandle reader =
      own(CreateFileW(file.c_str(), GENERIC_READ, FILE_SHARE_READ, nullptr, OPEN_EXISTING, 0, nullptr));
  EXPECT_THROW(write_file(file, "new"), UsageError);
  EXPECT_EQ(read_file(file, 10), "old");
  const std::jthread scanner([&] {
    Sleep(100);
    reader.reset();
  });
  write_file(file, "new");
  EXPECT_EQ(read_file(file, 10), "new");
}

TEST(Files, FailuresAreRefusedAndNulIsADevice) {
  const TemporaryFolder folder;
  EXPECT_THROW(require_writable(folder.path() / "no" / "file"), UsageError);
  EXPECT_THROW(require_writable(folder.path()), UsageError);
  EXPECT_NO_THROW(write_file("NUL", "text"));
}

TEST(Files, AFileHasOneIdentityInAnyCase) {
  const TemporaryFolder folder;
  for (const char* name : {"one", "two"}) write_file(folder.path() / name, "");
  EXPECT_EQ(identity_of(folder.path() / "one").value(), identity_of(folder.path() / "ONE"));
  EXPECT_NE(identity_of(folder.path() / "one"), identity_of(folder.path() / "two"));
  EXPECT_FALSE(identity_of(folder.path() / "three"));
}

TEST(Files, ALockedFolderCanBeWrittenButNotLockedAgain) {
  const TemporaryFolder folder;
  fs::create_directory(folder.path() / "inner");
  {
    const FolderLock lock(folder.path() / "inner", FolderLock::kDoNotWait);
    EXPECT_FALSE(lock.is_held_by_another());
    EXPECT_TRUE(FolderLock(folder.path() / "INNER/", FolderLock::kDoNotWait).is_held_by_another());
    EXPECT_NO_THROW(write_file(folder.path() / "inner/file", ""));
  }
  EXPECT_FALSE(FolderLock(folder.path() / "inner", FolderLock::kDoNotWait).is_held_by_another());
}

TEST(Files, OnlyAnAbandonedTemporaryFolderIsSweptAway) {
  const TemporaryFolder parent;
  const LockedFolder in_use = make_locked_folder(parent.path());
  const fs::path abandoned = make_locked_folder(parent.path()).path;
  fs::create_directory(parent.path() / ".clscope-mine");
  const TemporaryFolder sweeper(parent.path());
  EXPECT_FALSE(exists(abandoned));
  EXPECT_TRUE(exists(in_use.path) && exists(parent.path() / ".clscope-mine"));
}

TEST(ByteStreams, AReadFromAPlaceDoesNotMoveOn) {
  const TemporaryFolder folder;
  write_file(folder.path() / "file", "abcdef");
  ByteReader reader(folder.path() / "file");
  std::string two(2, ' ');
  EXPECT_EQ(reader.read_at(4, std::as_writable_bytes(std::span(two))), 2U);
  EXPECT_EQ(two, "ef");
  EXPECT_EQ(reader.read(std::as_writable_bytes(std::span(two))), 2U);
  EXPECT_EQ(two, "ab");
}

TEST(ByteStreams, TheWaitForASilentPipeCanBeCancelled) {
  const std::string name = fmt::format(R"(\\.\pipe\clscope-test-{})", process_id());
  const OwnedHandle pipe = own(CreateNamedPipeA(name.c_str(), PIPE_ACCESS_OUTBOUND, 0, 1, 0, 0, 0, nullptr));
  ByteReader reader(name);
  std::array<std::byte, 1> byte{};
  std::future<std::size_t> reading = std::async(std::launch::async, [&] { return reader.read(byte); });
  EXPECT_FALSE(is_ready(reading, Seconds(0.3)));
  reader.cancel();
  EXPECT_THROW(reading.get(), Interrupted);
}

TEST(TypedCommands, KeepTextAsTextInCmd) {
  EXPECT_EQ(
      typed_command({"render", R"(C:\a.png)", "a b&c", R"(my dir\)", "", "50%PATH%", R"(a"&b)"}, {"A=1&2"}),
      R"(set A=1^&2&& clscope render C:\a.png "a b&c" "my dir\\" "" ^"50^%PATH^%^" ^"a\^"^&b^")");
}

}  // namespace
}  // namespace clscope
