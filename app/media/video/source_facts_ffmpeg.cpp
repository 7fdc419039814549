#include <fmt/format.h>

#include <algorithm>

#include "media/video/source_facts.hpp"

namespace clscope {
namespace {

bool has_no_quantiser(const AVFrame& frame) {
  const AVFrameSideData* data = av_frame_get_side_data(&frame, AV_FRAME_DATA_VIDEO_ENC_PARAMS);
  if (data == nullptr) return false;
  auto* coding = reinterpret_cast<AVVideoEncParams*>(data->data);
  for (unsigned block = 0; block < coding->nb_blocks; ++block) {
    if (coding->qp + av_video_enc_params_block(coding, block)->delta_qp != 0) return false;
  }
  return coding->nb_blocks > 0 || coding->qp == 0;
}

/// x265 lists its settings in the stream's header, or with each key frame.
bool x265_says_lossless(const AVCodecParameters& stream, const AVFrame& frame) {
  const auto says_so = [](const std::uint8_t* bytes, std::size_t size) {
    return std::string_view(reinterpret_cast<const char*>(bytes), size).find(" lossless ") !=
           std::string_view::npos;
  };
  return says_so(stream.extradata, stream.extradata_size) ||
         std::any_of(frame.side_data, frame.side_data + frame.nb_side_data, [&](const AVFrameSideData* data) {
           return data->type == AV_FRAME_DATA_SEI_UNREGISTERED && says_so(data->data, data->size);
         });
}

}  // namespace

AVFieldOrder SourceFacts::field_order() const {
  const AVFieldOrder stated = video->codecpar->field_order;
  const AVFieldOrder coded = av::field_order_of(*model);
  const bool agree = is_interlaced(stated) && is_top_field_first(stated) == is_top_field_first(coded);
  return !is_interlaced(coded) || agree ? stated : coded;
}

AVRational SourceFacts::aspect() const {
  const AVRational stated =
      video->sample_aspect_ratio.num > 0 ? video->sample_aspect_ratio : model->sample_aspect_ratio;
  if (stated.num <= 0) return {0, 1};
  return turn.transpose ? av_inv_q(stated) : stated;
}

void SourceFacts::require_whole_fields(const av::Failure& writing) const {
  if (is_interlaced(field_order()) && turn != Orientation{})
    writing.raise("turning the interlaced input upright would mix up its fields; use .mp4 or .mov");
}

Scan scan_of(AVFieldOrder order) {
  if (!is_interlaced(order)) return Scan::kProgressive;
  return is_top_field_first(order) ? Scan::kTopFieldFirst : Scan::kBottomFieldFirst;
}

bool is_coded_losslessly(const AVCodecParameters& stream, const AVFrame& frame) {
  constexpr int kHigh444Predictive = 244;
  if (stream.codec_id == AV_CODEC_ID_H264)
    return stream.profile == kHigh444Predictive && has_no_quantiser(frame);
  if (stream.codec_id == AV_CODEC_ID_VP9) return has_no_quantiser(frame);
  if (stream.codec_id == AV_CODEC_ID_HEVC) return x265_says_lossless(stream, frame);
  const AVCodecDescriptor* codec = avcodec_descriptor_get(stream.codec_id);
  return codec != nullptr &&
         (codec->props & (AV_CODEC_PROP_LOSSLESS | AV_CODEC_PROP_LOSSY)) == AV_CODEC_PROP_LOSSLESS;
}

std::string name_of_stream(const AVStream& stream) {
  const char* kind = av::is_cover(&stream) ? "cover" : av_get_media_type_string(stream.codecpar->codec_type);
  return fmt::format("stream {} ({}, {})", stream.index, kind != nullptr ? kind : "data",
                     avcodec_get_name(stream.codecpar->codec_id));
}

}  // namespace clscope
