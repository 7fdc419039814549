#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.hpp"
#include "media/video/hdr.hpp"
#include "media/video/writer.hpp"
#include "platform/stop.hpp"

namespace clscope {
namespace {

constexpr AVRational kMicrosecond{1, AV_TIME_BASE};

/// Few players know HDR, or more than 8 bits, in H.264. But a video that is H.264 already stays so, and
/// beyond 10 bits the format's own order decides. x265 takes no side under 16.
bool suits_hevc(AVCodecID source, const AVFrame& frame, const HdrMetadata& hdr) {
  const int depth = depth_of(PixelFormat::of(frame).format);
  if (source == AV_CODEC_ID_H264 || std::min(frame.width, frame.height) < 16) return false;
  return source == AV_CODEC_ID_HEVC ? hdr.is_hdr() || depth > 8 : hdr.is_hdr() && depth <= 10;
}

std::string name_of_layout(const AVChannelLayout& layout) {
  std::array<char, 128> name{};
  av_channel_layout_describe(&layout, name.data(), name.size());
  return name.data();
}

}  // namespace

VideoWriter::VideoWriter(const std::filesystem::path& path, const OutputFormat& format,
                         const SourceFacts& source, std::optional<int> quality)
    : format_(format),
      failure_("write", path),
      source_(source),
      source_time_base_(source.video->time_base),
      source_streams_(static_cast<int>(source.file->nb_streams)),
      hdr_(HdrMetadata::of(*source.video, *source.model)),
      output_(path) {
  muxer_ = format.allocate_muxer(output_.path(), failure_);
  // A broadcast's clock may stand at any hour, which other formats would play as a wait.
  if ((format.is("avi") || (source.is_broadcast && !format.is("mpegts"))) && source.file->start_time > 0) {
    origin_ = source.file->start_time;
  }

  open_encoder(quality);
  for (const AVStream* stream : av::streams_of(*source.file)) {
    stream == source.video ? add_video_track() : add_other_track(*stream);
  }
  if (const auto lost = copy_file_tags(*source.file, format, *muxer_); !lost.empty())
    note(fmt::format("beside a cover, MP4 has no room for the tags {}; .mkv would keep them", join(lost)));
  copy_chapters();

  file_ = format.start_file(*muxer_, failure_);
  // The header now holds the time, and the list of keys at the end would repeat it.
  if (format.is_quicktime_family()) av_dict_set(&muxer_->metadata, "creation_time", nullptr, 0);
}

void VideoWriter::open_encoder(std::optional<int> quality) {
  const AVFrame& model = *source_.model;
  const Orientation turn = source_.turn;
  const PixelFormat before = PixelFormat::of(model);
  const AVFieldOrder field_order = source_.field_order();
  const AVCodecID codec = source_.video->codecpar->codec_id;
  const bool wants_lossless = quality ? quality == 100 : source_.is_lossless;
  const EncodingNeeds needs{
      .planes = source_.planes,
      .has_alpha = source_.has_alpha,
      .is_interlaced = is_interlaced(field_order),
      .prefers_hevc = suits_hevc(codec, model, hdr_) && (!wants_lossless || codec == AV_CODEC_ID_HEVC),
      .has_colour_tags = source_.planes.colours == PlanarFormat::Colours::kYuv &&
                         (before.full_range || model.colorspace != AVCOL_SPC_UNSPECIFIED),
      .quality = quality,
      .was_lossless = source_.is_lossless};
  Encoding encoding = choose_encoding(format_, needs, failure_);
  is_lossless_ = encoding.is_lossless;
  hdr_.require_showable(
      encoding.codec->id == AV_CODEC_ID_HEVC && (format_.is("mp4") || format_.is("matroska")), failure_);
  encoding.parameters = hdr_.encoder_parameters(encoding.codec->id);
  if (depth_of(encoding.pixels) < source_.planes.bits) {
    note(fmt::format("{} bits are reduced to {}; .mkv would keep them", source_.planes.bits,
                     depth_of(encoding.pixels)));
  }
  if (wants_lossless && !is_lossless_) note("the input is lossless, and the output is not; .mkv would be");

  encoder_ = av::own(avcodec_alloc_context3(encoding.codec));
  AVCodecContext& encoder = *encoder_;
  const Extent size = source_.planes.size;
  encoder.width = size.x;
  encoder.height = size.y;
  encoder.pix_fmt = encoding.pixels;
  encoder.framerate = source_.frame_rate;
  // AVI has no timestamps, only a slot for each frame. MPEG-4 part 2 counts in 16 bits.
  const bool slotted =
      format_.is("avi") || (encoding.codec->id == AV_CODEC_ID_MPEG4 && source_time_base_.den > 65535);
  encoder.time_base = slotted ? av_inv_q(encoder.framerate) : source_time_base_;
  encoder.sample_aspect_ratio = source_.aspect();

  encoder.color_primaries = model.color_primaries;
  encoder.color_trc = model.color_trc;
  encoder.colorspace = model.colorspace;
  encoder.color_range = model.color_range;
  if (is_rgb(encoding.pixels)) {
    encoder.colorspace = AVCOL_SPC_RGB;
  } else if (is_rgb(before.format)) {
    encoder.colorspace = AVCOL_SPC_BT709;
    encoder.color_range = AVCOL_RANGE_MPEG;
  } else if (before.full_range) {  // JPEG and grey imply what other codecs must be told.
    encoder.colorspace = before.matrix;
    encoder.color_range = AVCOL_RANGE_JPEG;
  }
  if (turn == Orientation{}) encoder.chroma_sample_location = model.chroma_location;
  set_field_order(encoding, field_order);
  encoding.open(encoder, *muxer_->oformat, failure_);
  frame_ = av::allocate_picture(size.x, size.y, encoding.pixels);
}

void VideoWriter::set_field_order(Encoding& encoding, AVFieldOrder order) {
  encoder_->field_order = order;
  if (!is_interlaced(order)) return;
  source_.require_whole_fields(failure_);
  // x264 cannot split an odd number of rows into fields.
  if (codes_fields(encoding.codec->id) && encoder_->height % 2 == 0) {
    encoder_->flags |= AV_CODEC_FLAG_INTERLACED_DCT;
    // Told only by the frames, x264 codes the bottom field first but still announces the top one.
    if (encoding.codec->id == AV_CODEC_ID_H264 && !is_top_field_first(order))
      encoding.parameters.emplace_back("bff=1");
  } else if (!format_.is("matroska") && !format_.is("mov")) {
    failure_.raise("this format cannot mark the video as interlaced, which the input is; use .mkv");
  }
}

VideoWriter::Track& VideoWriter::add_track(const AVStream& original) {
  AVStream* stream = avformat_new_stream(muxer_.get(), nullptr);
  if (stream == nullptr) throw std::bad_alloc();
  stream->disposition = original.disposition;
  av_dict_copy(&stream->metadata, original.metadata, 0);
  return tracks_[original.index] = {stream, original.time_base};
}

void VideoWriter::add_video_track() {
  video_ = &add_track(*source_.video);
  AVStream& stream = *video_->stream;
  drop_encoding_tags(stream.metadata);
  failure_.check(avcodec_parameters_from_context(stream.codecpar, encoder_.get()));
  stream.time_base = video_->time_base = encoder_->time_base;
  stream.avg_frame_rate = encoder_->framerate;
  stream.sample_aspect_ratio = encoder_->sample_aspect_ratio;
  // Apple's players take HEVC only under these names.
  if (encoder_->codec_id == AV_CODEC_ID_HEVC && format_.is_quicktime_family()) {
    const bool needs_dolby = hdr_.dolby_vision && hdr_.dolby_vision->dv_profile == 5;
    stream.codecpar->codec_tag = needs_dolby ? MKTAG('d', 'v', 'h', '1') : MKTAG('h', 'v', 'c', '1');
  }
  hdr_.put_in(stream);
  for (const AVPacketSideDataType type : av::display_side_data_types()) {
    // Once the frames are rotated, the display matrix, the cropping and the stereo layout no longer apply.
    if (source_.turn == Orientation{} || type == AV_PKT_DATA_ICC_PROFILE)
      av::add_side_data(stream, type, av::side_data(*source_.video, type));
  }
}

void VideoWriter::add_other_track(const AVStream& original) {
  const AVCodecParameters& codec = *original.codecpar;
  const AVMediaType type = codec.codec_type;
  // QuickTime's chapter and timecode tracks are made again, from the chapters and the tags.
  if (type == AVMEDIA_TYPE_DATA &&
      (codec.codec_tag == MKTAG('t', 'e', 'x', 't') || codec.codec_tag == MKTAG('t', 'm', 'c', 'd'))) {
    return;
  }
  const std::string name = name_of_stream(original);
  // A broadcast may announce streams that it does not carry.
  const bool is_sound = type == AVMEDIA_TYPE_AUDIO && codec.sample_rate > 0;
  const bool is_video = type == AVMEDIA_TYPE_VIDEO && codec.width > 0 && !av::is_cover(&original);
  const bool is_empty =
      type == AVMEDIA_TYPE_AUDIO ? !is_sound : type == AVMEDIA_TYPE_VIDEO && codec.width == 0;
  if (is_empty) return note(name + " is empty, and is left out");

  if (av::is_cover(&original) && format_.is("matroska")) return attach_cover(original);
  if (format_.can_copy(original)) {
    if (is_video) note(name + " is copied as it is");
    return add_copied_track(original);
  }
  if (is_sound && codec.codec_id == AV_CODEC_ID_NONE) {
    failure_.raise(
        fmt::format("stream {} of the input is sound in a codec that FFmpeg does not know, so it cannot be "
                    "kept; save a copy without that stream",
                    original.index));
  }
  if (is_sound) {
    const auto recodes = [&](const char* encoder) { return add_recoded_track(original, encoder); };
    if (std::ranges::find_if(format_.audio, recodes) != format_.audio.end()) return;
    failure_.raise(fmt::format("{} does not fit this format with its channel layout ({}); try {}", name,
                               name_of_layout(codec.ch_layout), format_.is("matroska") ? ".mov" : ".mkv"));
  }
  if (is_video)
    failure_.raise(
        fmt::format("{} does not fit this format; try {}", name, format_.is("matroska") ? ".mov" : ".mkv"));
  if (type != AVMEDIA_TYPE_SUBTITLE || !add_recoded_track(original, format_.subtitle_encoder))
    note(name + " is left out");
}

void VideoWriter::add_copied_track(const AVStream& original) {
  AVStream& stream = *add_track(original).stream;
  failure_.check(avcodec_parameters_copy(stream.codecpar, original.codecpar));
  if (stream.codecpar->codec_type != AVMEDIA_TYPE_DATA) stream.codecpar->codec_tag = 0;
  stream.time_base = original.time_base;
  stream.sample_aspect_ratio = original.sample_aspect_ratio;
  for (const AVPacketSideDataType type : av::display_side_data_types())
    av::add_side_data(stream, type, av::side_data(original, type));
}

bool VideoWriter::add_recoded_track(const AVStream& original, const char* encoder) {
  auto recoder =
      Recoder::make(original, encoder, (muxer_->oformat->flags & AVFMT_GLOBALHEADER) != 0, source_.failure);
  if (!recoder) return false;
  note(fmt::format("{} is converted to {}", name_of_stream(original),
                   avcodec_get_name(recoder->encoder().codec_id)));
  Track& track = add_track(original);
  drop_encoding_tags(track.stream->metadata);
  failure_.check(avcodec_parameters_from_context(track.stream->codecpar, &recoder->encoder()));
  track.stream->time_base = track.time_base = recoder->encoder().time_base;
  track.recoder = std::move(recoder);
  return true;
}

// FFmpeg reads a Matroska file's cover as a stream of one frame, but writes one only as an attachment.
void VideoWriter::attach_cover(const AVStream& original) {
  AVStream& stream = *add_track(original).stream;
  tracks_.erase(original.index);
  const AVPacket& picture = original.attached_pic;
  AVCodecParameters& file = *stream.codecpar;
  stream.disposition = 0;
  file.codec_type = AVMEDIA_TYPE_ATTACHMENT;
  file.codec_id = original.codecpar->codec_id;
  file.extradata = static_cast<std::uint8_t*>(av_mallocz(picture.size + AV_INPUT_BUFFER_PADDING_SIZE));
  if (file.extradata == nullptr) throw std::bad_alloc();
  std::copy_n(picture.data, picture.size, file.extradata);
  file.extradata_size = picture.size;
  const std::string ending = file.codec_id == AV_CODEC_ID_MJPEG ? "jpg" : avcodec_get_name(file.codec_id);
  av_dict_set(&stream.metadata, "filename", ("cover." + ending).c_str(), AV_DICT_DONT_OVERWRITE);
  av_dict_set(&stream.metadata, "mimetype", ("image/" + (ending == "jpg" ? "jpeg" : ending)).c_str(),
              AV_DICT_DONT_OVERWRITE);
}

void VideoWriter::copy_chapters() {
  const std::span chapters(source_.file->chapters, source_.file->nb_chapters);
  if (chapters.empty()) return;
  if (!format_.holds_chapters) return note("the chapters are left out");
  muxer_->chapters = static_cast<AVChapter**>(av_calloc(chapters.size(), sizeof(void*)));
  for (const AVChapter* original : chapters) {
    auto* chapter = static_cast<AVChapter*>(av_memdup(original, sizeof(AVChapter)));
    if (muxer_->chapters == nullptr || chapter == nullptr) throw std::bad_alloc();
    chapter->metadata = nullptr;
    av_dict_copy(&chapter->metadata, original->metadata, 0);
    muxer_->chapters[muxer_->nb_chapters++] = chapter;
  }
}

void VideoWriter::mark_fields(AVFrame& frame) {
  const bool is_marked = is_interlaced(av::field_order_of(frame));
  if (is_interlaced(encoder_->field_order)) {
    if (!is_marked) av::mark_as_interlaced(frame, is_top_field_first(encoder_->field_order));
  } else if (is_marked) {
    note("some frames of this progressive video are interlaced, and are not marked so");
  }
}

void VideoWriter::write(std::span<const std::byte> planes, const FrameExtras& extras) {
  const AVFrame& properties = *extras.properties;
  if (!has_alpha(encoder_->pix_fmt) && !is_opaque(extras.alpha, source_.planes.bits))
    failure_.raise(kCannotHoldTransparency);
  // The encoder may still hold the last buffer.
  if (av_frame_is_writable(frame_.get()) == 0) {
    frame_ = av::allocate_picture(encoder_->width, encoder_->height, encoder_->pix_fmt);
  }
  const auto frame = av::own(av_frame_clone(frame_.get()));
  failure_.check(av_frame_copy_props(frame.get(), &properties));
  frame->pict_type = AV_PICTURE_TYPE_NONE;
  frame->quality = encoder_->global_quality;
  frame->colorspace = encoder_->colorspace;
  frame->color_range = encoder_->color_range;
  frame->sample_aspect_ratio = encoder_->sample_aspect_ratio;
  mark_fields(*frame);
  converter_.pack(source_.planes, planes, extras, *frame);
  const std::string metadata = encoder_->codec_id == AV_CODEC_ID_HEVC ? take_hevc_metadata(*frame) : "";
  if (metadata.empty() && has_dynamic_hdr(*frame))
    note(
        "the frames' own HDR metadata (HDR10+ or Dolby Vision) is left out; it is kept only from HEVC to "
        "HEVC");

  const AVRational tick = encoder_->time_base;
  const std::int64_t pts = properties.pts - av_rescale_q(origin_, kMicrosecond, source_time_base_);
  frame->pts = last_pts_ = std::max(av_rescale_q(pts, source_time_base_, tick), last_pts_ + 1);
  const double moved =
      static_cast<double>(last_pts_) * av_q2d(tick) - static_cast<double>(pts) * av_q2d(source_time_base_);
  if (std::abs(moved) > 0.002) note("frame times are rounded to a fixed rate; .mkv would keep them");
  pending_[last_pts_] = {std::max<std::int64_t>(1, av_rescale_q(extras.duration, source_time_base_, tick)),
                         metadata};
  encode(frame.get());
}

void VideoWriter::encode(const AVFrame* frame) {
  encode_frame(*encoder_, frame, failure_, [&](AVPacket& packet) {
    throw_if_stopped();
    if (const auto entry = pending_.extract(packet.pts)) {
      packet.duration = entry.mapped().duration;
      insert_hevc_metadata(entry.mapped().hevc_metadata, packet);
    }
    mux(*video_, packet);
  });
}

void VideoWriter::add_packet(AVPacket& packet) {
  const auto found = tracks_.find(packet.stream_index);
  if (found == tracks_.end()) {
    if (packet.stream_index >= source_streams_) note("a stream that starts in mid-file is left out");
    return;
  }
  const AVRational tick = source_.file->streams[packet.stream_index]->time_base;
  // An MP4 file that was trimmed hides the rest, which other formats would play. Decoders need a little.
  const bool hidden = (packet.flags & AV_PKT_FLAG_DISCARD) != 0 && !format_.is_quicktime_family();
  if (hidden && av_compare_ts(packet.pts, tick, -50'000, kMicrosecond) < 0) return;
  const std::int64_t origin = av_rescale_q(origin_, kMicrosecond, tick);
  if (packet.pts != AV_NOPTS_VALUE) packet.pts -= origin;
  if (packet.dts != AV_NOPTS_VALUE) packet.dts -= origin;
  Track& track = found->second;
  if (!track.recoder) return mux(track, packet);
  track.recoder->recode(&packet, [&](AVPacket& recoded) { mux(track, recoded); });
}

void VideoWriter::mux(Track& track, AVPacket& packet) {
  const std::lock_guard lock(mutex_);
  packet.stream_index = track.stream->index;
  av_packet_rescale_ts(&packet, track.time_base, track.stream->time_base);
  // Rounding can give two packets one time, which muxers refuse. Subtitles may share one.
  if (packet.dts != AV_NOPTS_VALUE) {
    const bool may_repeat = (muxer_->oformat->flags & AVFMT_TS_NONSTRICT) != 0 && &track != video_;
    packet.dts = track.last_dts = std::max(packet.dts, track.last_dts + (may_repeat ? 0 : 1));
    packet.pts = std::max(packet.pts, packet.dts);
  }
  failure_.check(av_interleaved_write_frame(muxer_.get(), &packet));
}

void VideoWriter::note(std::string text) {
  const std::lock_guard lock(mutex_);
  notes_.insert(std::move(text));
}

void VideoWriter::finish(VideoTimes& summary) {
  encode(nullptr);
  for (auto& entry : tracks_) {
    Track& track = entry.second;
    if (track.recoder) track.recoder->recode(nullptr, [&](AVPacket& recoded) { mux(track, recoded); });
  }
  failure_.check(av_write_trailer(muxer_.get()));
  failure_.check(avio_close(file_.release()));
  throw_if_stopped();
  output_.commit();
  summary.notes.insert(summary.notes.end(), notes_.begin(), notes_.end());
  summary.coding = fmt::format("{}{}", is_lossless_ ? "lossless " : "", avcodec_get_name(encoder_->codec_id));
}

}  // namespace clscope
