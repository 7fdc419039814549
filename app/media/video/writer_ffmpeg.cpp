#include <algorithm>
#include <cmath>

#include "core/stop.hpp"
#include "media/video/writer.hpp"

namespace clscope {
namespace {

constexpr AVRational kMicrosecond{1, AV_TIME_BASE};

// These describe how the stream was encoded before.
void drop_encoding_tags(AVDictionary*& tags) {
  for (const char* start : {"encoder", "BPS", "NUMBER_OF_", "_STATISTICS", "alpha_mode"}) {
    while (const AVDictionaryEntry* tag = av_dict_get(tags, start, nullptr, AV_DICT_IGNORE_SUFFIX)) {
      av_dict_set(&tags, std::string(tag->key).c_str(), nullptr, 0);
    }
  }
}

}  // namespace

VideoWriter::VideoWriter(const std::filesystem::path& path, const OutputFormat& format, av::Failure failure,
                         const Demuxer& source, const AVFrame& model, Orientation turn)
    : format_(format),
      failure_(std::move(failure)),
      source_(source),
      source_time_base_(source.video().time_base),
      source_streams_(static_cast<int>(source.format().nb_streams)) {
  muxer_ = format.allocate_muxer(path, failure_);
  // A broadcast's clock may stand at any hour, which other formats would play as a wait.
  if ((format.is("avi") || (source.is_broadcast() && !format.is("mpegts"))) &&
      source.format().start_time > 0) {
    origin_ = source.format().start_time;
  }

  open_encoder(model, turn);
  for (const AVStream* stream : av::streams_of(source.format())) {
    stream == &source.video() ? add_video_track(turn) : add_other_track(*stream);
  }
  av_dict_copy(&muxer_->metadata, source.format().metadata, 0);
  for (const char* tag : {"major_brand", "minor_version", "compatible_brands"}) {
    av_dict_set(&muxer_->metadata, tag, nullptr, 0);
  }
  copy_chapters();

  file_ = format.start_file(*muxer_, failure_);
}

void VideoWriter::open_encoder(const AVFrame& model, Orientation turn) {
  const Encoding encoding = choose_encoding(format_, model, failure_);
  const PixelFormat before = PixelFormat::of(model);
  if (has_alpha(before.format) && !has_alpha(encoding.pixels))
    note("transparency is lost; .mkv would keep it");
  if (depth_of(encoding.pixels) < depth_of(before.format)) {
    note(fmt::format("{} bits are reduced to {}; .mkv would keep them", depth_of(before.format),
                     depth_of(encoding.pixels)));
  }

  encoder_ = av::own(avcodec_alloc_context3(encoding.codec));
  AVCodecContext& encoder = *encoder_;
  const Extent size = turn.size_of(model);
  encoder.width = size.x;
  encoder.height = size.y;
  encoder.pix_fmt = encoding.pixels;
  encoder.framerate = source_.frame_rate();
  // AVI has no timestamps, only a slot for each frame. MPEG-4 part 2 counts in 16 bits.
  const bool slotted =
      format_.is("avi") || (encoding.codec->id == AV_CODEC_ID_MPEG4 && source_time_base_.den > 65535);
  encoder.time_base = slotted ? av_inv_q(encoder.framerate) : source_time_base_;
  const AVRational stated = source_.video().sample_aspect_ratio;
  const AVRational aspect = stated.num > 0 ? stated : model.sample_aspect_ratio;
  if (aspect.num > 0) encoder.sample_aspect_ratio = turn.transpose ? av_inv_q(aspect) : aspect;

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
  if (turn == Orientation{}) {
    encoder.chroma_sample_location = model.chroma_location;
    encoder.field_order = source_.video().codecpar->field_order;
    const bool interlaced = encoder.field_order > AV_FIELD_PROGRESSIVE;
    if (interlaced && encoding.codec->id == AV_CODEC_ID_H264) encoder.flags |= AV_CODEC_FLAG_INTERLACED_DCT;
  }
  encoding.open(encoder, *muxer_->oformat, failure_);
  frame_ = av::allocate_picture(size.x, size.y, encoding.pixels);
}

VideoWriter::Track& VideoWriter::add_track(const AVStream& original) {
  AVStream* stream = avformat_new_stream(muxer_.get(), nullptr);
  if (stream == nullptr) throw std::bad_alloc();
  stream->disposition = original.disposition;
  av_dict_copy(&stream->metadata, original.metadata, 0);
  return tracks_[original.index] = {stream, original.time_base};
}

void VideoWriter::add_video_track(Orientation turn) {
  video_ = &add_track(source_.video());
  AVStream& stream = *video_->stream;
  drop_encoding_tags(stream.metadata);
  failure_.check(avcodec_parameters_from_context(stream.codecpar, encoder_.get()));
  stream.time_base = video_->time_base = encoder_->time_base;
  stream.avg_frame_rate = encoder_->framerate;
  stream.sample_aspect_ratio = encoder_->sample_aspect_ratio;
  for (const auto type : {AV_PKT_DATA_MASTERING_DISPLAY_METADATA, AV_PKT_DATA_CONTENT_LIGHT_LEVEL,
                          AV_PKT_DATA_ICC_PROFILE, AV_PKT_DATA_SPHERICAL, AV_PKT_DATA_STEREO3D}) {
    av::copy_side_data(source_.video(), stream, type);
  }
  if (turn == Orientation{}) av::copy_side_data(source_.video(), stream, AV_PKT_DATA_DISPLAYMATRIX);
}

void VideoWriter::add_other_track(const AVStream& original) {
  const AVCodecParameters& codec = *original.codecpar;
  const AVMediaType type = codec.codec_type;
  const bool sound = type == AVMEDIA_TYPE_AUDIO;
  const bool subtitles = type == AVMEDIA_TYPE_SUBTITLE;
  // QuickTime's chapter and timecode tracks are made again, from the chapters and the tags.
  if (type == AVMEDIA_TYPE_DATA &&
      (codec.codec_tag == MKTAG('t', 'e', 'x', 't') || codec.codec_tag == MKTAG('t', 'm', 'c', 'd'))) {
    return;
  }
  const bool cover = (original.disposition & AV_DISPOSITION_ATTACHED_PIC) != 0 && format_.is("mp4");
  if ((sound || subtitles || cover || type == AVMEDIA_TYPE_ATTACHMENT) && format_.can_copy(original)) {
    AVStream& stream = *add_track(original).stream;
    failure_.check(avcodec_parameters_copy(stream.codecpar, &codec));
    stream.codecpar->codec_tag = 0;
    stream.time_base = original.time_base;
    return;
  }

  const char* kind = av_get_media_type_string(type);
  const std::string name = fmt::format("stream {} ({}, {})", original.index, kind != nullptr ? kind : "data",
                                       avcodec_get_name(codec.codec_id));
  const char* encoder = sound ? format_.audio_encoder : subtitles ? format_.subtitle_encoder : nullptr;
  auto recoder =
      Recoder::make(original, encoder, (muxer_->oformat->flags & AVFMT_GLOBALHEADER) != 0, source_.failure());
  if (!recoder) {
    if (sound && codec.sample_rate > 0)
      failure_.raise(fmt::format("{} does not fit this format; try .mkv", name));
    return note(name + " is left out");
  }
  note(fmt::format("{} is converted to {}", name, avcodec_get_name(recoder->encoder().codec_id)));
  Track& track = add_track(original);
  drop_encoding_tags(track.stream->metadata);
  failure_.check(avcodec_parameters_from_context(track.stream->codecpar, &recoder->encoder()));
  track.stream->time_base = track.time_base = recoder->encoder().time_base;
  track.recoder = std::move(recoder);
}

void VideoWriter::copy_chapters() {
  const std::span chapters(source_.format().chapters, source_.format().nb_chapters);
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

void VideoWriter::add_frame(const Array& picture, const AVFrame& properties, std::int64_t duration) {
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
  converter_.from_rgba(picture, *frame);

  const AVRational tick = encoder_->time_base;
  const std::int64_t pts = properties.pts - av_rescale_q(origin_, kMicrosecond, source_time_base_);
  frame->pts = last_pts_ = std::max(av_rescale_q(pts, source_time_base_, tick), last_pts_ + 1);
  const double moved =
      static_cast<double>(last_pts_) * av_q2d(tick) - static_cast<double>(pts) * av_q2d(source_time_base_);
  if (std::abs(moved) > 0.002) note("frame times are rounded to a fixed rate; .mkv would keep them");
  durations_[last_pts_] = std::max<std::int64_t>(1, av_rescale_q(duration, source_time_base_, tick));
  encode(frame.get());
}

void VideoWriter::encode(const AVFrame* frame) {
  encode_frame(*encoder_, frame, failure_, [&](AVPacket& packet) {
    throw_if_stopped();
    if (const auto entry = durations_.extract(packet.pts)) packet.duration = entry.mapped();
    write(*video_, packet);
  });
}

void VideoWriter::add_packet(AVPacket& packet) {
  const auto found = tracks_.find(packet.stream_index);
  if (found == tracks_.end()) {
    if (packet.stream_index >= source_streams_) note("a stream that starts in mid-file is left out");
    return;
  }
  const AVRational tick = source_.format().streams[packet.stream_index]->time_base;
  // An MP4 file that was trimmed hides the rest, which other formats would play. Decoders need a little.
  const bool hidden = (packet.flags & AV_PKT_FLAG_DISCARD) != 0 && !format_.is("mp4") && !format_.is("mov");
  if (hidden && av_compare_ts(packet.pts, tick, -50'000, kMicrosecond) < 0) return;
  const std::int64_t origin = av_rescale_q(origin_, kMicrosecond, tick);
  if (packet.pts != AV_NOPTS_VALUE) packet.pts -= origin;
  if (packet.dts != AV_NOPTS_VALUE) packet.dts -= origin;
  Track& track = found->second;
  if (!track.recoder) return write(track, packet);
  track.recoder->recode(&packet, [&](AVPacket& recoded) { write(track, recoded); });
}

void VideoWriter::write(Track& track, AVPacket& packet) {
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

std::vector<std::string> VideoWriter::finish() {
  encode(nullptr);
  for (auto& entry : tracks_) {
    Track& track = entry.second;
    if (track.recoder) track.recoder->recode(nullptr, [&](AVPacket& recoded) { write(track, recoded); });
  }
  failure_.check(av_write_trailer(muxer_.get()));
  failure_.check(avio_close(file_.release()));
  return {notes_.begin(), notes_.end()};
}

}  // namespace clscope
