#include <algorithm>
#include <array>
#include <fstream>

#include "media/video/demuxer.hpp"
#include "media/video/frame_io.hpp"
#include "media/video_file.hpp"
#include "platform/error.hpp"

extern "C" {
#include <libavutil/intreadwrite.h>
}

namespace clscope {
namespace {

namespace fs = std::filesystem;

// Only formats that hold their own data. FFmpeg would also take pictures, text, playlists and scripts.
constexpr const char* kContainers =
    "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,nut,mxf,dv,ivf,yuv4mpegpipe,h264,hevc,m4v,mpegvideo,mpjpeg";
// These are told apart only so that a message can say what they are.
constexpr const char* kSoundFormats = "wav,w64,aiff,caf,au,mp3,aac,ac3,eac3,dts,flac,wv,ape,amr";

constexpr const char* kOnlySound = "it holds only sound, and no video or picture";

using BoxHeader = std::array<char, 16>;

BoxHeader header_at(const fs::path& path, std::int64_t position) {
  BoxHeader header{};
  std::ifstream(path, std::ios::binary).seekg(position).read(header.data(), header.size());
  return header;
}

// HEIC and AVIF pictures are built like MP4 files.
bool has_picture_brand(const fs::path& path) {
  const BoxHeader header = header_at(path, 0);
  constexpr std::array kBrands{"ftypavif", "ftypheic", "ftypheix", "ftypmif1", "ftypjp2 ", "ftypjxl "};
  return std::ranges::count(kBrands, std::string_view(&header[4], 8)) > 0;
}

av::Owned<AVIOContext> open_local(const fs::path& path, const av::Failure& failure) {
  av::take_over_log();
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) failure.raise(error.message());
  if (fs::is_directory(status)) failure.raise("it is a folder");
  if (!fs::is_regular_file(status)) failure.raise("it is not an ordinary file");
  if (fs::file_size(path, error) == 0) failure.raise("the file is empty");
  AVIOContext* file = nullptr;
  failure.check(avio_open(&file, av::url_of(path).c_str(), AVIO_FLAG_READ));
  return av::own(file);
}

bool is_among(const AVInputFormat& container, const char* list) {
  const std::string_view names = container.name;
  return av_match_name(std::string(names.substr(0, names.find(','))).c_str(), list) != 0;
}

/// Null unless it is a format of video or of sound.
const AVInputFormat* container_of(AVIOContext& file, const fs::path& path) {
  if (is_mjpeg_stream(path)) return av_find_input_format("mjpeg");
  // FFmpeg would try every format on up to a megabyte of a JPEG picture, which costs more than decoding it.
  if (AV_RB24(header_at(path, 0).data()) == 0xFFD8FF) return nullptr;
  const AVInputFormat* container = nullptr;
  const int score = av_probe_input_buffer2(&file, &container, "", nullptr, 0, 0);
  if (score <= AVPROBE_SCORE_RETRY || has_picture_brand(path)) return nullptr;
  return is_among(*container, kContainers) || is_among(*container, kSoundFormats) ? container : nullptr;
}

bool has_sound(const AVFormatContext& format) {
  return std::ranges::any_of(av::streams_of(format), [](const AVStream* stream) {
    return stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
  });
}

av::Owned<AVFormatContext> read_header(AVIOContext& file, const AVInputFormat& container) {
  AVFormatContext* format = av::own(avformat_alloc_context()).release();
  format->pb = &file;
  format->io_open = [](AVFormatContext*, AVIOContext**, const char*, int, AVDictionary**) {
    return AVERROR(EPERM);
  };
  avformat_open_input(&format, "", &container, av::Options("protocol_whitelist=none").get());
  return av::Owned<AVFormatContext>(format);
}

AVStream* main_video(const AVFormatContext& format) {
  const auto rank = [](const AVStream* stream) {
    const bool moves = stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO && !av::is_cover(stream);
    return moves ? 1 + (stream->disposition & AV_DISPOSITION_DEFAULT) : 0;
  };
  const auto streams = av::streams_of(format);
  const auto best = std::ranges::max_element(streams, {}, rank);
  return best != streams.end() && rank(*best) > 0 ? *best : nullptr;
}

// Whether a top-level box of an MP4 file, or chunk of an AVI file, claims more bytes than there are.
bool box_is_cut(const fs::path& path, std::int64_t size) {
  for (std::int64_t position = 0; position + 8 <= size;) {
    const BoxHeader header = header_at(path, position);
    const std::string_view type(&header[4], 4);
    std::uint64_t length = AV_RB32(header.data());
    if (std::string_view(header.data(), 4) == "RIFF") {
      if (AV_RL32(&header[4]) == UINT32_MAX) return false;  // Written to a pipe.
      length = AV_RL32(&header[4]) + std::uint64_t{8};
    } else if (length == 1) {
      length = AV_RB64(&header[8]);
    }
    if (length < 8) return false;
    if (length > static_cast<std::uint64_t>(size - position)) {
      // Phones append data of their own, which is no box.
      return header[0] == 'R' ? std::string_view(header.data(), 4) == "RIFF"
                              : type == "mdat" || type == "moov" || type == "moof";
    }
    position += static_cast<std::int64_t>(length);
  }
  return false;
}

}  // namespace

bool Demuxer::recognises(const fs::path& path) try {
  const auto file = open_local(path, {"read", path});
  const AVInputFormat* container = container_of(*file, path);
  if (container == nullptr) return false;
  if (is_among(*container, kSoundFormats)) return true;
  const auto format = read_header(*file, *container);
  return !format || (format->ctx_flags & AVFMTCTX_NOHEADER) != 0 || main_video(*format) != nullptr ||
         has_sound(*format);
} catch (const UsageError&) {
  return false;
}

Demuxer::Demuxer(const fs::path& path)
    : failure_("read", path), file_(open_local(path, failure_)), size_(avio_size(file_.get())) {
  const AVInputFormat* container = container_of(*file_, path);
  if (container == nullptr) failure_.raise("it is not a video in a known format");
  if (is_among(*container, kSoundFormats)) failure_.raise(kOnlySound);
  format_ = read_header(*file_, *container);
  if (!format_ || ((is("mov") || is("avi")) && box_is_cut(path, size_))) refuse_as_damaged();
  if (is("matroska")) format_->opaque = &damaged_;  // It skips what it cannot parse.

  // Looking into the streams decodes frames, so the size limit comes first.
  std::vector<AVDictionary*> limits(format_->nb_streams);
  if (const AVStream* video = main_video(*format_))
    check_size(video->codecpar->width, video->codecpar->height);
  for (auto& limit : limits) av_dict_set_int(&limit, "max_pixels", kMaxVideoMegapixels * 1'100'000, 0);
  const int result = avformat_find_stream_info(format_.get(), limits.empty() ? nullptr : limits.data());
  for (auto& limit : limits) av_dict_free(&limit);
  if (result < 0) refuse_as_damaged();

  video_ = main_video(*format_);
  if (video_ == nullptr) failure_.raise(has_sound(*format_) ? kOnlySound : "it holds no video");
  check_size(video_->codecpar->width, video_->codecpar->height);
  check_length();
}

bool Demuxer::is(std::string_view name) const {
  return av_match_name(std::string(name).c_str(), format_->iformat->name) != 0;
}

void Demuxer::refuse_as_damaged() const { failure_.raise("the video is truncated or damaged"); }

void Demuxer::check_size(int width, int height) const {
  if (const std::string excess = excess_of({width, height}); !excess.empty()) failure_.raise(excess);
}

void Demuxer::check_length() {
  if (!is("mpegts")) return;
  // A transport stream states no length, but is made of whole packets.
  std::int64_t packet = 0;
  av_opt_get_int(format_.get(), "ts_packetsize", AV_OPT_SEARCH_CHILDREN, &packet);
  if (packet > 0 && size_ % packet != 0) refuse_as_damaged();
}

void Demuxer::check_end() const {
  if (has_sought_) return;
  if ((is("mov") || is("avi")) && video_packets_ < avformat_index_get_entries_count(video_)) {
    refuse_as_damaged();
  }
  if (is("yuv4mpegpipe") && last_byte_ != size_) refuse_as_damaged();
  const Seconds slack{1 + 2 / av_q2d(frame_rate())};
  if ((is("flv") || is("asf") || is("mxf")) && last_time_ + slack < duration()) refuse_as_damaged();
}

av::Owned<AVPacket> Demuxer::read() {
  auto packet = av::own(av_packet_alloc());
  int result = av_read_frame(format_.get(), packet.get());
  // FFmpeg takes the boundary after the last part of a multipart stream for the start of another.
  constexpr std::int64_t kLongestBoundary = 80;
  if (result == AVERROR_INVALIDDATA && is("mpjpeg") && size_ - last_byte_ <= kLongestBoundary)
    result = AVERROR_EOF;
  if (damaged_ || (result < 0 && result != AVERROR_EOF) || (packet->flags & AV_PKT_FLAG_CORRUPT) != 0) {
    refuse_as_damaged();
  }
  if (result == AVERROR_EOF) {
    check_end();
    return nullptr;
  }
  if (packet->stream_index == video_->index) ++video_packets_;
  last_byte_ = packet->pos + packet->size;
  if (packet->dts != AV_NOPTS_VALUE) {
    const double tick = av_q2d(format_->streams[packet->stream_index]->time_base);
    last_time_ = std::max(last_time_, Seconds(static_cast<double>(packet->dts + packet->duration) * tick));
  }
  return packet;
}

void Demuxer::seek(Seconds time) {
  has_sought_ = true;
  const auto timestamp = static_cast<std::int64_t>((time - time_of(0)).count() / av_q2d(video_->time_base));
  av_seek_frame(format_.get(), video_->index, timestamp, AVSEEK_FLAG_BACKWARD);
}

AVRational Demuxer::frame_rate() const {
  for (const AVRational rate :
       {av_guess_frame_rate(format_.get(), video_, nullptr), video_->avg_frame_rate}) {
    // With a variable rate, FFmpeg may guess the rate of the container's clock.
    if (rate.num > 0 && av_q2d(rate) < 1000) return rate;
  }
  return {25, 1};
}

Seconds Demuxer::duration() const {
  return Seconds(static_cast<double>(std::max<std::int64_t>(format_->duration, 0)) / AV_TIME_BASE);
}

Seconds Demuxer::time_of(std::int64_t timestamp) const {
  const std::int64_t start = video_->start_time != AV_NOPTS_VALUE ? video_->start_time : 0;
  return Seconds(static_cast<double>(timestamp - start) * av_q2d(video_->time_base));
}

double Demuxer::fraction() const {
  return std::clamp(static_cast<double>(avio_tell(file_.get())) / static_cast<double>(size_), 0.0, 1.0);
}

}  // namespace clscope
