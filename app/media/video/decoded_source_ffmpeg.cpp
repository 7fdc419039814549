#include <fmt/format.h>

#include "media/video/decoded_source.hpp"
#include "platform/stop.hpp"

namespace clscope {

DecodedSource::DecodedSource(const std::filesystem::path& path)
    : path_(path), reader_(path), facts_{reader_.file().failure()} {
  const Demuxer& file = reader_.file();
  facts_.file = &file.format();
  facts_.video = &file.video();
  facts_.frame_rate = file.frame_rate();
  facts_.is_broadcast = file.is_broadcast();
  facts_.model = frame_at(0);
  middle_ = frame_at(0.5);
  if (!facts_.model || !middle_) file.refuse_as_damaged();
  AVFrame& first = *facts_.model;
  facts_.planes = planar_format_of(first);
  facts_.has_alpha =
      has_alpha(PixelFormat::of(first).format) ||
      (first.format == AV_PIX_FMT_PAL8 && (shows_transparency(first) || shows_transparency(*middle_)));

  // A lossy encoder may code a black first frame with no quantiser too. x265 names its settings only there.
  const AVCodecParameters& codec = *file.video().codecpar;
  facts_.is_lossless = is_coded_losslessly(codec, first) &&
                       (codec.codec_id == AV_CODEC_ID_HEVC || is_coded_losslessly(codec, *middle_));

  // A broadcast may turn interlaced after its start.
  if (const AVFieldOrder later = av::field_order_of(*middle_);
      is_interlaced(later) && !is_interlaced(av::field_order_of(first))) {
    av::mark_as_interlaced(first, is_top_field_first(later));
  }
  if (!is_interlaced(av::field_order_of(first))) unmarked_order_ = codec.field_order;
  reader_.keep_hevc_metadata();
}

/// The frame shown this share of the way through, or the last one before that. Null if there is none.
av::Owned<AVFrame> DecodedSource::frame_at(double share) const {
  constexpr Seconds kAssumedDuration{6};
  const Seconds duration = reader_.file().duration();
  const Seconds time = share * (duration > Seconds(0) ? duration : kAssumedDuration);
  VideoReader reader(path_, true);
  if (time > Seconds(5)) reader.seek(time);
  av::Owned<AVFrame> found;
  while (const AVFrame* frame = reader.next()) {
    throw_if_stopped();
    found = av::own(av_frame_clone(frame));
    if (share == 0 || reader.file().time_of(frame->pts) >= time) break;
  }
  return found || share == 0 ? std::move(found) : frame_at(0);
}

bool DecodedSource::shows_transparency(const AVFrame& frame) {
  std::vector<std::byte> planes(format().bytes());
  std::vector<std::byte> alpha;
  converter_.unpack(frame, {}, format(), planes, alpha);
  return !is_opaque(alpha, format().bits);
}

void DecodedSource::turn_upright() {
  facts_.turn = Orientation::of(*facts_.video);
  facts_.planes.size = facts_.turn.size_of(*facts_.model);
  // On its side, 4:2:2 would be 4:4:0, which few codecs have.
  Extent& subsampling = facts_.planes.subsampling;
  if (facts_.turn.transpose && subsampling.x != subsampling.y) subsampling = {1, 1};
}

LumaShares DecodedSource::luma_shares() const {
  const AVColorSpace matrix = PixelFormat::of(*facts_.model).matrix;
  if (matrix == AVCOL_SPC_BT2020_NCL || matrix == AVCOL_SPC_BT2020_CL) return {0.2627, 0.0593};
  return matrix == AVCOL_SPC_BT709 || matrix == AVCOL_SPC_SMPTE240M ? LumaShares() : kBt601Shares;
}

bool DecodedSource::read(std::span<std::byte> planes, FrameExtras& extras) {
  const AVFrame* frame = reader_.next();
  if (frame == nullptr) return false;
  const Demuxer& file = reader_.file();
  const Extent size = facts_.turn.size_of(*frame);
  if (size.x > format().size.x || size.y > format().size.y) {
    file.failure().raise(
        fmt::format("its frames grow from {} to {} at {:.1f} s, and would lose detail; cut it there",
                    to_string(format().size, 2), to_string(size, 2), file.time_of(frame->pts).count()));
  }
  has_resized_ = has_resized_ || size != format().size;
  converter_.unpack(*frame, facts_.turn, format(), planes, extras.alpha, facts_.has_alpha);
  const AVFieldOrder marked = av::field_order_of(*frame);
  extras.scan = scan_of(is_interlaced(marked) ? marked : unmarked_order_);
  extras.properties = av::own(av_frame_alloc());
  file.failure().check(av_frame_copy_props(extras.properties.get(), frame));
  extras.duration = reader_.frame_duration();
  extras.fraction =
      file.duration() > Seconds(0) ? file.time_of(frame->pts) / file.duration() : file.fraction();
  return true;
}

bool DecodedSource::peek(double share, std::span<std::byte> planes) {
  const av::Owned<AVFrame> frame = share == 0.5 ? av::own(av_frame_clone(middle_.get())) : frame_at(share);
  std::vector<std::byte> alpha;
  if (frame) converter_.unpack(*frame, facts_.turn, format(), planes, alpha);
  return frame != nullptr;
}

void DecodedSource::add_notes(std::vector<std::string>& notes) const {
  if (has_resized_)
    notes.push_back("some frames are smaller than the first, and are enlarged to " +
                    to_string(format().size, 2));
  if (const int count = reader_.frames_before_key())
    notes.push_back(fmt::format("{} frames before the first key frame cannot be decoded", count));
  if (const int count = reader_.frames_moved())
    notes.push_back(fmt::format("{} frames had repeated timestamps, and are moved apart", count));
}

}  // namespace clscope
