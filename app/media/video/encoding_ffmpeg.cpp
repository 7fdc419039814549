#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/text.hpp"
#include "media/video/formats.hpp"
#include "media/video/planes.hpp"
#include "platform/error.hpp"

namespace clscope {
namespace {

constexpr int kUsualQuality = 95;
constexpr int kLosslessQuality = 100;

double loss_at(const LossScale& scale, int quality) {
  if (quality > kUsualQuality)
    return std::lerp(scale.usual, scale.least, (quality - kUsualQuality) / (99.0 - kUsualQuality));
  return std::lerp(scale.most, scale.usual, (quality - 1.0) / (kUsualQuality - 1));
}

/// FFV1's version 3 has slices, which threads share, and marks fields. But before FFmpeg 6.1 its slices can
/// drop the last chroma samples of an odd size, and a tiny frame cannot be sliced.
int ffv1_version(const PlanarFormat& stored) {
  const Extent size = stored.size;
  const bool is_odd = size.x % stored.subsampling.x != 0 || size.y % stored.subsampling.y != 0;
  return is_odd || std::min(size.x, size.y) < 16 ? 1 : 3;
}

/// Whether an encoder may be given the frames as `stored`.
bool suits(const VideoEncoder& encoder, AVCodecID codec, AVPixelFormat pixels, const PlanarFormat& stored,
           const EncodingNeeds& needs, bool is_lossless) {
  using enum PlanarFormat::Colours;
  // Newer FFmpeg lists other layouts of alpha too, and then refuses them as experimental.
  if (codec == AV_CODEC_ID_VP9 && has_alpha(pixels) && pixels != AV_PIX_FMT_YUVA420P) return false;
  // Players know lossy video best as YUV, even if it is grey. PNG has no limited range.
  if (stored.colours != kYuv) {
    return is_lossless && stored.colours == needs.planes.colours &&
           (codec != AV_CODEC_ID_PNG || needs.planes.full_range);
  }
  // Each field of an interlaced frame has its own rows of chroma.
  const int rows = needs.is_interlaced && stored.subsampling.y > 1 ? 4 : 2;
  const bool is_odd = stored.size.x % 2 != 0 || stored.size.y % rows != 0;
  return encoder.subsamples_odd_sizes || !is_odd || stored.subsampling == Extent{1, 1};
}

/// It has no codec if there is none. At kLosslessQuality, only what keeps every sample of colour counts.
Encoding best_encoding(const OutputFormat& format, const EncodingNeeds& needs, int quality) {
  const PlanarFormat& source = needs.planes;
  const bool must_be_exact = quality == kLosslessQuality;
  // FFV1 leaves these to the container, and AVI has no place for them.
  const bool ffv1_loses_tags = format.is("avi") && (needs.has_colour_tags || needs.is_interlaced);
  Encoding best;
  std::tuple<bool, int, bool, int, bool, bool, bool, std::ptrdiff_t, bool, int> least_cost;
  for (const VideoEncoder& encoder : format.video) {
    const AVCodec* codec = avcodec_find_encoder_by_name(encoder.name);
    if (codec == nullptr || (must_be_exact && encoder.lossless_options == nullptr)) continue;
    const bool is_lossless = must_be_exact || encoder.lossy_options == nullptr;
    for (const AVPixelFormat pixels : av::pixel_formats_of(*codec)) {
      if (!has_plain_samples(pixels) || sws_isSupportedOutput(pixels) == 0) continue;
      const PlanarFormat stored = planar_format_of(pixels, source.size, source.full_range);
      const bool is_exact = holds_colours_of(stored, source) && stored.bits >= source.bits;
      if (!suits(encoder, codec->id, pixels, stored, needs, is_lossless) || (must_be_exact && !is_exact))
        continue;
      const int lost_chroma = source.colours == PlanarFormat::Colours::kGrey
                                  ? 0
                                  : stored.subsampling.x / (source.subsampling.x + 1) +
                                        stored.subsampling.y / (source.subsampling.y + 1);
      const std::tuple cost{needs.has_alpha && !has_alpha(pixels),
                            std::max(0, source.bits - stored.bits),
                            needs.is_interlaced && !codes_fields(codec->id),
                            lost_chroma,
                            needs.prefers_hevc && codec->id != AV_CODEC_ID_HEVC,
                            ffv1_loses_tags && codec->id == AV_CODEC_ID_FFV1,
                            must_be_exact && encoder.lossy_options != nullptr,
                            &encoder - format.video.data(),
                            stored.colours != source.colours,
                            av_get_bits_per_pixel(av_pix_fmt_desc_get(pixels))};
      if (best.codec != nullptr && cost >= least_cost) continue;
      least_cost = cost;
      best = {codec,
              is_lossless ? encoder.lossless_options
                          : fmt::format("{}{:.2f}", encoder.lossy_options, loss_at(encoder.loss, quality)),
              pixels, is_lossless && is_exact};
      if (codec->id == AV_CODEC_ID_FFV1) best.options += fmt::format(":level={}", ffv1_version(stored));
    }
  }
  return best;
}

}  // namespace

void Encoding::open(AVCodecContext& encoder, const AVOutputFormat& muxer, const av::Failure& failure) const {
  encoder.thread_count = 0;
  encoder.max_b_frames = 0;  // Reordering needs timestamps before the first frame, and so would shift it.
  av_opt_set_dict2(&encoder, av::Options(options).get(), AV_OPT_SEARCH_CHILDREN);
  const bool is_hevc = codec->id == AV_CODEC_ID_HEVC;
  std::vector<std::string> all = parameters;
  if (is_hevc) all.emplace_back("log-level=none");
  if (is_hevc && is_lossless) all.emplace_back("lossless=1");
  if (!all.empty())
    av_opt_set(&encoder, is_hevc ? "x265-params" : "x264-params", join(all, ":").c_str(),
               AV_OPT_SEARCH_CHILDREN);
  if ((muxer.flags & AVFMT_GLOBALHEADER) != 0) encoder.flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  if (avcodec_open2(&encoder, nullptr, nullptr) < 0) {
    failure.raise(fmt::format("{} cannot encode {}x{} frames as {}", codec->name, encoder.width,
                              encoder.height, av_get_pix_fmt_name(pixels)));
  }
}

Encoding choose_encoding(const OutputFormat& format, const EncodingNeeds& needs, const av::Failure& failure) {
  const int quality = needs.quality.value_or(needs.was_lossless ? kLosslessQuality : kUsualQuality);
  Encoding lossy = best_encoding(format, needs, quality == kLosslessQuality ? kUsualQuality : quality);
  if (lossy.codec == nullptr)
    failure.raise(fmt::format("this FFmpeg lacks the encoder {}", format.video[0].name));
  if (quality != kLosslessQuality) return lossy;
  Encoding exact = best_encoding(format, needs, quality);
  if (exact.codec != nullptr && (!needs.has_alpha || has_alpha(exact.pixels) || !has_alpha(lossy.pixels)))
    return exact;
  if (needs.quality) failure.raise("this format cannot hold these frames without loss; use .mkv");
  return lossy;
}

}  // namespace clscope
