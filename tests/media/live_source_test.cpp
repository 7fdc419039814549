#include "media/live_source.hpp"

#include <set>

#include "platform/camera.hpp"
#include "platform/error.hpp"
#include "tests/media/clips.hpp"

#if CLSCOPE_MEDIA
#include "media/video/camera_decoder.hpp"
#include "media/video/reader.hpp"
#endif

namespace clscope {
namespace {

using test::colour_at;
using test::eventually;
using test::is_near;
using testing::HasSubstr;
using testing::ThrowsMessage;
using State = LiveStatus::State;

constexpr std::uint32_t kYuyv = four_character_code("YUYV"), kMjpeg = four_character_code("MJPG");

class Live : public test::WithClips {};

TEST(CameraMode, SmoothMotionComesBeforeSize) {
  const CameraMode slow{kYuyv, {1280, 720}, 10};
  const CameraMode small{kYuyv, {640, 480}, 30};
  const CameraMode jpeg{kMjpeg, {1280, 720}, 30};
  const CameraMode raw{kYuyv, {1280, 720}, 29.97};
  const CameraMode fast{kMjpeg, {1280, 720}, 60};
  const CameraMode frantic{kMjpeg, {1280, 720}, 120};
  const CameraMode huge{kMjpeg, {3840, 2160}, 30};
  const CameraMode unknown{four_character_code("H264"), {1920, 1080}, 60};
  EXPECT_EQ(choose_camera_mode(std::array{slow, small}), small);
  EXPECT_EQ(choose_camera_mode(std::array{slow, small, jpeg, huge, unknown}), jpeg);
  EXPECT_EQ(choose_camera_mode(std::array{jpeg, raw}), raw);
  EXPECT_EQ(choose_camera_mode(std::array{frantic, raw, fast}), fast);
  EXPECT_EQ(choose_camera_mode(std::array{huge}), huge);
  EXPECT_EQ(choose_camera_mode(std::array{unknown}), std::nullopt);
}

#if !CLSCOPE_MEDIA

TEST_F(Live, ALeanBuildSaysWhyItHasNoCamera) {
  EXPECT_THAT([] { grab_frame("camera"); }, ThrowsMessage<UsageError>(HasSubstr("no media libraries")));
}

#else

// Y, Cb and Cr as the standards define them, for weights of red and blue.
test::Colour standard_rgb(const test::Colour& code, double red, double blue, bool full) {
  const double y = full ? code[0] : (code[0] - 16) * 255 / 219;
  const double scale = full ? 1 : 255.0 / 224;
  const double r = y + 2 * (1 - red) * (code[2] - 128) * scale;
  const double b = y + 2 * (1 - blue) * (code[1] - 128) * scale;
  return {r, (y - red * r - blue * b) / (1 - red - blue), b};
}

std::optional<Array> as_camera_would(CameraDecoder& decoder, const std::string& bytes, int degrees = 0) {
  const AVFrame* frame = decoder.decode({reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()});
  if (frame == nullptr) return std::nullopt;
  const Orientation turn = Orientation::clockwise(degrees);
  Array picture(picture_layout(turn.size_of(*frame)));
  PixelConverter().to_rgba(*frame, turn, picture);
  return picture;
}

TEST(CameraDecoder, YuyvHonoursMatrixRangeAndPadding) {
  std::string bytes;
  for (int row = 0; row < 8; ++row) {
    for (int pair = 0; pair < 8; ++pair) bytes += "\x78\x5a\x78\xaa";
    bytes += "padding.";
  }
  for (const bool full : {false, true}) {
    for (const auto& [matrix, red, blue] :
         {std::tuple{LumaWeights::kBt601, 0.299, 0.114}, {LumaWeights::kBt709, 0.2126, 0.0722}}) {
      CameraDecoder decoder({{kYuyv, {16, 8}}, 40, matrix, full});
      EXPECT_THAT(colour_at(as_camera_would(decoder, bytes).value(), 1, 7),
                  is_near(standard_rgb({0x78, 0x5a, 0xaa}, red, blue, full), 0.6));
      EXPECT_FALSE(as_camera_would(decoder, bytes.substr(0, 200)));
    }
  }
}

TEST(CameraDecoder, ASensorThatIsMountedTurnedIsSetUpright) {
  CameraDecoder decoder({.mode = {four_character_code("GREY"), {3, 2}}, .full_range = true});
  for (const auto& [degrees, wanted] :
       {std::pair{0, "abcdef"}, {90, "daebfc"}, {180, "fedcba"}, {-90, "cfbead"}}) {
    const Array picture = as_camera_would(decoder, "abcdef", degrees).value();
    std::string found;
    for (int pixel = 0; pixel < 6; ++pixel) found += picture.as<char>()[4 * pixel];
    EXPECT_EQ(found, wanted);
  }
}

TEST_F(Live, MjpegNeedsNoHuffmanTablesAndMayChangeSize) {
  CameraDecoder decoder({.mode = {kMjpeg, {64, 48}}});
  for (const Extent size : {Extent{64, 48}, Extent{160, 120}}) {
    std::string jpeg =
        bytes(clip("a.jpg", fmt::format("color=0xC86432:s={},format=rgb24", to_string(size, 2)),
                   "-frames 1 -q 1 -pix_fmt yuvj422p -huffman default"));
    const std::size_t tables = jpeg.find("\xff\xc4");
    jpeg.erase(tables, 2 + 256 * jpeg.at(tables + 2) + static_cast<std::uint8_t>(jpeg.at(tables + 3)));
    ASSERT_EQ(jpeg.find("\xff\xc4"), std::string::npos);

    EXPECT_FALSE(as_camera_would(decoder, jpeg.substr(0, jpeg.size() - 30)));
    const Array picture = as_camera_would(decoder, jpeg).value();
    EXPECT_EQ(picture.size(), size);
    EXPECT_THAT(colour_at(picture, 60, 40), is_near({200, 100, 50}, 2));
  }
}

TEST_F(Live, AVideoHonoursMatrixAndRange) {
  for (const auto& [options, red, blue, full] :
       {std::tuple{"-vf setparams=colorspace=bt709", 0.2126, 0.0722, false},
        {"-vf setparams=colorspace=bt470bg:range=pc", 0.299, 0.114, true},
        {"-vf format=yuv420p10le,setparams=colorspace=bt2020nc", 0.2627, 0.0593, false},
        {"", 0.299, 0.114, false},
        {"-s 1280x720", 0.2126, 0.0722, false}}) {
    const auto file =
        clip("a.mkv", "color=s=16x16:d=0.04,geq=120:90:170", std::string("-c:v ffv1 ") + options);
    EXPECT_THAT(colour_at(grab_frame(file.string()), 5, 5),
                is_near(standard_rgb({120, 90, 170}, red, blue, full), 0.6))
        << options;
  }
}

TEST_F(Live, AVideoIsTurnedUpright) {
  const auto file = clip("a.mp4", "color=black:s=64x32:d=0.04,drawbox=0:0:16:16:white:fill");
  test::rotate_clockwise(file);
  const Array picture = grab_frame(file.string());
  EXPECT_EQ(picture.size(), (Extent{32, 64}));
  EXPECT_THAT(colour_at(picture, 28, 4), is_near({255, 255, 255}, 3));
}

const std::string kCounter = "color=s=16x16:r=50:d=0.4,format=bgr0,geq=r=N:g=0:b=0";

TEST_F(Live, AnyFrameCanBeGrabbed) {
  const auto file = clip("a.mkv", kCounter, "-c:v ffv1");
  EXPECT_EQ(grab_frame(file.string(), 13).number(0), 13);
  EXPECT_THAT([&] { grab_frame(file.string(), 20); }, ThrowsMessage<UsageError>(HasSubstr("has 20 frames")));
}

TEST_F(Live, AVideoKeepsItsPaceLoopsAndPauses) {
  const auto file = clip("a.mkv", kCounter, "-c:v ffv1");
  const Stopwatch watch;
  std::optional<LiveSource> source(file.string());
  ASSERT_TRUE(eventually([&] { return source->status().state == State::kPlaying; }));
  EXPECT_EQ(source->status().text, "FFV1 16x16 at 50 fps");
  const LiveFrame held = source->newest();
  const double held_number = held.picture->number(0);

  double last = 0;
  std::set<const Array*> buffers;
  EXPECT_TRUE(eventually([&] {
    const LiveFrame frame = source->newest();
    buffers.insert(frame.picture.get());
    return std::exchange(last, frame.picture->number(0)) > last;
  }));
  EXPECT_GE(watch.elapsed().count(), 0.4);
  EXPECT_LE(buffers.size(), 4);

  source->set_paused(true);
  const std::uint64_t serial = source->newest().serial;
  std::this_thread::sleep_for(Seconds(0.1));
  EXPECT_EQ(source->newest().serial, serial);
  EXPECT_EQ(source->status().state, State::kPaused);
  source->set_paused(false);
  EXPECT_TRUE(eventually([&] { return source->newest().serial > serial; }));
  source.reset();
  EXPECT_EQ(held.picture->number(0), held_number);
}

TEST_F(Live, ALateReaderSkipsToTheLastKeyFrameThatIsDue) {
  VideoReader reader(clip("a.mp4", "testsrc2=s=32x32:r=10:d=5", "-g 10 -bf 0 -sc_threshold 0"));
  reader.next();
  reader.catch_up(Seconds(3.5));
  EXPECT_DOUBLE_EQ(reader.file().time_of(reader.next()->pts).count(), 3);
  int rest = 0;
  while (reader.next() != nullptr) ++rest;
  EXPECT_EQ(rest, 19);
}

TEST_F(Live, TroubleShowsInTheStatus) {
  for (const auto& [input, state, text] :
       {std::tuple{"camera:9999", State::kMissing, "camera 9999 is not connected"},
        {"camera:x", State::kFailed, "camera:N"},
        {"/no/such.mp4", State::kFailed, "No such file"}}) {
    const LiveSource source(input);
    ASSERT_TRUE(eventually([&] { return source.status().state != State::kOpening; }));
    EXPECT_EQ(source.status().state, state);
    EXPECT_FALSE(source.newest().picture);
    EXPECT_THAT([name = input] { grab_frame(name); }, ThrowsMessage<UsageError>(HasSubstr(text)));
  }
}

#endif

}  // namespace
}  // namespace clscope
