#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "media/video/frame_io.hpp"
#include "media/video/pixels.hpp"
#include "platform/error.hpp"

namespace clscope {
namespace {

template <class Pixel>
void copy_upright(const void* stored, std::ptrdiff_t row_bytes, Orientation orientation, void* upright,
                  Extent size) {
  const std::ptrdiff_t row = row_bytes / static_cast<int>(sizeof(Pixel));
  std::ptrdiff_t step_x = orientation.transpose ? row : 1;
  std::ptrdiff_t step_y = orientation.transpose ? 1 : row;
  const auto* origin = static_cast<const Pixel*>(stored);
  if (orientation.flip_x) origin += (size.x - 1) * std::exchange(step_x, -step_x);
  if (orientation.flip_y) origin += (size.y - 1) * std::exchange(step_y, -step_y);
  // Narrow strips keep a transposition's reads in the cache.
  const int strip = orientation.transpose ? 64 : size.x;
  for (int left = 0; left < size.x; left += strip) {
    const int right = std::min(left + strip, size.x);
    for (int y = 0; y < size.y; ++y) {
      Pixel* out = static_cast<Pixel*>(upright) + static_cast<std::size_t>(y) * size.x;
      for (int x = left; x < right; ++x) out[x] = origin[y * step_y + x * step_x];
    }
  }
}

}  // namespace

Orientation Orientation::of(const AVStream& stream) {
  const auto data = av::side_data(stream, AV_PKT_DATA_DISPLAYMATRIX);
  std::array<std::int32_t, 9> matrix{};
  if (data.size() < sizeof matrix) return {};
  std::memcpy(matrix.data(), data.data(), sizeof matrix);
  if (std::llabs(matrix[1]) > std::llabs(matrix[0])) return {true, matrix[3] < 0, matrix[1] < 0};
  return {false, matrix[0] < 0, matrix[4] < 0};
}

Orientation Orientation::clockwise(int degrees) {
  const int quarters = (degrees / 90 % 4 + 4) % 4;
  return {quarters % 2 == 1, quarters == 1 || quarters == 2, quarters >= 2};
}

void Orientation::copy(const void* stored, std::ptrdiff_t row_bytes, std::size_t pixel_bytes, void* upright,
                       Extent upright_size) const {
  constexpr std::array kCopies{copy_upright<std::uint8_t>, copy_upright<std::uint16_t>,
                               copy_upright<std::uint32_t>, copy_upright<std::uint64_t>};
  kCopies.at(std::countr_zero(pixel_bytes))(stored, row_bytes, *this, upright, upright_size);
}

PixelFormat PixelFormat::of(const AVFrame& frame) {
  const auto format = static_cast<AVPixelFormat>(frame.format);
  const AVPixFmtDescriptor& about = *av_pix_fmt_desc_get(format);
  const bool jpeg = std::string_view(about.name).starts_with("yuvj");
  AVColorSpace matrix = frame.colorspace;
  if (matrix == AVCOL_SPC_UNSPECIFIED || matrix == AVCOL_SPC_RGB) {
    matrix = is_high_definition({frame.width, frame.height}) && !jpeg ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M;
  }
  const bool full_by_default = about.nb_components < 3 && frame.color_range == AVCOL_RANGE_UNSPECIFIED;
  return {frame.width, frame.height, format, matrix,
          frame.color_range == AVCOL_RANGE_JPEG || jpeg || is_rgb(format) || full_by_default};
}

int depth_of(AVPixelFormat format) { return av_pix_fmt_desc_get(format)->comp[0].depth; }

bool has_alpha(AVPixelFormat format) {
  return (av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_ALPHA) != 0 && format != AV_PIX_FMT_PAL8;
}

bool is_rgb(AVPixelFormat format) {
  return (av_pix_fmt_desc_get(format)->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) != 0;
}

void PixelConverter::to_rgba(const AVFrame& frame, Orientation orientation, Array& picture) {
  const Extent size = picture.size();
  const Scalar scalar = picture.layout().scalar;
  AVFrame& rgba = padded(orientation.transpose ? Extent{size.y, size.x} : size, scalar);
  convert(frame, rgba, SWS_BILINEAR);
  orientation.copy(rgba.data[0], rgba.linesize[0], 4 * bytes_of(scalar), picture.as().data(), size);
}

void PixelConverter::from_rgba(const Array& picture, AVFrame& frame) {
  AVFrame& rgba = padded(picture.size(), picture.layout().scalar);
  const int row = static_cast<int>(picture.layout().bytes() / rgba.height);
  av_image_copy_plane(rgba.data[0], rgba.linesize[0], picture.as<std::uint8_t>().data(), row, row,
                      rgba.height);
  convert(rgba, frame, SWS_AREA);
}

// libswscale reads and writes past the ends of rows, and an Array has no room for that.
AVFrame& PixelConverter::padded(Extent size, Scalar scalar) {
  const AVPixelFormat format = scalar == Scalar::kU8 ? AV_PIX_FMT_RGBA : AV_PIX_FMT_RGBA64;
  if (!padded_ || Extent{padded_->width, padded_->height} != size || padded_->format != format) {
    padded_ = av::allocate_picture(size.x, size.y, format);
  }
  return *padded_;
}

void PixelConverter::convert(const AVFrame& from, AVFrame& to, int method) {
  const auto check = [&](int result) {
    if (result >= 0) return;
    throw UsageError("FFmpeg cannot convert {}x{} frames from {} to {}", from.width, from.height,
                     av_get_pix_fmt_name(from_.format), av_get_pix_fmt_name(to_.format));
  };
  if (from_ != PixelFormat::of(from) || to_ != PixelFormat::of(to)) {
    from_ = PixelFormat::of(from);
    to_ = PixelFormat::of(to);
    scaler_ = av::own(sws_alloc_context());
    // Without these flags, libswscale darkens by a level or two.
    const int flags = method | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP;
    const std::initializer_list<std::pair<const char*, int>> options{
        {"srcw", from.width},        {"srch", from.height},
        {"src_format", from.format}, {"src_range", from_.full_range},
        {"dstw", to.width},          {"dsth", to.height},
        {"dst_format", to.format},   {"dst_range", to_.full_range},
        {"sws_flags", flags},        {"threads", std::min(8, av_cpu_count())}};
    for (const auto& [name, value] : options) av_opt_set_int(scaler_.get(), name, value, 0);
    check(sws_init_context(scaler_.get(), nullptr, nullptr));
    const int* matrix = sws_getCoefficients(is_rgb(from_.format) ? to_.matrix : from_.matrix);
    sws_setColorspaceDetails(scaler_.get(), matrix, from_.full_range, matrix, to_.full_range, 0, 1 << 16,
                             1 << 16);
  }
  check(sws_scale_frame(scaler_.get(), &to, &from));
}

}  // namespace clscope
