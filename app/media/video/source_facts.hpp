#pragma once

#include <string>

#include "core/frame_stream.hpp"
#include "media/video/pixels.hpp"

namespace clscope {

/// What a writer must know of the video that it replaces, in FFmpeg's terms.
struct SourceFacts {
  av::Failure failure;  ///< Of reading it.
  const AVFormatContext* file = nullptr;
  const AVStream* video = nullptr;
  av::Owned<AVFrame> model;  ///< Like the first frame, but marked as interlaced if later ones are.
  AVRational frame_rate{};
  bool is_broadcast = false;
  bool is_lossless = false;
  bool has_alpha = false;
  Orientation turn;     ///< What is done to the frames, in place of the rotation tag.
  PlanarFormat planes;  ///< After that turn.

  /// Some codecs state it in the frames, and some leave it to the container.
  [[nodiscard]] AVFieldOrder field_order() const;
  /// Of a pixel after the turn. Its numerator is 0 if it is not known.
  [[nodiscard]] AVRational aspect() const;
  /// Throws if the turn would mix up fields.
  void require_whole_fields(const av::Failure& writing) const;
};

inline bool is_interlaced(AVFieldOrder order) { return order > AV_FIELD_PROGRESSIVE; }
/// This follows how FFmpeg's decoders and the ffmpeg program read these values.
inline bool is_top_field_first(AVFieldOrder order) { return order == AV_FIELD_TT || order == AV_FIELD_TB; }
Scan scan_of(AVFieldOrder order);

/// Whether a frame was coded without loss, as far as that can be told. It must come from a VideoReader that
/// tells quantisers.
bool is_coded_losslessly(const AVCodecParameters& stream, const AVFrame& frame);

/// "stream 1 (audio, aac)".
std::string name_of_stream(const AVStream& stream);

}  // namespace clscope
