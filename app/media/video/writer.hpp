#pragma once

#include <map>
#include <mutex>
#include <set>

#include "media/video/formats.hpp"
#include "media/video/frame_io.hpp"
#include "media/video/hdr.hpp"
#include "media/video/planes.hpp"
#include "media/video/recoder.hpp"
#include "media/video/source_facts.hpp"
#include "platform/files.hpp"

namespace clscope {

/// Writes a file like `source` with new frames. One thread may add frames while another adds packets.
class VideoWriter : public FrameSink {
 public:
  VideoWriter(const std::filesystem::path& path, const OutputFormat& format, const SourceFacts& source,
              std::optional<int> quality);

  /// The frame's `properties` must be there, with times in the source's time base.
  void write(std::span<const std::byte> planes, const FrameExtras& extras) override;
  /// Takes a packet from any of the source's other streams.
  void add_packet(AVPacket& packet);
  void finish(VideoTimes& summary) override;

 private:
  struct Track {
    AVStream* stream = nullptr;
    AVRational time_base{};  ///< Of the packets that are given to mux().
    std::unique_ptr<Recoder> recoder;
    std::int64_t last_dts = AV_NOPTS_VALUE;
  };

  /// What goes into a frame's packet when it comes out of the encoder.
  struct PendingFrame {
    std::int64_t duration = 0;
    std::string hevc_metadata;
  };

  Track& add_track(const AVStream& original);
  void open_encoder(std::optional<int> quality);
  void set_field_order(Encoding& encoding, AVFieldOrder order);
  void add_video_track();
  void add_other_track(const AVStream& original);
  void add_copied_track(const AVStream& original);
  bool add_recoded_track(const AVStream& original, const char* encoder);
  void attach_cover(const AVStream& original);
  void copy_chapters();
  void mark_fields(AVFrame& frame);
  void encode(const AVFrame* frame);
  void mux(Track& track, AVPacket& packet);
  void note(std::string text);

  const OutputFormat& format_;
  av::Failure failure_;
  const SourceFacts& source_;
  AVRational source_time_base_;
  int source_streams_;
  std::int64_t origin_ = 0;  ///< The source's time, in microseconds, that becomes zero.
  HdrMetadata hdr_;
  bool is_lossless_ = false;
  PendingFile output_;
  av::Owned<AVIOContext> file_;
  av::Owned<AVFormatContext> muxer_;
  av::Owned<AVCodecContext> encoder_;
  av::Owned<AVFrame> frame_;
  PlaneConverter converter_;
  std::map<int, Track> tracks_;  ///< By the index of the source's stream.
  Track* video_ = nullptr;
  std::map<std::int64_t, PendingFrame> pending_;  ///< The frames inside the encoder, by timestamp.
  std::int64_t last_pts_ = AV_NOPTS_VALUE;
  std::mutex mutex_;  ///< Guards muxer_ and notes_.
  std::set<std::string> notes_;
};

/// Removes the tags that describe how a stream was encoded before.
void drop_encoding_tags(AVDictionary*& tags);

/// Gives the muxer, which has its streams, the source's tags. Returns the names of those that MP4 has no room
/// for beside cover art.
std::vector<std::string> copy_file_tags(const AVFormatContext& source, const OutputFormat& format,
                                        AVFormatContext& muxer);

}  // namespace clscope
