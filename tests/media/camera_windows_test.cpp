#include <gmock/gmock.h>

#include "platform/camera.hpp"
#include "tests/media/fake_camera_windows.hpp"
#include "tests/media/watch.hpp"

namespace clscope::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

FakeCamera* connected = nullptr;
HRESULT result_of_opening = S_OK;

class WindowsCamera : public testing::Test {
 protected:
  WindowsCamera() { MFStartup(MF_VERSION, MFSTARTUP_NOSOCKET); }
  ~WindowsCamera() override {
    connected = nullptr;
    result_of_opening = S_OK;
  }

  static IMFMediaType* type(const GUID& subtype, FrameSize size, UINT64 rate) {
    IMFMediaType* made = nullptr;
    MFCreateMediaType(&made);
    made->SetGUID(MF_MT_MAJOR_TYPE, MFMediaType_Video);
    made->SetGUID(MF_MT_SUBTYPE, subtype);
    made->SetUINT64(MF_MT_FRAME_SIZE, static_cast<UINT64>(size.x) << 32 | size.y);
    made->SetUINT64(MF_MT_FRAME_RATE, rate << 32 | 1);
    return made;
  }

  /// It is never freed, because the reader's threads may outlive the test.
  static void connect(std::vector<IMFMediaType*> types, std::string frame = "frame") {
    connected = new FakeCamera(std::move(types), std::move(frame));
  }

  static std::string next_frame(Camera& camera) {
    const auto bytes = camera.newest(Seconds(30));
    return {bytes.begin(), bytes.end()};
  }
};

TEST_F(WindowsCamera, IsListedByName) {
  EXPECT_THAT([] { first_camera(); }, ThrowsMessage<CameraTrouble>(HasSubstr("no camera is connected")));
  connect({type(MFVideoFormat_YUY2, {2, 2}, 30)});
  ASSERT_EQ(list_cameras().size(), 1);
  EXPECT_EQ(list_cameras()[0].name, "Caméra");
  EXPECT_EQ(first_camera(), 0);
  EXPECT_THAT([] { Camera{1}; }, ThrowsMessage<CameraTrouble>(HasSubstr("camera 1 is not connected")));
}

TEST_F(WindowsCamera, StreamsInItsBestModeUntilItIsReleased) {
  connect({type(MFVideoFormat_YUY2, {1280, 720}, 10), type(MFVideoFormat_MJPG, {1280, 720}, 30),
           type(MFVideoFormat_YUY2, {640, 480}, 30)});
  std::optional<Camera> camera(0);
  EXPECT_EQ(camera->format().mode, (CameraMode{four_character_code("MJPG"), {1280, 720}, 30}));
  for (int round = 0; round < 5; ++round) EXPECT_EQ(next_frame(*camera), "frame");
  EXPECT_FALSE(connected->is_shut_down);
  camera.reset();
  EXPECT_TRUE(connected->is_shut_down);
}

TEST_F(WindowsCamera, TellsWhatItsBytesMean) {
  IMFMediaType* yuv = type(MFVideoFormat_YUY2, {2, 2}, 30);
  yuv->SetUINT32(MF_MT_DEFAULT_STRIDE, 8);
  yuv->SetUINT32(MF_MT_YUV_MATRIX, MFVideoTransferMatrix_BT709);
  yuv->SetUINT32(MF_MT_VIDEO_NOMINAL_RANGE, MFNominalRange_0_255);
  connect({yuv});
  const CameraFormat format = Camera(0).format();
  EXPECT_EQ(coding_name(format.mode.coding), "YUYV");
  EXPECT_EQ(format.row_bytes, 8);
  EXPECT_EQ(format.weights, LumaWeights::kBt709);
  EXPECT_TRUE(format.full_range);
}

TEST_F(WindowsCamera, RgbRowsArePutTopFirst) {
  connect({type(MFVideoFormat_RGB24, {1, 3}, 30)}, "ccc.bbb.aaa.");
  Camera camera(0);
  EXPECT_EQ(coding_name(camera.format().mode.coding), "BGR");
  EXPECT_EQ(next_frame(camera), "aaa.bbb.ccc.");
}

TEST_F(WindowsCamera, EachTroubleIsNamed) {
  connect({type(MFVideoFormat_H264, {640, 480}, 30)});
  for (const auto& [result, text] : {std::pair{S_OK, "offers no format"},
                                     {E_ACCESSDENIED, "Privacy"},
                                     {HRESULT_FROM_WIN32(ERROR_SHARING_VIOLATION), "is busy"},
                                     {E_FAIL, "0x80004005"}}) {
    result_of_opening = result;
    EXPECT_THAT([] { Camera{0}; }, ThrowsMessage<CameraTrouble>(HasSubstr(text)));
  }
}

TEST_F(WindowsCamera, UnpluggingEndsTheStream) {
  connect({type(MFVideoFormat_NV12, {2, 2}, 30)});
  Camera camera(0);
  EXPECT_EQ(next_frame(camera), "frame");
  connected->stream.is_unplugged = true;
  EXPECT_THAT([&] { eventually([&] { return next_frame(camera).empty(); }); },
              ThrowsMessage<CameraTrouble>(HasSubstr("not connected")));
}

}  // namespace
}  // namespace clscope::test

// These two take the place of the system's functions in this test program.

HRESULT WINAPI MFEnumDeviceSources(IMFAttributes* /*kind*/, IMFActivate*** found, UINT32* count) {
  *found = static_cast<IMFActivate**>(CoTaskMemAlloc(sizeof **found));
  *count = clscope::test::connected != nullptr ? 1 : 0;
  if (*count == 0) return S_OK;
  // Any activation object will do to hold the name.
  MFCreateAudioRendererActivate(*found);
  return (**found)->SetString(MF_DEVSOURCE_ATTRIBUTE_FRIENDLY_NAME, L"Caméra");
}

HRESULT WINAPI MFCreateDeviceSource(IMFAttributes* /*camera*/, IMFMediaSource** source) {
  *source = clscope::test::connected;
  return clscope::test::result_of_opening;
}
