#include "media/video/formats.hpp"
#include "media/video/pixels.hpp"
#include "media/video/reader.hpp"
#include "media/video/recoder.hpp"
#include "media/video_clip.hpp"
#include "media/video_file.hpp"
#include "platform/stop.hpp"

namespace clscope {
namespace {

/// What every player takes, 4:2:0 at 8 bits, unless the encoder cannot halve an odd side.
Encoding encoding_for_clip(const OutputFormat& format, Extent size, const av::Failure& failure) {
  av::take_over_log();
  if (size.count() > kMaxVideoMegapixels * std::size_t{1'000'000})
    failure.raise(fmt::format("a clip's frames may have at most {} megapixels", kMaxVideoMegapixels));
  return choose_encoding(format, {.planes = {size}}, failure);
}

av::Owned<AVCodecContext> open_clip_encoder(const Encoding& encoding, Extent size,
                                            const AVOutputFormat& muxer, const av::Failure& failure) {
  auto encoder = av::own(avcodec_alloc_context3(encoding.codec));
  encoder->width = size.x;
  encoder->height = size.y;
  encoder->pix_fmt = encoding.pixels;
  encoder->framerate = {kClipFramesPerSecond, 1};
  encoder->time_base = av_inv_q(encoder->framerate);
  encoder->sample_aspect_ratio = {1, 1};
  encoder->color_primaries = AVCOL_PRI_BT709;
  encoder->color_trc = AVCOL_TRC_IEC61966_2_1;
  encoder->colorspace = AVCOL_SPC_BT709;
  encoder->color_range = AVCOL_RANGE_MPEG;
  encoder->chroma_sample_location = AVCHROMA_LOC_CENTER;
  encoding.open(*encoder, muxer, failure);
  return encoder;
}

class VideoStepper {
 public:
  VideoStepper(std::filesystem::path file, std::int64_t first) : file_(std::move(file)) {
    for (advance(); first > 0; --first) advance();
    start_ = due_;
    turn_ = Orientation::of(reader_->file().video());
    layout_ = picture_layout(turn_.size_of(*next_));
  }

  std::shared_ptr<const Array> at(Seconds time) {
    // Containers round timestamps, most of them to a millisecond.
    constexpr Seconds kRounding{0.001};
    av::Owned<AVFrame> latest;
    for (; due_ <= start_ + time + kRounding; advance()) latest = av::own(av_frame_clone(next_));
    if (!latest) return nullptr;
    const auto picture = std::make_shared<Array>(layout_);
    converter_.to_rgba(*latest, turn_, *picture);
    return picture;
  }

 private:
  void advance() {
    throw_if_stopped();
    next_ = reader_ ? reader_->next() : nullptr;
    if (next_ == nullptr) {
      reader_ = std::make_unique<VideoReader>(file_);
      next_ = reader_->next();
      if (next_ == nullptr) reader_->file().refuse_as_damaged();
      loop_offset_ = end_ - reader_->file().time_of(next_->pts);
    }
    due_ = loop_offset_ + reader_->file().time_of(next_->pts);
    end_ = loop_offset_ +
           reader_->file().time_of(next_->pts + std::max<std::int64_t>(reader_->frame_duration(), 1));
  }

  std::filesystem::path file_;
  std::unique_ptr<VideoReader> reader_;
  const AVFrame* next_ = nullptr;
  Seconds due_{};  ///< When next_ is shown, counting all loops.
  Seconds end_{};
  Seconds loop_offset_{};  ///< What this loop adds to the file's own times.
  Seconds start_{};
  Orientation turn_;
  Layout layout_;
  PixelConverter converter_;
};

}  // namespace

void require_clip_encoder(const std::filesystem::path& name, Extent size) {
  const av::Failure failure("write", name);
  if (std::error_code absent; std::filesystem::is_other(name, absent))
    failure.raise("it is not an ordinary file");
  encoding_for_clip(OutputFormat::of(name, failure), size, failure);
}

void write_clip(const std::filesystem::path& file, const std::filesystem::path& name, Extent size, int frames,
                const std::function<Array(int frame)>& picture) {
  const av::Failure failure("write", name);
  const OutputFormat& format = OutputFormat::of(name, failure);
  const auto muxer = format.allocate_muxer(file, failure);
  const auto encoder =
      open_clip_encoder(encoding_for_clip(format, size, failure), size, *muxer->oformat, failure);
  AVStream* stream = avformat_new_stream(muxer.get(), nullptr);
  if (stream == nullptr) throw std::bad_alloc();
  failure.check(avcodec_parameters_from_context(stream->codecpar, encoder.get()));
  stream->time_base = encoder->time_base;
  stream->avg_frame_rate = encoder->framerate;
  auto output = format.start_file(*muxer, failure);

  const auto write = [&](AVPacket& packet) {
    throw_if_stopped();
    packet.duration = 1;
    av_packet_rescale_ts(&packet, encoder->time_base, stream->time_base);
    failure.check(av_interleaved_write_frame(muxer.get(), &packet));
  };
  PixelConverter converter;
  for (int number = 0; number < frames; ++number) {
    throw_if_stopped();
    const auto frame = av::allocate_picture(size.x, size.y, encoder->pix_fmt);
    frame->colorspace = encoder->colorspace;
    frame->color_range = encoder->color_range;
    frame->quality = encoder->global_quality;
    frame->pts = number;
    converter.from_rgba(picture(number), *frame);
    encode_frame(*encoder, frame.get(), failure, write);
  }
  encode_frame(*encoder, nullptr, failure, write);
  failure.check(av_write_trailer(muxer.get()));
  failure.check(avio_close(output.release()));
}

VideoSteps step_through_video(const std::filesystem::path& file, std::int64_t first) {
  return std::bind_front(&VideoStepper::at, std::make_shared<VideoStepper>(file, first));
}

}  // namespace clscope
