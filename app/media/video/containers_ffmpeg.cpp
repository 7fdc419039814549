#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "media/video/containers.hpp"
#include "media/video/decoded_source.hpp"
#include "media/video/writer.hpp"
#include "media/video/y4m.hpp"
#include "platform/files.hpp"
#include "platform/stop.hpp"

namespace clscope {
namespace {

namespace fs = std::filesystem;

/// Y4M has three names for 4:2:0 at 8 bits, by where the chroma samples lie.
constexpr std::array<std::pair<std::string_view, AVChromaLocation>, 3> kChromaSitings{
    {{"420jpeg", AVCHROMA_LOC_CENTER}, {"420mpeg2", AVCHROMA_LOC_LEFT}, {"420paldv", AVCHROMA_LOC_TOPLEFT}}};

/// Y4M with what an encoder and a muxer need to know about it.
class DescribedY4m : public Y4mReader {
 public:
  explicit DescribedY4m(const fs::path& path) : Y4mReader(path), facts_{{"read", path}} {
    const Y4mHeader& y4m = header();
    AVStream* video = avformat_new_stream(file_facts_.get(), nullptr);
    if (video == nullptr) throw std::bad_alloc();
    facts_.file = file_facts_.get();
    facts_.video = video;
    facts_.frame_rate = rational_of(y4m.rate, {25, 1});
    facts_.is_lossless = true;
    facts_.has_alpha = y4m.has_alpha;
    facts_.planes = y4m.format;
    video->time_base = av_inv_q(facts_.frame_rate);
    video->codecpar->codec_type = AVMEDIA_TYPE_VIDEO;
    video->codecpar->codec_id = AV_CODEC_ID_RAWVIDEO;
    if (y4m.interlacing == 'p') video->codecpar->field_order = AV_FIELD_PROGRESSIVE;

    facts_.model = av::own(av_frame_alloc());
    AVFrame& model = *facts_.model;
    model.width = y4m.format.size.x;
    model.height = y4m.format.size.y;
    model.format = pixel_format_for(y4m.format, y4m.has_alpha);
    model.sample_aspect_ratio = rational_of(y4m.aspect, {0, 1});
    if (y4m.states_range) model.color_range = y4m.format.full_range ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    for (const auto& [name, location] : kChromaSitings) {
      if (name == y4m.colour_space) model.chroma_location = location;
    }
    if (y4m.interlacing == 'm' || y4m.scan() != Scan::kProgressive)
      av::mark_as_interlaced(model, y4m.scan() != Scan::kBottomFieldFirst);
  }

  [[nodiscard]] const SourceFacts& facts() const { return facts_; }

  bool read(std::span<std::byte> planes, FrameExtras& extras) override {
    if (!Y4mReader::read(planes, extras)) return false;
    extras.properties = av::own(av_frame_alloc());
    extras.properties->pts = next_pts_++;
    extras.properties->chroma_location = facts_.model->chroma_location;
    if (extras.scan != Scan::kProgressive)
      av::mark_as_interlaced(*extras.properties, extras.scan == Scan::kTopFieldFirst);
    extras.duration = 1;
    return true;
  }

 private:
  static AVRational rational_of(Y4mHeader::Ratio ratio, AVRational if_unknown) {
    return ratio.numerator > 0 && ratio.denominator > 0 ? AVRational{ratio.numerator, ratio.denominator}
                                                        : if_unknown;
  }

  av::Owned<AVFormatContext> file_facts_ = av::own(avformat_alloc_context());
  SourceFacts facts_;
  std::int64_t next_pts_ = 0;
};

Y4mHeader y4m_header_for(const SourceFacts& source) {
  Y4mHeader header = Y4mHeader::nearest_to(source.planes, source.has_alpha);
  header.rate = {source.frame_rate.num, source.frame_rate.den};
  if (const AVRational aspect = source.aspect(); aspect.num > 0) header.aspect = {aspect.num, aspect.den};
  const Scan scan = scan_of(source.field_order());
  header.interlacing = scan == Scan::kProgressive ? 'p' : scan == Scan::kTopFieldFirst ? 't' : 'b';
  header.states_range = source.planes.full_range || source.model->color_range != AVCOL_RANGE_UNSPECIFIED;
  if (header.colour_space != kChromaSitings[0].first || source.turn != Orientation{}) return header;
  for (const auto& [name, location] : kChromaSitings) {
    if (location == source.model->chroma_location) header.colour_space = name;
  }
  return header;
}

/// Y4M from a container, with notes on all that it has no place for.
class Y4mExtract : public Y4mWriter {
 public:
  Y4mExtract(ByteWriter& file, const Y4mHeader& header, const SourceFacts& source)
      : Y4mWriter(file, header), source_(source) {
    for (const AVStream* stream : av::streams_of(*source.file)) {
      if (stream != source.video) notes_.push_back(name_of_stream(*stream) + " is left out");
    }
    const PixelFormat pixels = PixelFormat::of(*source.model);
    const bool is_assumed = is_high_definition(header.format.size)
                                ? pixels.matrix == AVCOL_SPC_BT709
                                : pixels.matrix == AVCOL_SPC_SMPTE170M || pixels.matrix == AVCOL_SPC_BT470BG;
    if (is_rgb(pixels.format)) notes_.emplace_back("Y4M has no RGB, so the frames are converted to YUV");
    if (HdrMetadata::of(*source.video, *source.model).is_hdr()) {
      notes_.emplace_back("Y4M has no place for the colour tags and the HDR metadata");
    } else if (!is_assumed) {
      notes_.push_back(
          fmt::format("Y4M has no place for the colour matrix, {}", av_color_space_name(pixels.matrix)));
    }
  }

  void write(std::span<const std::byte> planes, const FrameExtras& extras) override {
    if (frames_ == 0) first_pts_ = extras.properties->pts;
    const double time =
        static_cast<double>(extras.properties->pts - first_pts_) * av_q2d(source_.video->time_base);
    is_uneven_ =
        is_uneven_ || std::abs(time * av_q2d(source_.frame_rate) - static_cast<double>(frames_)) > 0.5;
    ++frames_;
    Y4mWriter::write(planes, extras);
  }

  void finish(VideoTimes& summary) override {
    Y4mWriter::finish(summary);
    summary.notes.insert(summary.notes.end(), notes_.begin(), notes_.end());
    if (is_uneven_)
      summary.notes.emplace_back("the frame rate varies, and is made fixed; .mkv would keep it");
  }

 private:
  const SourceFacts& source_;
  std::vector<std::string> notes_;
  std::int64_t frames_ = 0;
  std::int64_t first_pts_ = 0;
  bool is_uneven_ = false;
};

const OutputFormat& writable_format(const fs::path& out) {
  const av::Failure writing("write", out);
  const OutputFormat& format = OutputFormat::of(out, writing, ".y4m");
  if (std::error_code absent; fs::is_other(out, absent)) writing.raise("it is not an ordinary file");
  require_writable(out);
  return format;
}

}  // namespace

bool is_in_known_container(const fs::path& file) { return Demuxer::recognises(file); }

bool names_known_container(const fs::path& file) { return OutputFormat::find(file) != nullptr; }

VideoTimes filter_container(const fs::path& in, const fs::path& out, std::optional<int> quality,
                            const VideoFilter& filter, const std::function<void(double fraction)>& progress) {
  av::take_over_log();
  if (holds_y4m(in)) {
    const OutputFormat& format = writable_format(out);
    DescribedY4m source(in);
    VideoWriter writer(out, format, source.facts(), quality);
    return filter_frames(source, writer, filter, progress);
  }

  DecodedSource source(in);
  VideoTimes summary;
  if (names_y4m(out)) {
    const av::Failure writing("write", out);
    source.turn_upright();
    source.facts().require_whole_fields(writing);
    HdrMetadata::of(*source.facts().video, *source.facts().model).require_showable(false, writing);
    const Y4mHeader header = y4m_header_for(source.facts());
    source.convert_to(header.format);
    ByteWriter output(out);
    Y4mExtract writer(output, header, source.facts());
    summary = filter_frames(source, writer, filter, progress);
  } else {
    const OutputFormat& format = writable_format(out);
    if (!format.holds_rotation) source.turn_upright();
    VideoWriter writer(out, format, source.facts(), quality);
    source.on_other_packet([&](AVPacket& packet) {
      throw_if_stopped();
      writer.add_packet(packet);
    });
    summary = filter_frames(source, writer, filter, progress);
  }
  source.add_notes(summary.notes);
  return summary;
}

}  // namespace clscope
