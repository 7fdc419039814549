#include "platform/camera_list_linux.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <fstream>

namespace clscope {
namespace {

std::string line_starting(const std::filesystem::path& path, std::string_view start = "") {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(start)) return line;
  }
  return "";
}

// A webcam has a node for pictures and one for metadata. udev knows which; without it, pictures come first.
bool captures(const std::filesystem::path& root, const std::filesystem::path& node) {
  const std::string known = line_starting(
      root / "run/udev/data" / fmt::format("c{}", line_starting(node / "dev")), "E:ID_V4L_CAPABILITIES=");
  return known.empty() ? line_starting(node / "index") == "0" : known.find(":capture:") != std::string::npos;
}

}  // namespace

std::vector<CameraInfo> list_cameras_under(const std::filesystem::path& root) {
  std::vector<CameraInfo> cameras;
  std::error_code none;
  for (const auto& node : std::filesystem::directory_iterator(root / "sys/class/video4linux", none)) {
    int index = 0;
    if (std::sscanf(node.path().filename().c_str(), "video%d", &index) == 1 && captures(root, node))
      cameras.push_back({index, line_starting(node.path() / "name")});
  }
  std::ranges::sort(cameras, {}, &CameraInfo::index);
  return cameras;
}

std::vector<CameraInfo> list_cameras() { return list_cameras_under("/"); }

int first_camera() {
  const std::vector<CameraInfo> cameras = list_cameras();
  if (cameras.empty()) throw CameraTrouble::none_connected();
  // A container lists all of its host's cameras, but has nodes only for those that it was given.
  std::error_code none;
  for (const CameraInfo& camera : cameras) {
    if (std::filesystem::exists("/dev/video" + std::to_string(camera.index), none)) return camera.index;
  }
  return cameras.front().index;
}

}  // namespace clscope
