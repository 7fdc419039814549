#include <algorithm>
#include <cctype>

#include "core/text.hpp"
#include "media/video/camera_decoder.hpp"
#include "media/video/feed.hpp"
#include "media/video/reader.hpp"
#include "platform/stop.hpp"

namespace clscope {
namespace {

constexpr Seconds kRetry{0.5};
constexpr Seconds kPoll{0.1};
constexpr Seconds kLongestWait{5};
/// A late video still shows a frame this often.
constexpr Seconds kLongestGap{0.1};
/// When a video is later than this, its decoder is too slow, and skips to a key frame.
constexpr Seconds kLongestLag{0.5};

void show(const AVFrame& frame, Orientation turn, PixelConverter& converter, LiveFeed& feed) {
  feed.publish(turn.size_of(frame), [&](Array& picture) { converter.to_rgba(frame, turn, picture); });
}

void report_playing(LiveFeed& feed, std::string_view coding, const AVFrame& frame, double rate) {
  std::string text = fmt::format("{} {}x{}", coding, frame.width, frame.height);
  if (rate > 0) text += fmt::format(" at {:.4g} fps", rate);
  feed.report({LiveStatus::State::kPlaying, text});
}

void stream_camera(Camera& camera, LiveFeed& feed) {
  CameraDecoder decoder(camera.format());
  PixelConverter converter;
  const Orientation turn = Orientation::clockwise(camera.format().clockwise);
  const CameraMode& mode = camera.format().mode;
  Stopwatch since_frame;
  while (feed.wait({})) {
    if (const AVFrame* frame = decoder.decode(camera.newest(kPoll))) {
      show(*frame, turn, converter, feed);
      report_playing(feed, coding_name(mode.coding), *frame, mode.rate);
      since_frame = {};
    } else if (since_frame.elapsed() > kLongestWait) {
      throw CameraTrouble(CameraTrouble::kFailed, fmt::format("camera {} sends no pictures", camera.index()));
    }
  }
}

std::optional<int> camera_number(const std::string& input) {
  if (input == "camera") return std::nullopt;
  const auto number = parse_number<int>(std::string_view(input).substr(input.find(':') + 1));
  if (number.value_or(-1) < 0) throw UsageError("'{}' names no camera: write camera or camera:N", input);
  return number;
}

}  // namespace

void play_camera(const std::string& input, LiveFeed& feed) {
  const std::optional<int> number = camera_number(input);
  std::optional<int> last_opened;
  do {
    try {
      Camera camera(number ? *number : first_camera());
      last_opened = camera.index();
      stream_camera(camera, feed);
    } catch (const CameraTrouble& trouble) {
      using enum LiveStatus::State;
      constexpr std::array kStateOfCause{kMissing, kBusy, kNotPermitted, kFailed};
      feed.report(trouble.cause == CameraTrouble::kMissing && last_opened
                      ? LiveStatus{kUnplugged, fmt::format("camera {} was unplugged", *last_opened)}
                      : LiveStatus{kStateOfCause.at(trouble.cause), trouble.what()});
    }
  } while (feed.wait(kRetry));
}

void play_video(const std::filesystem::path& path, LiveFeed& feed) {
  PixelConverter converter;
  while (feed.wait({})) {
    VideoReader reader(path);
    const Demuxer& file = reader.file();
    const Orientation turn = Orientation::of(file.video());
    std::string coding = avcodec_get_name(file.video().codecpar->codec_id);
    std::ranges::transform(coding, coding.begin(), [](unsigned char letter) { return std::toupper(letter); });

    const AVFrame* frame = reader.next();
    if (frame == nullptr) file.refuse_as_damaged();
    const Stopwatch watch;
    Seconds offset = file.time_of(frame->pts);
    const auto now = [&] { return watch.elapsed() + offset; };
    Seconds shown = Seconds::min();
    Seconds end{};
    const auto wait_until = [&](Seconds time) {
      do {
        if (!feed.wait(std::min(time - now(), kPoll))) return false;
        offset -= feed.wait_while_paused();
      } while (now() < time);
      return true;
    };
    for (; frame != nullptr; frame = reader.next()) {
      if (!wait_until(file.time_of(frame->pts))) return;
      end = file.time_of(frame->pts + reader.frame_duration());
      if (now() < end || now() > shown + kLongestGap) {
        show(*frame, turn, converter, feed);
        report_playing(feed, coding, *frame, av_q2d(file.frame_rate()));
        shown = now();
      }
      if (now() > end + kLongestLag) reader.catch_up(now());
    }
    wait_until(end);
  }
}

Array read_video_frame(const std::filesystem::path& path, std::int64_t number) {
  VideoReader reader(path);
  std::int64_t count = 0;
  while (const AVFrame* frame = reader.next()) {
    throw_if_stopped();
    if (count++ != number) continue;
    const Orientation turn = Orientation::of(reader.file().video());
    Array picture(picture_layout(turn.size_of(*frame)));
    PixelConverter().to_rgba(*frame, turn, picture);
    return picture;
  }
  reader.file().failure().raise(fmt::format("it has {} frames, so no frame {}", count, number));
}

}  // namespace clscope
