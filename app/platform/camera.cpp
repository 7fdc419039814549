#include "platform/camera.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

namespace clscope {
namespace {

// Best first: compression smears the noise that is to be removed.
constexpr std::array<CameraCoding, 9> kCodings{{
    {four_character_code("YUYV"), "YUYV", "yuyv422"},
    {four_character_code("UYVY"), "UYVY", "uyvy422"},
    {four_character_code("NV12"), "NV12", "nv12"},
    {four_character_code("YU12"), "YU12", "yuv420p"},
    {four_character_code("RGB3"), "RGB", "rgb24"},
    {four_character_code("BGR3"), "BGR", "bgr24"},
    {four_character_code("MJPG"), "MJPEG", nullptr},
    {four_character_code("JPEG"), "JPEG", nullptr},
    {four_character_code("GREY"), "grey", "gray"},
}};

auto preference(const CameraMode& mode) {
  const long rate = std::lround(mode.rate);
  const auto pixels = static_cast<long>(mode.size.x) * mode.size.y;
  const long full_hd = 1920L * 1088;
  return std::tuple(mode.coding != four_character_code("GREY"), std::min(rate, 24L),
                    pixels <= full_hd ? pixels : -pixels, rate <= 60 ? rate : -rate,
                    kCodings.data() - find_coding(mode.coding));
}

}  // namespace

CameraTrouble CameraTrouble::none_connected() { return {kMissing, "no camera is connected"}; }

CameraTrouble CameraTrouble::not_connected(int index) {
  return {kMissing, fmt::format("camera {} is not connected", index)};
}

CameraTrouble CameraTrouble::busy(int index) {
  return {kBusy, fmt::format("camera {} is busy: another program is using it", index)};
}

CameraTrouble CameraTrouble::no_usable_format(int index) {
  return {kFailed,
          fmt::format("camera {} offers no format that clscope reads, such as MJPEG or YUYV", index)};
}

CameraTrouble CameraTrouble::failed(int index, std::string_view reason) {
  return {kFailed, fmt::format("camera {} failed: {}", index, reason)};
}

const CameraCoding* find_coding(std::uint32_t code) {
  const auto* found = std::ranges::find(kCodings, code, &CameraCoding::code);
  return found != kCodings.end() ? found : nullptr;
}

std::optional<CameraMode> choose_camera_mode(std::span<const CameraMode> offered) {
  std::optional<CameraMode> best;
  for (const CameraMode& mode : offered) {
    if (find_coding(mode.coding) != nullptr && (!best || preference(mode) > preference(*best))) best = mode;
  }
  return best;
}

}  // namespace clscope
