#include <linux/videodev2.h>

#include "platform/camera_list_linux.hpp"
#include "tests/media/clips.hpp"

namespace clscope {
namespace {

class LinuxCameras : public test::WithClips {};

TEST_F(LinuxCameras, CodingsHaveTheCodesOfV4l2) {
  for (const auto& [code, name] : {std::pair{V4L2_PIX_FMT_YUYV, "YUYV"},
                                   {V4L2_PIX_FMT_UYVY, "UYVY"},
                                   {V4L2_PIX_FMT_NV12, "NV12"},
                                   {V4L2_PIX_FMT_YUV420, "YU12"},
                                   {V4L2_PIX_FMT_RGB24, "RGB"},
                                   {V4L2_PIX_FMT_BGR24, "BGR"},
                                   {V4L2_PIX_FMT_MJPEG, "MJPEG"},
                                   {V4L2_PIX_FMT_JPEG, "JPEG"},
                                   {V4L2_PIX_FMT_GREY, "grey"}}) {
    ASSERT_NE(find_coding(code), nullptr) << name;
    EXPECT_EQ(coding_name(code), name);
  }
}

TEST_F(LinuxCameras, OnlyCaptureNodesAreListed) {
  const auto add = [&](const std::string& name, int minor, int index, const std::string& abilities) {
    const auto node = path("sys/class/video4linux/" + name);
    std::filesystem::create_directories(node);
    std::filesystem::create_directories(path("run/udev/data"));
    write_file(node / "name", name + " camera\n");
    write_file(node / "index", fmt::format("{}\n", index));
    write_file(node / "dev", fmt::format("81:{}\n", minor));
    if (abilities.empty()) return;
    write_file(path(fmt::format("run/udev/data/c81:{}", minor)),
               "I:1\nE:ID_V4L_CAPABILITIES=" + abilities + "\n");
  };
  add("video10", 0, 0, "");
  add("video11", 1, 1, "");
  add("video2", 2, 2, ":capture:");
  add("video3", 3, 0, ":video_output:");
  add("radio0", 4, 0, "");
  EXPECT_EQ(list_names(list_cameras_under(path("")), &CameraInfo::name), "video2 camera, video10 camera");
}

}  // namespace
}  // namespace clscope
