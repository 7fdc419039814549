#include <algorithm>
#include <cmath>
#include <cstring>

#include "media/video/planes.hpp"
#include "platform/error.hpp"

namespace clscope {
namespace {

using Colours = PlanarFormat::Colours;

const AVPixFmtDescriptor& descriptor_of(const AVFrame& frame) {
  return *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
}

/// Alpha is the component after the planes of colour.
Extent component_size(const PlanarFormat& format, int component) {
  return format.plane_size(component < format.planes() ? component : 0);
}

template <class Byte>
Byte* start_of_plane(const PlanarFormat& format, std::span<Byte> planes, int plane) {
  return planes.data() + format.plane_start(plane) * bytes_of(format.scalar());
}

/// Whether a row of the component is stored as a row of a plane is.
bool is_stored_plainly(const AVPixFmtDescriptor& about, int component) {
  const AVComponentDescriptor& place = about.comp[component];
  return place.step == (place.depth > 8 ? 2 : 1) && place.shift == 0 &&
         (about.flags & AV_PIX_FMT_FLAG_BE) == 0;
}

std::uint8_t* first_sample(const AVFrame& frame, const AVComponentDescriptor& place, std::ptrdiff_t y) {
  return frame.data[place.plane] + y * frame.linesize[place.plane] + place.offset;
}

void read_component(const AVFrame& frame, int component, Extent size, std::byte* plane) {
  const AVPixFmtDescriptor& about = descriptor_of(frame);
  const AVComponentDescriptor place = about.comp[component];
  const std::ptrdiff_t row_bytes = size.x * (place.depth > 8 ? 2 : 1);
  for (int y = 0; y < size.y; ++y, plane += row_bytes) {
    const std::uint8_t* row = first_sample(frame, place, y);
    if (is_stored_plainly(about, component)) {
      std::memcpy(plane, row, row_bytes);
    } else if (place.depth == 8) {
      for (std::ptrdiff_t x = 0; x < size.x; ++x) plane[x] = std::byte{row[x * place.step]};
    } else {
      av_read_image_line2(plane, const_cast<const std::uint8_t**>(frame.data), frame.linesize, &about, 0, y,
                          component, size.x, 0, 2);
    }
  }
}

/// Unless the component is stored plainly, its place must hold zeros.
void write_component(const std::byte* plane, Extent size, int component, AVFrame& frame) {
  const AVPixFmtDescriptor& about = descriptor_of(frame);
  const AVComponentDescriptor place = about.comp[component];
  const std::ptrdiff_t row_bytes = size.x * (place.depth > 8 ? 2 : 1);
  for (int y = 0; y < size.y; ++y, plane += row_bytes) {
    std::uint8_t* row = first_sample(frame, place, y);
    if (is_stored_plainly(about, component)) {
      std::memcpy(row, plane, row_bytes);
    } else if (place.depth == 8) {
      for (std::ptrdiff_t x = 0; x < size.x; ++x)
        row[x * place.step] = std::to_integer<std::uint8_t>(plane[x]);
    } else {
      av_write_image_line2(plane, frame.data, frame.linesize, &about, 0, y, component, size.x, 2);
    }
  }
}

void store_sample(std::byte* plane, int bits, std::size_t place, int level) {
  if (bits > 8) {
    reinterpret_cast<std::uint16_t*>(plane)[place] = static_cast<std::uint16_t>(level);
  } else {
    plane[place] = static_cast<std::byte>(level);
  }
}

void fill_plane(std::vector<std::byte>& plane, Extent size, int bits, int level) {
  plane.resize(size.count() * (bits > 8 ? 2 : 1));
  for (std::size_t place = 0; place < size.count(); ++place) store_sample(plane.data(), bits, place, level);
}

/// Gives a component the depth of `to`, and repeats its samples if `to` has more of them.
void widen_component(const PlanarFormat& from, const std::byte* plane, int component, Scan scan,
                     const PlanarFormat& to, Extent size, std::vector<std::byte>& widened) {
  const bool is_chroma = from.colours == Colours::kYuv && (component == 1 || component == 2);
  const Extent stored = component_size(from, component);
  const Extent repeats = is_chroma ? divide_up(from.subsampling, to.subsampling) : Extent{};
  // Where white is the highest number, it stays so. Other levels only gain or lose bits.
  const bool ends_at_white = !is_chroma && (from.full_range || component == from.planes());
  const int highest = (1 << to.bits) - 1;
  const double gain = ends_at_white ? highest / ((1 << from.bits) - 1.0) : std::ldexp(1, to.bits - from.bits);
  widened.resize(size.count() * bytes_of(to.scalar()));
  for (int y = 0; y < size.y; ++y) {
    // The rows of an interlaced frame's chroma belong to its two fields in turn.
    int row = scan == Scan::kProgressive ? y / repeats.y : y / 2 / repeats.y * 2 + y % 2;
    if (row >= stored.y) row = std::max(row - 2, 0);
    for (int x = 0; x < size.x; ++x) {
      const std::size_t place = static_cast<std::size_t>(row) * stored.x + x / repeats.x;
      const int level = from.bits > 8 ? reinterpret_cast<const std::uint16_t*>(plane)[place]
                                      : std::to_integer<int>(plane[place]);
      store_sample(widened.data(), to.bits, static_cast<std::size_t>(y) * size.x + x,
                   std::min(static_cast<int>(std::lrint(level * gain)), highest));
    }
  }
}

PlanarFormat transposed(PlanarFormat format) {
  std::swap(format.size.x, format.size.y);
  std::swap(format.subsampling.x, format.subsampling.y);
  return format;
}

}  // namespace

bool has_plain_samples(AVPixelFormat pixels) {
  constexpr std::uint64_t kUnusual = AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BITSTREAM |
                                     AV_PIX_FMT_FLAG_HWACCEL | AV_PIX_FMT_FLAG_BAYER | AV_PIX_FMT_FLAG_FLOAT;
  const AVPixFmtDescriptor& about = *av_pix_fmt_desc_get(pixels);
  const int depth = depth_of(pixels);
  return (about.flags & kUnusual) == 0 && depth >= 8 && depth <= 16 && pixels != AV_PIX_FMT_UYYVYY411 &&
         !std::string_view(about.name).starts_with("xyz") &&
         std::all_of(about.comp, about.comp + about.nb_components,
                     [&](const AVComponentDescriptor& component) { return component.depth == depth; });
}

PlanarFormat planar_format_of(AVPixelFormat pixels, Extent size, bool full_range) {
  const AVPixFmtDescriptor& about = *av_pix_fmt_desc_get(pixels);
  const Colours colours = is_rgb(pixels)            ? Colours::kRgb
                          : about.nb_components < 3 ? Colours::kGrey
                                                    : Colours::kYuv;
  const int depth = depth_of(pixels);
  return {size,
          colours,
          {1 << about.log2_chroma_w, 1 << about.log2_chroma_h},
          has_plain_samples(pixels) ? depth
          : depth > 8               ? 16
                                    : 8,
          full_range};
}

PlanarFormat planar_format_of(const AVFrame& frame) {
  const PixelFormat pixels = PixelFormat::of(frame);
  return planar_format_of(pixels.format, {frame.width, frame.height}, pixels.full_range);
}

AVPixelFormat pixel_format_for(const PlanarFormat& format, bool with_alpha) {
  for (const AVPixFmtDescriptor* about = nullptr; (about = av_pix_fmt_desc_next(about)) != nullptr;) {
    const AVPixelFormat pixels = av_pix_fmt_desc_get_id(about);
    const bool is_usual = format.colours != Colours::kYuv || is_stored_plainly(*about, 1);
    // The formats named yuvj imply a range.
    if (is_usual && has_plain_samples(pixels) && !std::string_view(about->name).starts_with("yuvj") &&
        has_alpha(pixels) == with_alpha &&
        planar_format_of(pixels, format.size, format.full_range) == format) {
      return pixels;
    }
  }
  throw UsageError("FFmpeg cannot convert these frames of {} bits", format.bits);
}

bool holds_colours_of(const PlanarFormat& wide, const PlanarFormat& narrow) {
  if (narrow.colours == Colours::kGrey) return wide.colours != Colours::kRgb;
  return wide.colours == narrow.colours && wide.subsampling.x <= narrow.subsampling.x &&
         wide.subsampling.y <= narrow.subsampling.y;
}

AVFrame& PlaneConverter::frame_like(const PlanarFormat& format, bool with_alpha, AVColorSpace matrix) {
  if (!between_ || planar_format_of(*between_) != format ||
      has_alpha(PixelFormat::of(*between_).format) != with_alpha) {
    between_ = av::allocate_picture(format.size.x, format.size.y, pixel_format_for(format, with_alpha));
    between_->color_range = format.full_range ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
  }
  between_->colorspace = matrix;
  return *between_;
}

void PlaneConverter::unpack(const AVFrame& frame, Orientation turn, const PlanarFormat& format,
                            std::span<std::byte> planes, std::vector<std::byte>& alpha,
                            bool is_alpha_wanted) {
  const PlanarFormat stored = turn.transpose ? transposed(format) : format;
  const PixelFormat pixels = PixelFormat::of(frame);
  const bool with_alpha = has_alpha(pixels.format) || pixels.format == AV_PIX_FMT_PAL8;
  const AVFrame* plain = &frame;
  if (!has_plain_samples(pixels.format) || planar_format_of(frame) != stored) {
    AVFrame& converted = frame_like(stored, with_alpha, pixels.matrix);
    scaler_.convert(frame, converted, turn.size_of(frame) == format.size ? SWS_POINT : SWS_BILINEAR);
    plain = &converted;
  }
  const std::size_t sample = bytes_of(format.scalar());
  alpha.resize(with_alpha ? format.size.count() * sample : 0);
  if (is_alpha_wanted && !with_alpha) fill_plane(alpha, format.size, format.bits, (1 << format.bits) - 1);
  for (int component = 0; component < descriptor_of(*plain).nb_components; ++component) {
    std::byte* target =
        component < format.planes() ? start_of_plane(format, planes, component) : alpha.data();
    const Extent size = component_size(stored, component);
    if (turn == Orientation{}) {
      read_component(*plain, component, size, target);
      continue;
    }
    plane_.resize(size.count() * sample);
    read_component(*plain, component, size, plane_.data());
    turn.copy(plane_.data(), static_cast<std::ptrdiff_t>(size.x * sample), sample, target,
              component_size(format, component));
  }
}

void PlaneConverter::pack(const PlanarFormat& format, std::span<const std::byte> planes,
                          const FrameExtras& extras, AVFrame& frame) {
  const bool with_alpha = has_alpha(PixelFormat::of(frame).format);
  const bool needs_scaler = !holds_colours_of(planar_format_of(frame), format);
  AVFrame& target = needs_scaler ? frame_like(format, with_alpha, frame.colorspace) : frame;
  const PlanarFormat wide = planar_format_of(target);
  const AVPixFmtDescriptor& about = descriptor_of(target);
  if (!is_stored_plainly(about, 0) || !is_stored_plainly(about, wide.planes() - 1)) {
    for (const AVBufferRef* buffer : target.buf) {
      if (buffer != nullptr) std::memset(buffer->data, 0, buffer->size);
    }
  }
  for (int component = 0; component < about.nb_components; ++component) {
    const bool is_alpha = component == wide.planes();
    const Extent size = component_size(wide, component);
    if (is_alpha ? extras.alpha.empty() : component >= format.planes()) {
      fill_plane(plane_, size, wide.bits, is_alpha ? (1 << wide.bits) - 1 : 1 << (wide.bits - 1));
      write_component(plane_.data(), size, component, target);
      continue;
    }
    const int own = is_alpha ? format.planes() : component;
    const std::byte* plane = is_alpha ? extras.alpha.data() : start_of_plane(format, planes, own);
    if (wide.bits != format.bits || size != component_size(format, own)) {
      widen_component(format, plane, own, extras.scan, wide, size, plane_);
      plane = plane_.data();
    }
    write_component(plane, size, component, target);
  }
  if (needs_scaler) scaler_.convert(target, frame, SWS_AREA);
}

}  // namespace clscope
