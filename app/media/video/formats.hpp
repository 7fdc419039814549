#pragma once

// What each kind of output file holds, and which encoder fills it.

#include <optional>
#include <vector>

#include "core/frame_stream.hpp"
#include "media/video/av.hpp"

namespace clscope {

/// An encoder's own measure of loss, at the qualities 1, 95 and 99.
struct LossScale {
  double most = 0;
  double usual = 0;
  double least = 0;
};

struct VideoEncoder {
  const char* name;
  const char* lossless_options = nullptr;  ///< Null if it has no such mode.
  const char* lossy_options = nullptr;     ///< The same. They end where the loss is to be appended.
  LossScale loss;
  bool subsamples_odd_sizes = true;
};

struct OutputFormat {
  std::vector<std::string> extensions;
  const char* muxer;
  const char* options;
  std::vector<VideoEncoder> video;  ///< Of those that keep the most, the first is used.
  std::vector<const char*> audio;   ///< For sound that cannot be copied: the first that keeps its layout.
  const char* subtitle_encoder = nullptr;
  std::vector<AVCodecID> copies;  ///< For muxers that accept more than can be played back.
  bool holds_rotation = false;
  bool holds_chapters = false;

  /// Finds the format by the file's extension. Null if there is none.
  static const OutputFormat* find(const std::filesystem::path& path);
  /// The same, but it throws UsageError, which also offers the extensions in `others`.
  static const OutputFormat& of(const std::filesystem::path& path, const av::Failure& failure,
                                std::string_view others = "");
  [[nodiscard]] bool is(std::string_view name) const { return name == muxer; }
  [[nodiscard]] bool is_quicktime_family() const { return is("mp4") || is("mov"); }
  /// Whether the stream's packets can go in unchanged, and still mean the same.
  [[nodiscard]] bool can_copy(const AVStream& stream) const;

  [[nodiscard]] av::Owned<AVFormatContext> allocate_muxer(const std::filesystem::path& path,
                                                          const av::Failure& failure) const;
  /// Once the muxer has its streams: creates its file, and writes the header.
  [[nodiscard]] av::Owned<AVIOContext> start_file(AVFormatContext& context, const av::Failure& failure) const;
};

struct Encoding {
  const AVCodec* codec = nullptr;
  std::string options;
  AVPixelFormat pixels = AV_PIX_FMT_NONE;
  bool is_lossless = false;
  std::vector<std::string> parameters;  ///< Those of x264 or x265 itself, each as "name=value".

  /// Opens an encoder of this codec, whose frames have been described.
  void open(AVCodecContext& encoder, const AVOutputFormat& muxer, const av::Failure& failure) const;
};

/// What bears on the choice of an encoder.
struct EncodingNeeds {
  PlanarFormat planes;
  bool has_alpha = false;
  bool is_interlaced = false;
  bool prefers_hevc = false;
  bool has_colour_tags = false;
  std::optional<int> quality;  ///< From 1 to 100, which is lossless or else refused.
  bool was_lossless = false;   ///< With no `quality`, it then stays so if the format allows it.
};

/// Picks the encoding that loses least of such frames: alpha counts first, then depth, fields and chroma.
Encoding choose_encoding(const OutputFormat& format, const EncodingNeeds& needs, const av::Failure& failure);

/// Whether frames of this codec can be marked as interlaced.
inline bool codes_fields(AVCodecID codec) {
  return codec != AV_CODEC_ID_HEVC && codec != AV_CODEC_ID_VP9 && codec != AV_CODEC_ID_PNG;
}

}  // namespace clscope
