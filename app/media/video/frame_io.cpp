#include "media/video/frame_io.hpp"

#include <algorithm>
#include <deque>
#include <exception>
#include <mutex>

#include "platform/error.hpp"
#include "platform/stop.hpp"

namespace clscope {
namespace {

/// The highest 8 bits of a sample.
int top_bits(std::span<const std::byte> samples, int bits, std::size_t place) {
  if (bits == 8) return std::to_integer<int>(samples[place]);
  return reinterpret_cast<const std::uint16_t*>(samples.data())[place] >> (bits - 8);
}

/// The share of a frame's luma, or of its green, that is far enough from black and white to show noise.
double share_of_midtones(const PlanarFormat& format, std::span<const std::byte> planes) {
  const std::size_t start = format.plane_start(format.colours == PlanarFormat::Colours::kRgb ? 1 : 0);
  double midtones = 0;
  double all = 0;
  for (std::size_t pixel = 0; pixel < format.size.count(); pixel += 61, ++all) {
    const int level = top_bits(planes, format.bits, start + pixel);
    const double brightness = format.full_range ? level / 255.0 : (level - 16) / 219.0;
    if (brightness > 0.08 && brightness < 0.95) ++midtones;
  }
  return midtones / all;
}

/// A frame from the middle, unless that is mostly black or white and another is less so.
void read_typical_frame(FrameSource& source, std::span<std::byte> best) {
  std::vector<std::byte> candidate(best.size());
  double best_midtones = -1;
  for (const double share : {0.5, 0.75, 0.25, 0.0}) {
    if (!source.peek(share, candidate)) continue;
    // The first frame may be part of a fade.
    const double midtones = share_of_midtones(source.format(), candidate) / (share == 0 ? 2 : 1);
    if (midtones > best_midtones) std::ranges::copy(candidate, best.begin());
    best_midtones = std::max(best_midtones, midtones);
    if (midtones > 0.4) return;
  }
}

}  // namespace

VideoTimes filter_frames(FrameSource& source, FrameSink& sink, const VideoFilter& filter,
                         const std::function<void(double fraction)>& progress) {
  std::mutex mutex;
  std::deque<FrameExtras> under_way;
  std::exception_ptr damage;
  FrameStream stream{.format = source.format(), .luma_shares = source.luma_shares()};
  stream.read = [&](std::span<std::byte> planes) -> std::optional<Scan> {
    FrameExtras extras;
    try {
      if (damage || !source.read(planes, extras)) return std::nullopt;
    } catch (const UsageError&) {
      damage = std::current_exception();
      return std::nullopt;
    }
    const std::scoped_lock lock(mutex);
    return under_way.emplace_back(std::move(extras)).scan;
  };
  stream.write = [&](std::span<const std::byte> planes) {
    std::unique_lock lock(mutex);
    const FrameExtras extras = std::move(under_way.at(0));
    under_way.pop_front();
    lock.unlock();
    try {
      sink.write(planes, extras);
      progress(std::clamp(extras.fraction, 0.0, 1.0));
    } catch (...) {
      source.cancel();
      throw;
    }
  };
  if (source.can_peek())
    stream.read_typical = [&](std::span<std::byte> planes) { read_typical_frame(source, planes); };

  VideoTimes summary{filter(stream), source.format()};
  if (damage) std::rethrow_exception(damage);
  if (!under_way.empty()) throw DeviceError("the filter left {} frames unwritten", under_way.size());
  progress(1);
  throw_if_stopped();
  const Stopwatch finishing;
  sink.finish(summary);
  summary.write += finishing.elapsed();
  return summary;
}

std::string excess_of(Extent size) {
  if (std::int64_t{size.x} * size.y <= kMaxVideoMegapixels * std::int64_t{1'000'000}) return "";
  return fmt::format("{} is over the limit of {} megapixels a frame", to_string(size, 2),
                     kMaxVideoMegapixels);
}

bool is_high_definition(Extent size) {
  return std::max(size.x, size.y) >= 1280 || std::min(size.x, size.y) > 576;
}

bool is_opaque(std::span<const std::byte> alpha, int bits) {
  // A program that widened 8 bits may have left the low ones clear.
  for (std::size_t place = 0; place < alpha.size() / (bits > 8 ? 2 : 1); ++place) {
    if (top_bits(alpha, bits, place) < 255) return false;
  }
  return true;
}

}  // namespace clscope
