#include "media/video/y4m.hpp"

#include <algorithm>
#include <bit>
#include <fstream>
#include <utility>

#include "core/text.hpp"
#include "platform/error.hpp"

namespace clscope {
namespace {

static_assert(std::endian::native == std::endian::little, "Y4M's deep samples are used as they are");

constexpr std::string_view kY4mSignature = "YUV4MPEG2";
constexpr std::string_view kY4mFrameWord = "FRAME";
constexpr std::size_t kLongestY4mLine = 4096;

struct Y4mColourSpace {
  std::string name;
  PlanarFormat::Colours colours;
  Extent subsampling;
  int bits = 8;
  bool has_alpha = false;
};

const std::vector<Y4mColourSpace>& y4m_colour_spaces() {
  static const std::vector<Y4mColourSpace> spaces = [] {
    using enum PlanarFormat::Colours;
    std::vector<Y4mColourSpace> all{{"420jpeg", kYuv, {2, 2}},
                                    {"420mpeg2", kYuv, {2, 2}},
                                    {"420paldv", kYuv, {2, 2}},
                                    {"411", kYuv, {4, 1}},
                                    {"444alpha", kYuv, {1, 1}, 8, true}};
    for (const Y4mColourSpace& plain : std::initializer_list<Y4mColourSpace>{
             {"420", kYuv, {2, 2}}, {"422", kYuv, {2, 1}}, {"444", kYuv, {1, 1}}, {"mono", kGrey, {1, 1}}}) {
      all.push_back(plain);
      for (int bits = 9; bits <= 16; ++bits) {
        all.push_back({fmt::format("{}{}{}", plain.name, plain.colours == kGrey ? "" : "p", bits),
                       plain.colours, plain.subsampling, bits});
      }
    }
    return all;
  }();
  return spaces;
}

bool set_colour_space(Y4mHeader& header, const std::string& name) {
  const auto space = std::ranges::find(y4m_colour_spaces(), name, &Y4mColourSpace::name);
  if (space == y4m_colour_spaces().end()) return false;
  header.colour_space = name;
  header.format.colours = space->colours;
  header.format.subsampling = space->subsampling;
  header.format.bits = space->bits;
  header.has_alpha = space->has_alpha;
  return true;
}

bool parse_count(std::string_view text, int least, int& count) {
  count = parse_number<int>(text).value_or(-1);
  return count >= least;
}

bool parse_ratio(std::string_view text, Y4mHeader::Ratio& ratio) {
  const std::size_t colon = text.find(':');
  return colon != std::string_view::npos && parse_count(text.substr(0, colon), 0, ratio.numerator) &&
         parse_count(text.substr(colon + 1), 0, ratio.denominator);
}

/// A frame's tag Ixyz says how it is shown (x), and whether its fields were taken at different times (y).
Scan scan_in_tags(const std::string& tags) {
  for (const std::string& tag : split(tags, ' ')) {
    if (tag.size() < 3 || tag[0] != 'I' || tag[2] != 'i') continue;
    return tag[1] == 'b' || tag[1] == 'B' ? Scan::kBottomFieldFirst : Scan::kTopFieldFirst;
  }
  return Scan::kProgressive;
}

/// A file's bytes must not reach a terminal as they are.
std::string printable_start(std::string text) {
  text.resize(std::min<std::size_t>(text.size(), 32));
  std::ranges::replace_if(
      text, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
  return text;
}

std::string line_for(const Y4mHeader& header) {
  const char* range = header.format.full_range ? " XCOLORRANGE=FULL" : " XCOLORRANGE=LIMITED";
  return fmt::format("{} W{} H{} F{}:{} I{} A{}:{} C{}{}", kY4mSignature, header.format.size.x,
                     header.format.size.y, header.rate.numerator, header.rate.denominator, header.interlacing,
                     header.aspect.numerator, header.aspect.denominator, header.colour_space,
                     header.states_range ? range : "");
}

bool has_y4m_extension(const std::filesystem::path& file) {
  return lower_case(file.extension().string()) == ".y4m";
}

}  // namespace

bool is_y4m_pipe(const std::filesystem::path& file) {
  std::error_code absent;
  return file == kStandardStream ||
         (std::filesystem::is_other(file, absent) && (!file.has_extension() || has_y4m_extension(file)));
}

bool holds_y4m(const std::filesystem::path& in) {
  if (is_y4m_pipe(in)) return true;
  std::string start(kY4mSignature.size(), '\0');
  if (std::error_code absent; std::filesystem::is_regular_file(in, absent))
    std::ifstream(in, std::ios::binary).read(start.data(), std::ssize(start));
  return start == kY4mSignature;
}

bool names_y4m(const std::filesystem::path& out) { return is_y4m_pipe(out) || has_y4m_extension(out); }

Y4mHeader Y4mHeader::nearest_to(PlanarFormat planes, bool has_alpha) {
  using enum PlanarFormat::Colours;
  if (planes.colours == kRgb) planes = {planes.size, kYuv, {1, 1}, planes.bits};
  // Alpha comes only with 4:4:4 at 8 bits, and FFmpeg has no mono14.
  if (has_alpha && planes.bits == 8) planes = {planes.size, kYuv, {1, 1}, 8, planes.full_range};
  if (planes.colours == kGrey && planes.bits > 12) planes.bits = 16;
  const auto fits = [&](const Y4mColourSpace& space) {
    return space.colours == planes.colours && space.subsampling == planes.subsampling &&
           space.bits == planes.bits && space.has_alpha == (has_alpha && planes.bits == 8);
  };
  if (std::ranges::none_of(y4m_colour_spaces(), fits)) planes.subsampling = {1, 1};
  Y4mHeader header{planes};
  set_colour_space(header, std::ranges::find_if(y4m_colour_spaces(), fits)->name);
  return header;
}

Scan Y4mHeader::scan() const {
  if (interlacing == 't') return Scan::kTopFieldFirst;
  return interlacing == 'b' ? Scan::kBottomFieldFirst : Scan::kProgressive;
}

Y4mReader::Y4mReader(const std::filesystem::path& path) : file_(path) {
  const std::string signature = read_word(kY4mSignature.size());
  if (signature.empty()) file_.refuse("it is empty");
  if (signature != kY4mSignature) file_.refuse("it is not Y4M; give ffmpeg the option -f yuv4mpegpipe");
  const std::optional<std::string> line = read_rest_of_line();
  if (!line) file_.refuse("its Y4M header is truncated or too long");
  header_.line = signature + *line;
  header_.format.size = {0, 0};
  const std::vector<std::string> tags = split(*line, ' ');
  // Older programs name the colour space only in this tag, so C overrides it.
  for (const std::string& tag : tags) {
    if (tag.starts_with("XYSCSS=")) set_colour_space(header_, lower_case(tag.substr(tag.find('=') + 1)));
  }
  for (const std::string& tag : tags) {
    if (!tag.empty()) take_tag(tag);
  }
  if (format().size.count() == 0) file_.refuse("its Y4M header lacks the width or the height");
  if (const std::string excess = excess_of(format().size); !excess.empty()) file_.refuse(excess);
  if (!header_.states_range) header_.format.full_range = format().colours == PlanarFormat::Colours::kGrey;
}

void Y4mReader::take_tag(const std::string& tag) {
  const std::string value = tag.substr(1);
  bool is_valid = true;
  if (tag[0] == 'W' || tag[0] == 'H') {
    is_valid = parse_count(value, 1, tag[0] == 'W' ? header_.format.size.x : header_.format.size.y);
  } else if (tag[0] == 'F' || tag[0] == 'A') {
    is_valid = parse_ratio(value, tag[0] == 'F' ? header_.rate : header_.aspect);
  } else if (tag[0] == 'I') {
    is_valid = value.size() == 1 && value.find_first_of("ptbm?") == 0;
    header_.interlacing = value[0];
  } else if (tag[0] == 'C') {
    is_valid = set_colour_space(header_, value);
  } else if (tag == "XCOLORRANGE=FULL" || tag == "XCOLORRANGE=LIMITED") {
    header_.states_range = true;
    header_.format.full_range = tag.ends_with("FULL");
  }
  if (!is_valid) file_.refuse(fmt::format("its Y4M header has the bad tag '{}'", printable_start(tag)));
}

/// It is shorter if the stream ends.
std::string Y4mReader::read_word(std::size_t length) {
  std::string word(length, '\0');
  word.resize(file_.read(std::as_writable_bytes(std::span(word))));
  return word;
}

/// A byte at a time, so that none of the frame that follows has to be copied.
std::optional<std::string> Y4mReader::read_rest_of_line() {
  for (std::string line; line.size() < kLongestY4mLine;) {
    const std::string letter = read_word(1);
    if (letter.empty()) break;
    if (letter == "\n") return line;
    line += letter;
  }
  return std::nullopt;
}

std::size_t Y4mReader::alpha_bytes() const { return header_.has_alpha ? format().size.count() : 0; }

LumaShares Y4mReader::luma_shares() const {
  return is_high_definition(format().size) ? LumaShares() : kBt601Shares;
}

bool Y4mReader::read(std::span<std::byte> planes, FrameExtras& extras) {
  if (file_.size())
    extras.fraction = static_cast<double>(file_.position()) / static_cast<double>(*file_.size());
  const std::string word = read_word(kY4mFrameWord.size());
  if (word.empty() && frames_ == 0) file_.refuse("the video is truncated: it has no frames");
  if (word.empty()) return false;
  ++frames_;
  if (!kY4mFrameWord.starts_with(word)) {
    file_.refuse(fmt::format("the video is damaged, or its size changes: frame {} does not start with {}",
                             frames_, kY4mFrameWord));
  }
  const std::optional<std::string> tags = read_rest_of_line();
  extras.alpha.resize(alpha_bytes());
  if (!tags || file_.read(planes) < planes.size() || file_.read(extras.alpha) < extras.alpha.size())
    file_.refuse(fmt::format("the video is truncated: it ends in the middle of frame {}", frames_));
  extras.y4m_tags = *tags;
  extras.scan = header_.interlacing == 'm' ? scan_in_tags(*tags) : header_.scan();
  return true;
}

// It takes every frame's line to be as long as the first one's, and finds no frame where that is not so.
bool Y4mReader::peek(double share, std::span<std::byte> planes) {
  const auto line_at = [&](std::int64_t place) {
    std::string line(kLongestY4mLine, '\0');
    line.resize(file_.read_at(place, std::as_writable_bytes(std::span(line))));
    return line.starts_with(kY4mFrameWord) ? static_cast<std::int64_t>(line.find('\n') + 1) : 0;
  };
  const std::int64_t stride =
      line_at(file_.position()) + static_cast<std::int64_t>(planes.size() + alpha_bytes());
  const std::int64_t frames = (*file_.size() - file_.position()) / stride;
  const std::int64_t place =
      file_.position() + stride * static_cast<std::int64_t>(share * static_cast<double>(frames));
  const std::int64_t line = line_at(place);
  return line > 0 && file_.read_at(place + line, planes) == planes.size();
}

Y4mWriter::Y4mWriter(ByteWriter& file, Y4mHeader header)
    : file_(file),
      header_(std::move(header)),
      unwritten_header_((header_.line.empty() ? line_for(header_) : header_.line) + '\n') {}

void Y4mWriter::write(std::span<const std::byte> planes, const FrameExtras& extras) {
  if (!header_.has_alpha && !is_opaque(extras.alpha, header_.format.bits))
    file_.refuse(kCannotHoldTransparency);
  mislabels_scan_ = mislabels_scan_ || (header_.interlacing != 'm' && extras.scan != header_.scan());
  const std::string lines =
      fmt::format("{}{}{}\n", std::exchange(unwritten_header_, ""), kY4mFrameWord, extras.y4m_tags);
  file_.write({std::as_bytes(std::span(lines)), planes,
               header_.has_alpha ? std::span(extras.alpha) : std::span<const std::byte>()});
}

void Y4mWriter::finish(VideoTimes& summary) {
  file_.commit();
  summary.coding = "Y4M";
  if (mislabels_scan_)
    summary.notes.emplace_back("the frames differ in their interlacing, but are all marked alike");
}

}  // namespace clscope
