#pragma once

#include <deque>
#include <functional>

#include "media/video/demuxer.hpp"

namespace clscope {

/// Decodes the frames of a video file in order. Damage throws UsageError and is never concealed.
class VideoReader {
 public:
  /// With `tells_quantisers`, frames of the codecs that can say so have AV_FRAME_DATA_VIDEO_ENC_PARAMS.
  explicit VideoReader(const std::filesystem::path& path, bool tells_quantisers = false);

  /// The next frame, with a `pts` later than the last, valid until the next call. Null at the end.
  const AVFrame* next();
  /// How long the last frame is shown, in the stream's time base.
  [[nodiscard]] std::int64_t frame_duration() const { return duration_; }

  /// Goes to a key frame near `time` from the start.
  void seek(Seconds time);
  /// Drops all that lies before the last key frame due by `time`, if there is one ahead.
  void catch_up(Seconds time);

  /// Gets the packets of all other streams, as they pass.
  void on_other_packet(std::function<void(AVPacket&)> take) { take_other_ = std::move(take); }

  /// From here on, frames of HEVC come with what take_hevc_metadata needs.
  void keep_hevc_metadata() { keeps_hevc_metadata_ = file_.video().codecpar->codec_id == AV_CODEC_ID_HEVC; }

  [[nodiscard]] const Demuxer& file() const { return file_; }
  /// Frames of a broadcast stream that came before its first key frame, and so cannot be decoded.
  [[nodiscard]] int frames_before_key() const { return frames_before_key_; }
  /// Frames whose timestamp was no later than the one before.
  [[nodiscard]] int frames_moved() const { return frames_moved_; }

 private:
  av::Owned<AVPacket> read_video_packet();
  void feed();
  void stamp();
  void restart();

  Demuxer file_;
  av::DamageFlag concealed_ = false;
  av::Owned<AVCodecContext> decoder_;
  av::Owned<AVFrame> frame_;
  std::deque<av::Owned<AVPacket>> ahead_;
  std::function<void(AVPacket&)> take_other_;
  std::int64_t last_pts_ = AV_NOPTS_VALUE;
  std::int64_t first_key_pts_ = AV_NOPTS_VALUE;
  std::int64_t duration_ = 0;
  int frames_before_key_ = 0;
  int frames_moved_ = 0;
  bool needs_key_;
  bool has_jumped_ = false;
  bool keeps_hevc_metadata_ = false;
};

}  // namespace clscope
