#include <algorithm>
#include <array>
#include <utility>

#include "core/text.hpp"
#include "media/video/formats.hpp"
#include "platform/error.hpp"

namespace clscope {
namespace {

constexpr LossScale kRateFactors{51, 14, 6};
constexpr LossScale kQuantisers{31 * FF_QP2LAMBDA, 2 * FF_QP2LAMBDA, FF_QP2LAMBDA};

constexpr VideoEncoder kH264{"libx264", "preset=veryfast:qp=0", "preset=veryfast:crf=", kRateFactors, false};
constexpr VideoEncoder kH264Rgb{"libx264rgb", kH264.lossless_options};
constexpr VideoEncoder kHevc{"libx265", "preset=superfast", "preset=superfast:crf=", kRateFactors, false};
constexpr VideoEncoder kVp9{"libvpx-vp9",
                            "deadline=realtime:cpu-used=6:row-mt=1:lossless=1",
                            "deadline=realtime:cpu-used=6:row-mt=1:b=0:crf=",
                            {63, 14, 6}};
constexpr VideoEncoder kProRes{"prores_ks", nullptr, "flags=+qscale:global_quality=", kQuantisers};
constexpr VideoEncoder kFfv1{"ffv1", "g=1"};
constexpr VideoEncoder kPngFrames{"png", "pred=paeth:compression_level=3"};
// Every build of FFmpeg has this one.
constexpr VideoEncoder kMpeg4{"mpeg4", nullptr, kProRes.lossy_options, kQuantisers};

const std::vector<OutputFormat>& output_formats() {
  static const std::vector<OutputFormat> formats{
      {{".mp4", ".m4v"},
       "mp4",
       "movflags=+faststart+prefer_icc",
       {kH264, kH264Rgb, kHevc, kMpeg4},
       {"aac", "ac3", "alac"},
       "mov_text",
       {},
       true,
       true},
      {{".mov"},
       "mov",
       "movflags=+faststart+prefer_icc",
       {kH264, kHevc, kProRes, kPngFrames},
       {"aac", "pcm_s24le"},
       "mov_text",
       {},
       true,
       true},
      {{".mkv"}, "matroska", "", {kH264, kFfv1, kHevc}, {"flac", "wavpack"}, "ass", {}, false, true},
      {{".webm"}, "webm", "", {kVp9}, {"libopus"}, "webvtt", {}, false, true},
      {{".avi"},
       "avi",
       "",
       {kH264, kFfv1},
       {"pcm_s16le", "pcm_s24le"},
       nullptr,
       {AV_CODEC_ID_MP2, AV_CODEC_ID_MP3, AV_CODEC_ID_AC3, AV_CODEC_ID_PCM_U8, AV_CODEC_ID_PCM_S16LE,
        AV_CODEC_ID_PCM_S24LE, AV_CODEC_ID_PCM_F32LE}},
      {{".ts", ".mts", ".m2ts"},
       "mpegts",
       "mpegts_copyts=1",
       {kH264, kH264Rgb, kHevc, kMpeg4},
       {"aac", "ac3"},
       nullptr,
       {AV_CODEC_ID_AAC, AV_CODEC_ID_AAC_LATM, AV_CODEC_ID_MP2, AV_CODEC_ID_MP3, AV_CODEC_ID_AC3,
        AV_CODEC_ID_EAC3, AV_CODEC_ID_DTS, AV_CODEC_ID_OPUS, AV_CODEC_ID_DVB_SUBTITLE,
        AV_CODEC_ID_DVB_TELETEXT, AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_MPEG2VIDEO,
        AV_CODEC_ID_SMPTE_KLV, AV_CODEC_ID_TIMED_ID3}},
  };
  return formats;
}

// Muxers list codecs that they then refuse, so only writing a header tells.
bool header_accepts(const char* muxer, const AVStream& stream) {
  AVFormatContext* made = nullptr;
  avformat_alloc_output_context2(&made, nullptr, muxer, nullptr);
  const auto trial = av::own(made);
  AVStream* copy = avformat_new_stream(made, nullptr);
  if (copy == nullptr || avcodec_parameters_copy(copy->codecpar, stream.codecpar) < 0) return false;
  copy->codecpar->codec_tag = 0;
  copy->time_base = stream.time_base;
  if (avio_open_dyn_buf(&made->pb) < 0) return false;
  const bool accepted = avformat_write_header(made, nullptr) >= 0;
  std::uint8_t* header = nullptr;
  avio_close_dyn_buf(std::exchange(made->pb, nullptr), &header);
  av_free(header);
  return accepted;
}

bool is_pcm(AVCodecID codec) { return std::string_view(avcodec_get_name(codec)).starts_with("pcm_"); }

/// Most codecs state their channel layout themselves. PCM leaves it to the container, and FLAC to a tag.
bool loses_channel_layout(const OutputFormat& format, const AVCodecParameters& sound) {
  const AVChannelLayout& layout = sound.ch_layout;
  if (layout.order == AV_CHANNEL_ORDER_UNSPEC || layout.nb_channels <= 2) return false;
  if (format.is("matroska")) return is_pcm(sound.codec_id);
  constexpr std::array<std::uint64_t, 6> kUntaggedFlac{AV_CH_LAYOUT_SURROUND, AV_CH_LAYOUT_QUAD,
                                                       AV_CH_LAYOUT_5POINT0,  AV_CH_LAYOUT_5POINT1,
                                                       AV_CH_LAYOUT_6POINT1,  AV_CH_LAYOUT_7POINT1};
  return sound.codec_id == AV_CODEC_ID_FLAC &&
         std::ranges::count(kUntaggedFlac, av_channel_layout_subset(&layout, UINT64_MAX)) == 0;
}

}  // namespace

const OutputFormat* OutputFormat::find(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  for (const OutputFormat& format : output_formats()) {
    if (std::ranges::count(format.extensions, extension) > 0) return &format;
  }
  return nullptr;
}

const OutputFormat& OutputFormat::of(const std::filesystem::path& path, const av::Failure& failure,
                                     std::string_view others) {
  if (const OutputFormat* format = find(path)) return *format;
  const auto usual_extension = [](const OutputFormat& format) { return format.extensions[0]; };
  failure.raise(fmt::format("a video's name must end in one of {}{}{}",
                            list_names(output_formats(), usual_extension), others.empty() ? "" : ", ",
                            others));
}

bool OutputFormat::can_copy(const AVStream& stream) const {
  const AVCodecID id = stream.codecpar->codec_id;
  if (stream.codecpar->codec_type == AVMEDIA_TYPE_ATTACHMENT) return is("matroska");
  if (av::is_cover(&stream) && !is("mp4")) return false;
  if (!copies.empty()) return std::ranges::count(copies, id) > 0;
  // Of tracks of data, FFmpeg can describe only GoPro's telemetry to a reader.
  if (stream.codecpar->codec_type == AVMEDIA_TYPE_DATA)
    return is_quicktime_family() && stream.codecpar->codec_tag == MKTAG('g', 'p', 'm', 'd');
  // Newer versions write PCM to MP4, but few players read it, and many layouts fail at the trailer.
  if (is("mp4") && is_pcm(id)) return false;
  if (loses_channel_layout(*this, *stream.codecpar)) return false;
  return avformat_query_codec(av_guess_format(muxer, nullptr, nullptr), id, FF_COMPLIANCE_NORMAL) != 0 &&
         header_accepts(muxer, stream);
}

av::Owned<AVFormatContext> OutputFormat::allocate_muxer(const std::filesystem::path& path,
                                                        const av::Failure& failure) const {
  AVFormatContext* made = nullptr;
  failure.check(avformat_alloc_output_context2(&made, nullptr, muxer, av::url_of(path).c_str()));
  // Without this, MP4 gets no boxes for Dolby Vision, or for spherical and stereo video.
  made->strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;
  return av::own(made);
}

av::Owned<AVIOContext> OutputFormat::start_file(AVFormatContext& context, const av::Failure& failure) const {
  failure.check(avio_open(&context.pb, context.url, AVIO_FLAG_WRITE));
  auto file = av::own(context.pb);
  failure.check(avformat_write_header(&context, av::Options(options).get()));
  return file;
}

}  // namespace clscope
