#pragma once

// Capture through V4L2 on Linux, and Media Foundation on Windows. libavdevice cannot list modes, nor stop
// waiting for a frame.

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "platform/clock.hpp"

namespace clscope {

struct FrameSize {
  int x = 0;
  int y = 0;
  bool operator==(const FrameSize&) const = default;
};

/// Four characters as one number, which is how both systems name pixel formats.
constexpr std::uint32_t four_character_code(std::string_view name) {
  return static_cast<std::uint32_t>(name[0] | name[1] << 8 | name[2] << 16 | name[3] << 24);
}

struct CameraMode {
  std::uint32_t coding = 0;  ///< V4L2's code for the pixel format, on either system.
  FrameSize size;
  double rate = 0;  ///< Frames a second, or 0 if the driver does not say.
  bool operator==(const CameraMode&) const = default;
};

struct CameraCoding {
  std::uint32_t code;
  const char* name;
  const char* pixels;  ///< FFmpeg's name for the pixel format, or null for JPEG.
};

/// Null if frames in this coding cannot be decoded.
const CameraCoding* find_coding(std::uint32_t code);
inline std::string_view coding_name(std::uint32_t code) { return find_coding(code)->name; }

/// Smooth motion first, then the largest size up to 1080p, then the highest rate up to 60.
std::optional<CameraMode> choose_camera_mode(std::span<const CameraMode> offered);

struct CameraTrouble : std::runtime_error {
  enum Cause { kMissing, kBusy, kNotPermitted, kFailed };
  CameraTrouble(Cause why, const std::string& text) : std::runtime_error(text), cause(why) {}
  static CameraTrouble none_connected();
  static CameraTrouble not_connected(int index);
  static CameraTrouble busy(int index);
  static CameraTrouble no_usable_format(int index);
  static CameraTrouble failed(int index, std::string_view reason);
  Cause cause;
};

/// The weights with which a camera mixes red, green and blue into luma.
enum class LumaWeights { kBt601, kBt709, kBt2020, kSmpte240 };

/// What the bytes of a camera's frame mean.
struct CameraFormat {
  CameraMode mode;
  int row_bytes = 0;
  LumaWeights weights = LumaWeights::kBt601;
  bool full_range = false;
  int clockwise = 0;  ///< Degrees that turn the picture upright.
};

struct CameraInfo {
  int index;  ///< N of `camera:N`, and on Linux of /dev/videoN.
  std::string name;
};

/// The capture devices that are connected, by index. It opens none of them.
std::vector<CameraInfo> list_cameras();
/// The index that plain `camera` stands for. Throws CameraTrouble if there is none.
int first_camera();

/// A camera that streams in its best mode. Failures throw CameraTrouble.
class Camera {
 public:
  explicit Camera(int index);
  ~Camera();

  [[nodiscard]] int index() const { return index_; }
  [[nodiscard]] const CameraFormat& format() const;
  /// The newest frame, valid until the next call; older ones are dropped. Empty if none comes in time.
  std::span<const std::uint8_t> newest(Seconds patience);

 private:
  class Device;

  int index_;
  std::unique_ptr<Device> device_;
};

}  // namespace clscope
