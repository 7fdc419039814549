#include <algorithm>
#include <utility>

#include "media/video/hdr.hpp"
#include "media/video/reader.hpp"
#include "media/video_file.hpp"
#include "platform/error.hpp"

namespace clscope {
namespace {

constexpr std::size_t kMostPacketsAhead = 600;

const AVCodec* decoder_for(const AVStream& stream) {
  const AVCodecID id = stream.codecpar->codec_id;
  // FFmpeg's own VP8 and VP9 decoders ignore WebM's alpha.
  if (av_dict_get(stream.metadata, "alpha_mode", nullptr, 0) != nullptr &&
      (id == AV_CODEC_ID_VP8 || id == AV_CODEC_ID_VP9)) {
    return avcodec_find_decoder_by_name(id == AV_CODEC_ID_VP8 ? "libvpx" : "libvpx-vp9");
  }
  return avcodec_find_decoder(id);
}

bool is_key(const AVPacket& packet) { return (packet.flags & AV_PKT_FLAG_KEY) != 0; }

}  // namespace

VideoReader::VideoReader(const std::filesystem::path& path, bool tells_quantisers)
    : file_(path), frame_(av::own(av_frame_alloc())), needs_key_(file_.is_broadcast()) {
  const AVStream& stream = file_.video();
  const AVCodec* codec = decoder_for(stream);
  if (codec == nullptr) {
    file_.failure().raise(
        fmt::format("FFmpeg has no decoder for its video ({})", avcodec_get_name(stream.codecpar->codec_id)));
  }
  decoder_ = av::own(avcodec_alloc_context3(codec));
  file_.failure().check(avcodec_parameters_to_context(decoder_.get(), stream.codecpar));
  decoder_->pkt_timebase = stream.time_base;
  // FFmpeg 5.1's MPEG-4 decoder aborts on a damaged frame when it has both threads and AV_EF_EXPLODE.
  decoder_->thread_count = codec->id == AV_CODEC_ID_MPEG4 ? 1 : 0;
  decoder_->err_recognition = AV_EF_EXPLODE | AV_EF_CRCCHECK;
  decoder_->max_pixels = kMaxVideoMegapixels * 1'100'000;  // It counts padding too.
  decoder_->opaque = &concealed_;
  if (tells_quantisers) decoder_->export_side_data |= AV_CODEC_EXPORT_DATA_VIDEO_ENC_PARAMS;
  if (avcodec_open2(decoder_.get(), codec, nullptr) < 0) file_.refuse_as_damaged();
}

const AVFrame* VideoReader::next() {
  while (true) {
    const int result = avcodec_receive_frame(decoder_.get(), frame_.get());
    if (result == AVERROR(EAGAIN)) {
      feed();
      continue;
    }
    const bool whole = (result >= 0 || result == AVERROR_EOF) && !concealed_ &&
                       frame_->decode_error_flags == 0 && (frame_->flags & AV_FRAME_FLAG_CORRUPT) == 0;
    // Frames just after a jump may refer to ones that were skipped.
    if (!whole && !has_jumped_) file_.refuse_as_damaged();
    if (result == AVERROR_EOF) return nullptr;
    if (result < 0) continue;
    file_.check_size(frame_->width, frame_->height);
    stamp();
    return frame_.get();
  }
}

av::Owned<AVPacket> VideoReader::read_video_packet() {
  while (auto packet = file_.read()) {
    if (packet->stream_index != file_.video().index) {
      if (take_other_) take_other_(*packet);
    } else if (needs_key_ ? !is_key(*packet)
                          : packet->pts != AV_NOPTS_VALUE && packet->pts < first_key_pts_) {
      ++frames_before_key_;
    } else if (packet->size > 0) {
      // Frames that follow a key frame but are shown before it refer to ones that were skipped.
      if (std::exchange(needs_key_, false) && frames_before_key_ > 0) first_key_pts_ = packet->pts;
      return packet;
    }
  }
  return nullptr;
}

void VideoReader::feed() {
  if (ahead_.empty()) ahead_.push_back(read_video_packet());
  if (keeps_hevc_metadata_ && ahead_.front()) mark_hevc_metadata(*file_.video().codecpar, *ahead_.front());
  const int result = avcodec_send_packet(decoder_.get(), ahead_.front().get());
  ahead_.pop_front();
  if (result < 0 && !has_jumped_) file_.refuse_as_damaged();
}

void VideoReader::stamp() {
  const bool first = last_pts_ == AV_NOPTS_VALUE;
  std::int64_t pts = frame_->best_effort_timestamp;
  if (pts == AV_NOPTS_VALUE) pts = first ? 0 : last_pts_ + duration_;
  if (!first && pts <= last_pts_) {
    if (file_.time_of(last_pts_) - file_.time_of(pts) > Seconds(1)) {
      file_.failure().raise("its timestamps jump back, as where two recordings were joined");
    }
    pts = last_pts_ + 1;
    ++frames_moved_;
  }
  last_pts_ = frame_->pts = pts;
  duration_ = av::duration_of(*frame_);
  // An AVI file's packets last one tick each, with empty ones between them.
  if (duration_ <= 1) {
    duration_ =
        std::max<std::int64_t>(1, av_rescale_q(1, av_inv_q(file_.frame_rate()), file_.video().time_base));
  }
}

void VideoReader::restart() {
  avcodec_flush_buffers(decoder_.get());
  last_pts_ = AV_NOPTS_VALUE;
  needs_key_ = ahead_.empty();
  has_jumped_ = true;
}

void VideoReader::seek(Seconds time) {
  file_.seek(time);
  ahead_.clear();
  restart();
}

void VideoReader::catch_up(Seconds time) {
  const auto is_due = [&](const av::Owned<AVPacket>& packet) {
    return packet && packet->dts != AV_NOPTS_VALUE && file_.time_of(packet->dts) <= time;
  };
  while (ahead_.size() < kMostPacketsAhead && (ahead_.empty() || is_due(ahead_.back()))) {
    ahead_.push_back(read_video_packet());
    if (ahead_.size() > 1 && is_due(ahead_.back()) && is_key(*ahead_.back())) {
      ahead_.erase(ahead_.begin(), ahead_.end() - 1);
      restart();
    }
  }
}

}  // namespace clscope
