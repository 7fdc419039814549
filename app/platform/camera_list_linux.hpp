#pragma once

#include <filesystem>

#include "platform/camera.hpp"

namespace clscope {

/// The capture devices that sysfs and udev describe under `root`, by index.
std::vector<CameraInfo> list_cameras_under(const std::filesystem::path& root);

}  // namespace clscope
