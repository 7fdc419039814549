#include <fcntl.h>
#include <fmt/format.h>
#include <linux/videodev2.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <system_error>
#include <utility>

#include "platform/camera.hpp"
#include "platform/files.hpp"
#include "platform/memory.hpp"

namespace clscope {
namespace {

constexpr v4l2_buf_type kCapture = V4L2_BUF_TYPE_VIDEO_CAPTURE;

double rate_of(v4l2_fract interval) {
  return interval.numerator > 0 ? static_cast<double>(interval.denominator) / interval.numerator : 0;
}

FrameSize size_of(std::uint32_t width, std::uint32_t height) {
  return {static_cast<int>(width), static_cast<int>(height)};
}

LumaWeights weights_of(std::uint32_t encoding) {
  switch (encoding) {
    case V4L2_YCBCR_ENC_709:
    case V4L2_YCBCR_ENC_XV709:
      return LumaWeights::kBt709;
    case V4L2_YCBCR_ENC_BT2020:
    case V4L2_YCBCR_ENC_BT2020_CONST_LUM:
      return LumaWeights::kBt2020;
    case V4L2_YCBCR_ENC_SMPTE240M:
      return LumaWeights::kSmpte240;
    default:
      return LumaWeights::kBt601;
  }
}

v4l2_buffer capture_buffer(std::uint32_t index = 0) {
  return {.index = index, .type = kCapture, .memory = V4L2_MEMORY_MMAP};
}

}  // namespace

class Camera::Device {
 public:
  explicit Device(int index);

  [[nodiscard]] const CameraFormat& format() const { return format_; }
  std::span<const std::uint8_t> newest(Seconds patience);

 private:
  [[noreturn]] void fail(int error) const;
  bool ask(unsigned long request, void* argument) const;
  void require(unsigned long request, void* argument) const;
  [[nodiscard]] std::vector<FrameSize> sizes(std::uint32_t coding) const;
  [[nodiscard]] std::vector<double> rates(std::uint32_t coding, FrameSize size) const;
  [[nodiscard]] std::vector<CameraMode> modes() const;
  void set_mode(const CameraMode& mode);
  void start();
  void give_back(std::uint32_t buffer) const;

  int index_;
  Descriptor device_;
  CameraFormat format_;
  std::vector<Pages> buffers_;
  std::optional<std::uint32_t> held_;
};

Camera::Device::Device(int index)
    : index_(index),
      device_{open(fmt::format("/dev/video{}", index).c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC)} {
  if (device_.number() < 0) fail(errno);
  v4l2_capability abilities{};
  require(VIDIOC_QUERYCAP, &abilities);
  if ((abilities.device_caps & V4L2_CAP_VIDEO_CAPTURE) == 0) {
    throw CameraTrouble(
        CameraTrouble::kFailed,
        fmt::format("camera {0} gives no pictures: /dev/video{0} is another kind of device", index));
  }
  const auto mode = choose_camera_mode(modes());
  if (!mode) throw CameraTrouble::no_usable_format(index);
  set_mode(*mode);
  start();
}

void Camera::Device::fail(int error) const {
  switch (error) {
    case ENOENT:
    case ENODEV:
    case ENXIO:
      throw CameraTrouble::not_connected(index_);
    case EBUSY:
      throw CameraTrouble::busy(index_);
    case EACCES:
    case EPERM:
      throw CameraTrouble(
          CameraTrouble::kNotPermitted,
          fmt::format("camera {0} is not permitted: /dev/video{0} usually needs the group 'video'", index_));
    default:
      throw CameraTrouble::failed(index_, std::generic_category().message(error));
  }
}

bool Camera::Device::ask(unsigned long request, void* argument) const {
  if (TEMP_FAILURE_RETRY(ioctl(device_.number(), request, argument)) == 0) return true;
  if (errno == ENODEV) fail(errno);
  return false;
}

void Camera::Device::require(unsigned long request, void* argument) const {
  if (!ask(request, argument)) fail(errno);
}

std::vector<FrameSize> Camera::Device::sizes(std::uint32_t coding) const {
  std::vector<FrameSize> found;
  for (v4l2_frmsizeenum size{.pixel_format = coding}; ask(VIDIOC_ENUM_FRAMESIZES, &size); ++size.index) {
    if (size.type == V4L2_FRMSIZE_TYPE_DISCRETE) {
      found.push_back(size_of(size.discrete.width, size.discrete.height));
      continue;
    }
    const FrameSize most = size_of(size.stepwise.max_width, size.stepwise.max_height);
    for (const FrameSize usual : {FrameSize{1920, 1080}, FrameSize{1280, 720}, FrameSize{640, 480}}) {
      found.push_back({std::min(usual.x, most.x), std::min(usual.y, most.y)});
    }
  }
  v4l2_format current{.type = kCapture};
  if (found.empty() && ask(VIDIOC_G_FMT, &current)) {
    found.push_back(size_of(current.fmt.pix.width, current.fmt.pix.height));
  }
  return found;
}

std::vector<double> Camera::Device::rates(std::uint32_t coding, FrameSize size) const {
  std::vector<double> found;
  v4l2_frmivalenum interval{.pixel_format = coding,
                            .width = static_cast<std::uint32_t>(size.x),
                            .height = static_cast<std::uint32_t>(size.y)};
  for (; ask(VIDIOC_ENUM_FRAMEINTERVALS, &interval); ++interval.index) {
    const bool listed = interval.type == V4L2_FRMIVAL_TYPE_DISCRETE;
    found.push_back(listed ? rate_of(interval.discrete) : std::min(rate_of(interval.stepwise.min), 60.0));
  }
  if (found.empty()) found.push_back(0);
  return found;
}

std::vector<CameraMode> Camera::Device::modes() const {
  std::vector<CameraMode> found;
  for (v4l2_fmtdesc coding{.type = kCapture}; ask(VIDIOC_ENUM_FMT, &coding); ++coding.index) {
    if (find_coding(coding.pixelformat) == nullptr) continue;
    for (const FrameSize size : sizes(coding.pixelformat)) {
      for (const double rate : rates(coding.pixelformat, size))
        found.push_back({coding.pixelformat, size, rate});
    }
  }
  return found;
}

void Camera::Device::set_mode(const CameraMode& mode) {
  v4l2_format format{.type = kCapture};
  v4l2_pix_format& given = format.fmt.pix;
  given.width = mode.size.x;
  given.height = mode.size.y;
  given.pixelformat = mode.coding;
  given.priv = V4L2_PIX_FMT_PRIV_MAGIC;
  require(VIDIOC_S_FMT, &format);
  if (find_coding(given.pixelformat) == nullptr) fail(ENOTSUP);

  v4l2_streamparm timing{.type = kCapture};
  v4l2_fract& interval = timing.parm.capture.timeperframe;
  interval = {1000, static_cast<std::uint32_t>(std::lround(mode.rate * 1000))};
  if ((mode.rate == 0 || !ask(VIDIOC_S_PARM, &timing)) && !ask(VIDIOC_G_PARM, &timing)) interval = {};

  v4l2_control rotation{.id = V4L2_CID_CAMERA_SENSOR_ROTATION};  // Counter-clockwise.
  ask(VIDIOC_G_CTRL, &rotation);
  const bool usual_range = given.quantization == V4L2_QUANTIZATION_DEFAULT;
  format_ = {.mode = {given.pixelformat, size_of(given.width, given.height), rate_of(interval)},
             .row_bytes = static_cast<int>(given.bytesperline),
             .weights = weights_of(given.ycbcr_enc != 0
                                       ? given.ycbcr_enc
                                       : std::uint32_t{V4L2_MAP_YCBCR_ENC_DEFAULT(given.colorspace)}),
             .full_range = usual_range ? given.colorspace == V4L2_COLORSPACE_JPEG ||
                                             given.pixelformat == V4L2_PIX_FMT_GREY
                                       : given.quantization == V4L2_QUANTIZATION_FULL_RANGE,
             .clockwise = -rotation.value};
}

void Camera::Device::start() {
  v4l2_requestbuffers wanted{.count = 4, .type = kCapture, .memory = V4L2_MEMORY_MMAP};
  require(VIDIOC_REQBUFS, &wanted);
  for (std::uint32_t index = 0; index < wanted.count; ++index) {
    v4l2_buffer buffer = capture_buffer(index);
    require(VIDIOC_QUERYBUF, &buffer);
    void* memory = mmap(nullptr, buffer.length, PROT_READ, MAP_SHARED, device_.number(), buffer.m.offset);
    if (memory == MAP_FAILED) fail(errno);
    buffers_.emplace_back(memory, Unmap{buffer.length});
    give_back(index);
  }
  v4l2_buf_type type = kCapture;
  require(VIDIOC_STREAMON, &type);
}

void Camera::Device::give_back(std::uint32_t buffer) const {
  v4l2_buffer queued = capture_buffer(buffer);
  require(VIDIOC_QBUF, &queued);
}

std::span<const std::uint8_t> Camera::Device::newest(Seconds patience) {
  if (held_) give_back(*held_);
  held_.reset();
  pollfd ready{.fd = device_.number(), .events = POLLIN};
  poll(&ready, 1, static_cast<int>(patience.count() * 1000));

  std::span<const std::uint8_t> frame;
  for (std::size_t taken = 0; taken < buffers_.size(); ++taken) {
    v4l2_buffer buffer = capture_buffer();
    if (!ask(VIDIOC_DQBUF, &buffer)) {
      if (errno != EAGAIN) fail(errno);
      break;
    }
    if ((buffer.flags & V4L2_BUF_FLAG_ERROR) != 0) {
      give_back(buffer.index);
      continue;
    }
    if (const auto older = std::exchange(held_, buffer.index)) give_back(*older);
    frame = {static_cast<const std::uint8_t*>(buffers_[buffer.index].get()),
             std::min(buffer.bytesused, buffer.length)};
  }
  return frame;
}

Camera::Camera(int index) : index_(index), device_(std::make_unique<Device>(index)) {}
Camera::~Camera() = default;
const CameraFormat& Camera::format() const { return device_->format(); }
std::span<const std::uint8_t> Camera::newest(Seconds patience) { return device_->newest(patience); }

}  // namespace clscope
