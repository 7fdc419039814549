// Named pipes, devices, permissions and names that Windows does not have.
#include <sys/stat.h>
#include <unistd.h>

#include "media/video_file.hpp"
#include "tests/media/volume_files.hpp"

#if CLSCOPE_MEDIA
#include "tests/media/pictures.hpp"

namespace clscope::picture_test {
namespace {

auto is_refused_with(const char* cause) {
  return testing::ThrowsMessage<UsageError>(testing::HasSubstr(cause));
}

class SpecialFile : public PictureFile {};
class SpecialVolumeFile : public test::VolumeFile {};

TEST_F(SpecialFile, AnyBytesInANameArePlainText) {
  const std::string png = encode("a.png", srgb_image({1, 2, 3}, {}));
  for (const char* name : {"12:30.png", "gif:a", "caf\xE9.png", "%d{}*"}) {
    EXPECT_EQ(levels(load_picture(write(name, png))), (Levels{1, 2, 3, 255})) << name;
    EXPECT_EQ(levels(load_picture(write(name, bmp_header(4, 1) + "cbacbacbacba")))[0], 'a') << name;
  }
}

TEST_F(SpecialFile, ANamedPipeIsNeitherPictureNorVideo) {
  const fs::path pipe = folder_.path() / "pipe.mp4";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  EXPECT_THAT([&] { load_picture(pipe); }, is_refused_with("pipe.mp4': it is not an ordinary file"));
  EXPECT_FALSE(is_video(pipe));
}

TEST_F(SpecialFile, AnUnreadablePictureIsRefused) {
  if (geteuid() == 0) GTEST_SKIP() << "root reads every file";
  const fs::path path = save("a.png", srgb_image({1, 2, 3}, {}));
  fs::permissions(path, fs::perms::none);
  EXPECT_THAT([&] { load_picture(path); }, is_refused_with("a.png': Permission denied"));
}

TEST_F(SpecialVolumeFile, DataMayNotComeFromAPipeOrADevice) {
  ASSERT_EQ(mkfifo(path("pipe").c_str(), 0600), 0);
  const std::string header = "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 2 1 1\nencoding: raw\n";
  for (const char* line : {"data file: pipe\n", "DataFile: /dev/zero\n"}) {
    EXPECT_THAT(refusal(header + line), testing::HasSubstr("not an ordinary file"));
  }
}

}  // namespace
}  // namespace clscope::picture_test
#endif
