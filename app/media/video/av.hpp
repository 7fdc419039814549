#pragma once

// FFmpeg's C interface: ownership, errors, and what differs between versions from 5.1 on.

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/audio_fifo.h>
#include <libavutil/avstring.h>
#include <libavutil/cpu.h>
#include <libavutil/dovi_meta.h>
#include <libavutil/imgutils.h>
#include <libavutil/mastering_display_metadata.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libavutil/video_enc_params.h>
#include <libswresample/swresample.h>
#include <libswscale/swscale.h>
}

#include <atomic>
#include <filesystem>
#include <memory>
#include <new>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clscope::av {

struct Free {
  void operator()(AVFrame* frame) const { av_frame_free(&frame); }
  void operator()(AVPacket* packet) const { av_packet_free(&packet); }
  void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
  void operator()(AVCodecParameters* codec) const { avcodec_parameters_free(&codec); }
  void operator()(AVIOContext* file) const { avio_closep(&file); }
  void operator()(AVFormatContext* format) const;
  void operator()(AVAudioFifo* samples) const { av_audio_fifo_free(samples); }
  void operator()(SwrContext* resampler) const { swr_free(&resampler); }
  void operator()(SwsContext* scaler) const { sws_freeContext(scaler); }
};

template <class T>
using Owned = std::unique_ptr<T, Free>;

/// Takes over what one of FFmpeg's allocators returned.
template <class T>
Owned<T> own(T* object) {
  if (object == nullptr) throw std::bad_alloc();
  return Owned<T>(object);
}

/// Throws UsageError as "cannot read 'clip.mp4': cause".
class Failure {
 public:
  Failure(std::string_view verb, const std::filesystem::path& path);
  [[noreturn]] void raise(std::string_view cause) const;
  /// Passes on an FFmpeg result unless it is an error.
  int check(int result) const;

 private:
  std::string prefix_;
};

/// FFmpeg mends some damage and tells only its log. A context whose `opaque` points to one of these sets it.
using DamageFlag = std::atomic<bool>;

/// Keeps FFmpeg's log off the terminal, and makes DamageFlag work.
void take_over_log();

/// The URL under which FFmpeg takes the name as plain text.
std::string url_of(const std::filesystem::path& path);

/// "name=value:name=value", as FFmpeg's functions want it.
class Options {
 public:
  explicit Options(const std::string& text) { av_dict_parse_string(&entries_, text.c_str(), "=", ":", 0); }
  ~Options() { av_dict_free(&entries_); }
  Options(const Options&) = delete;
  Options& operator=(const Options&) = delete;
  AVDictionary** get() { return &entries_; }

 private:
  AVDictionary* entries_ = nullptr;
};

inline std::span<AVStream*> streams_of(const AVFormatContext& format) {
  return {format.streams, format.nb_streams};
}

inline bool is_cover(const AVStream* stream) {
  return (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) != 0;
}

/// Null if FFmpeg cannot decode the stream.
Owned<AVCodecContext> open_plain_decoder(const AVCodecParameters& stream, AVRational time_base);

Owned<AVFrame> allocate_picture(int width, int height, AVPixelFormat format);
std::int64_t duration_of(const AVFrame& frame);
/// AV_FIELD_PROGRESSIVE, AV_FIELD_TT for the top field first, or AV_FIELD_BB.
AVFieldOrder field_order_of(const AVFrame& frame);
void mark_as_interlaced(AVFrame& frame, bool top_field_first);
std::vector<AVPixelFormat> pixel_formats_of(const AVCodec& encoder);
/// Empty if the stream has none of this type.
std::span<const std::uint8_t> side_data(const AVStream& stream, AVPacketSideDataType type);
/// Does nothing if `data` is empty, or if the stream has this type already.
void add_side_data(AVStream& stream, AVPacketSideDataType type, std::span<const std::uint8_t> data);
/// The types that say how a picture is to be shown, and so still hold when it is encoded anew. Those that
/// HdrMetadata handles are not among them.
std::vector<AVPacketSideDataType> display_side_data_types();

}  // namespace clscope::av
