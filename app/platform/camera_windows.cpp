#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <utility>

#include "platform/camera.hpp"
#include "platform/win32.hpp"

// mfreadwrite.h needs the declarations of the two headers before it.
// clang-format off
#include <mfapi.h>
#include <mfidl.h>
#include <mfreadwrite.h>
#include <mferror.h>
#include <wrl/client.h>
// clang-format on

namespace clscope {
namespace {

using Microsoft::WRL::ComPtr;

constexpr auto kVideoStream = static_cast<DWORD>(MF_SOURCE_READER_FIRST_VIDEO_STREAM);

/// Starts COM and Media Foundation on this thread. The N editions of Windows come without the second.
class MediaFoundation {
 public:
  MediaFoundation() : has_com_(SUCCEEDED(CoInitializeEx(nullptr, COINIT_MULTITHREADED))) {
    // The program loads these at their first call, which would crash if they were missing.
    static const bool is_installed = std::ranges::all_of(
        std::array{L"mfplat.dll", L"mf.dll", L"mfreadwrite.dll"}, [](const wchar_t* name) {
          return LoadLibraryExW(name, nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32) != nullptr;
        });
    is_running_ = is_installed && SUCCEEDED(MFStartup(MF_VERSION, MFSTARTUP_NOSOCKET));
  }
  ~MediaFoundation() {
    if (is_running_) MFShutdown();
    if (has_com_) CoUninitialize();
  }
  MediaFoundation(const MediaFoundation&) = delete;
  MediaFoundation& operator=(const MediaFoundation&) = delete;

  void require_running() const {
    if (is_running_) return;
    throw CameraTrouble(CameraTrouble::kFailed,
                        "cameras need Windows' Media Feature Pack, which is not installed");
  }

  [[nodiscard]] std::vector<ComPtr<IMFActivate>> cameras() const {
    ComPtr<IMFAttributes> kind;
    if (!is_running_ || FAILED(MFCreateAttributes(&kind, 1))) return {};
    kind->SetGUID(MF_DEVSOURCE_ATTRIBUTE_SOURCE_TYPE, MF_DEVSOURCE_ATTRIBUTE_SOURCE_TYPE_VIDCAP_GUID);
    IMFActivate** found = nullptr;
    UINT32 count = 0;
    if (FAILED(MFEnumDeviceSources(kind.Get(), &found, &count))) return {};
    std::vector<ComPtr<IMFActivate>> cameras(count);
    for (UINT32 index = 0; index < count; ++index) cameras[index].Attach(found[index]);
    CoTaskMemFree(found);
    return cameras;
  }

 private:
  bool has_com_;
  bool is_running_ = false;
};

CameraTrouble trouble_of(HRESULT error, int index) {
  // MinGW's headers lack the names of these three.
  constexpr auto kCannotStartStreaming = static_cast<HRESULT>(0xC00D3704);
  constexpr auto kDeviceInvalidated = static_cast<HRESULT>(0xC00D3EA2);
  constexpr auto kDevicePreempted = static_cast<HRESULT>(0xC00D3EA3);
  if (error == kDeviceInvalidated || error == HRESULT_FROM_WIN32(ERROR_DEVICE_NOT_CONNECTED) ||
      error == HRESULT_FROM_WIN32(ERROR_FILE_NOT_FOUND)) {
    return CameraTrouble::not_connected(index);
  }
  if (error == kCannotStartStreaming || error == kDevicePreempted ||
      error == HRESULT_FROM_WIN32(ERROR_SHARING_VIOLATION)) {
    return CameraTrouble::busy(index);
  }
  if (error == E_ACCESSDENIED) {
    return {CameraTrouble::kNotPermitted,
            fmt::format("camera {} is not permitted: let desktop apps use it under Settings, Privacy, Camera",
                        index)};
  }
  return CameraTrouble::failed(
      index, fmt::format("Windows reports error 0x{:08X}", static_cast<std::uint32_t>(error)));
}

/// Zero if the type does not state it.
UINT32 number_in(IMFMediaType& type, const GUID& key) {
  UINT32 value = 0;
  return SUCCEEDED(type.GetUINT32(key, &value)) ? value : 0;
}

std::pair<UINT32, UINT32> pair_in(IMFMediaType& type, const GUID& key) {
  UINT64 both = 0;
  if (FAILED(type.GetUINT64(key, &both))) return {};
  return {static_cast<UINT32>(both >> 32), static_cast<UINT32>(both)};
}

/// A subtype starts with four characters, which are mostly V4L2's too, or with the number of a Direct3D
/// format.
std::uint32_t coding_of(IMFMediaType& type) {
  constexpr std::uint32_t kDirect3dRgb24 = 20, kDirect3dLuminance = 50;
  GUID subtype{};
  type.GetGUID(MF_MT_SUBTYPE, &subtype);
  switch (subtype.Data1) {
    case four_character_code("YUY2"):
      return four_character_code("YUYV");
    case four_character_code("I420"):
    case four_character_code("IYUV"):
      return four_character_code("YU12");
    case kDirect3dRgb24:
      return four_character_code("BGR3");
    case kDirect3dLuminance:
    case four_character_code("Y800"):
      return four_character_code("GREY");
    default:
      return subtype.Data1;
  }
}

CameraMode mode_of(IMFMediaType& type) {
  const auto [width, height] = pair_in(type, MF_MT_FRAME_SIZE);
  const auto [frames, seconds] = pair_in(type, MF_MT_FRAME_RATE);
  return {coding_of(type),
          {static_cast<int>(width), static_cast<int>(height)},
          seconds > 0 ? static_cast<double>(frames) / seconds : 0};
}

/// From one row to the next, in bytes. It is negative if the last row comes first, and zero if rows are
/// tight.
int stride_of(IMFMediaType& type) {
  const auto stated = static_cast<int>(number_in(type, MF_MT_DEFAULT_STRIDE));
  const CameraMode mode = mode_of(type);
  if (mode.coding != four_character_code("BGR3")) return std::max(stated, 0);
  return stated != 0 ? stated : -((3 * mode.size.x + 3) / 4 * 4);  // As in a BMP file.
}

CameraFormat format_of(IMFMediaType& type) {
  const CameraMode mode = mode_of(type);
  // In the order of MFVideoTransferMatrix.
  using enum LumaWeights;
  constexpr std::array kWeights{kBt601, kBt709, kBt601, kSmpte240, kBt2020, kBt2020};
  const UINT32 matrix = number_in(type, MF_MT_YUV_MATRIX);
  const UINT32 range = number_in(type, MF_MT_VIDEO_NOMINAL_RANGE);
  return {.mode = mode,
          .row_bytes = std::abs(stride_of(type)),
          .weights = matrix < kWeights.size() ? kWeights[matrix] : kBt601,
          .full_range = range == MFNominalRange_Unknown ? mode.coding == four_character_code("GREY")
                                                        : range == MFNominalRange_0_255,
          // The attribute says how far the picture has been turned counter-clockwise.
          .clockwise = static_cast<int>(number_in(type, MF_MT_VIDEO_ROTATION))};
}

/// Asks a reader for frame after frame, on Media Foundation's threads, and keeps the newest.
class NewestSample final : public IMFSourceReaderCallback {
 public:
  struct Arrival {
    HRESULT result = S_OK;
    ComPtr<IMFSample> sample;
  };

  /// Null makes it stop asking.
  void read_from(IMFSourceReader* reader) {
    const std::lock_guard lock(mutex_);
    reader_ = reader;
    ask_for_next();
  }

  Arrival take(Seconds patience) {
    std::unique_lock lock(mutex_);
    arrived_.wait_for(lock, patience, [&] { return FAILED(newest_.result) || newest_.sample; });
    return {newest_.result, std::exchange(newest_.sample, nullptr)};
  }

  HRESULT STDMETHODCALLTYPE OnReadSample(HRESULT result, DWORD /*stream*/, DWORD flags, LONGLONG /*time*/,
                                         IMFSample* sample) override {
    const std::lock_guard lock(mutex_);
    const bool has_ended = SUCCEEDED(result) && (flags & MF_SOURCE_READERF_ENDOFSTREAM) != 0;
    newest_.result = has_ended ? HRESULT_FROM_WIN32(ERROR_DEVICE_NOT_CONNECTED) : result;
    if (sample != nullptr) newest_.sample = sample;
    ask_for_next();
    arrived_.notify_all();
    return S_OK;
  }
  HRESULT STDMETHODCALLTYPE OnFlush(DWORD /*stream*/) override { return S_OK; }
  HRESULT STDMETHODCALLTYPE OnEvent(DWORD /*stream*/, IMFMediaEvent* /*event*/) override { return S_OK; }

  HRESULT STDMETHODCALLTYPE QueryInterface(REFIID wanted, void** object) override {
    const bool is_offered = wanted == __uuidof(IUnknown) || wanted == __uuidof(IMFSourceReaderCallback);
    *object = is_offered ? this : nullptr;
    if (is_offered) AddRef();
    return is_offered ? S_OK : E_NOINTERFACE;
  }
  ULONG STDMETHODCALLTYPE AddRef() override { return ++references_; }
  ULONG STDMETHODCALLTYPE Release() override {
    const ULONG left = --references_;
    if (left == 0) delete this;
    return left;
  }

 private:
  void ask_for_next() {
    if (reader_ == nullptr || FAILED(newest_.result)) return;
    newest_.result = reader_->ReadSample(kVideoStream, 0, nullptr, nullptr, nullptr, nullptr);
  }

  std::atomic<ULONG> references_ = 0;
  std::mutex mutex_;
  std::condition_variable arrived_;
  IMFSourceReader* reader_ = nullptr;
  Arrival newest_;
};

struct SourceCloser {
  void operator()(IMFMediaSource* source) const {
    source->Shutdown();
    source->Release();
  }
};

}  // namespace

class Camera::Device {
 public:
  explicit Device(int index) : index_(index) {
    open();
    set_best_mode();
    samples_->read_from(reader_.Get());
  }
  ~Device() { samples_->read_from(nullptr); }

  [[nodiscard]] const CameraFormat& format() const { return format_; }

  std::span<const std::uint8_t> newest(Seconds patience) {
    const auto [result, sample] = samples_->take(patience);
    require(result);
    if (!sample) return {};
    const CameraMode now = mode_of(*current_type().Get());
    if (now.coding != format_.mode.coding || now.size != format_.mode.size) {
      throw CameraTrouble::failed(index_, "its format has changed");
    }
    ComPtr<IMFMediaBuffer> buffer;
    require(sample->ConvertToContiguousBuffer(&buffer));
    BYTE* bytes = nullptr;
    DWORD size = 0;
    require(buffer->Lock(&bytes, nullptr, &size));
    frame_.assign(bytes, bytes + size);
    buffer->Unlock();
    if (is_bottom_up_) reverse_rows();
    return frame_;
  }

 private:
  void require(HRESULT result) const {
    if (FAILED(result)) throw trouble_of(result, index_);
  }

  void open() {
    system_.require_running();
    const auto cameras = system_.cameras();
    if (index_ >= std::ssize(cameras)) throw CameraTrouble::not_connected(index_);
    IMFMediaSource* source = nullptr;
    require(MFCreateDeviceSource(cameras[index_].Get(), &source));
    source_.reset(source);
    ComPtr<IMFAttributes> options;
    require(MFCreateAttributes(&options, 2));
    require(options->SetUnknown(MF_SOURCE_READER_ASYNC_CALLBACK, samples_.Get()));
    require(options->SetUINT32(MF_READWRITE_DISABLE_CONVERTERS, TRUE));
    require(MFCreateSourceReaderFromMediaSource(source, options.Get(), &reader_));
  }

  void set_best_mode() {
    std::vector<ComPtr<IMFMediaType>> types;
    std::vector<CameraMode> modes;
    ComPtr<IMFMediaType> type;
    for (DWORD number = 0; SUCCEEDED(reader_->GetNativeMediaType(kVideoStream, number, &type)); ++number) {
      modes.push_back(mode_of(*type.Get()));
      types.push_back(std::exchange(type, nullptr));
    }
    const auto best = choose_camera_mode(modes);
    if (!best) throw CameraTrouble::no_usable_format(index_);
    require(reader_->SetStreamSelection(static_cast<DWORD>(MF_SOURCE_READER_ALL_STREAMS), FALSE));
    require(reader_->SetStreamSelection(kVideoStream, TRUE));
    require(reader_->SetCurrentMediaType(kVideoStream, nullptr,
                                         types[std::ranges::find(modes, *best) - modes.begin()].Get()));
    type = current_type();
    format_ = format_of(*type.Get());
    if (find_coding(format_.mode.coding) == nullptr) throw CameraTrouble::no_usable_format(index_);
    is_bottom_up_ = stride_of(*type.Get()) < 0;
  }

  [[nodiscard]] ComPtr<IMFMediaType> current_type() const {
    ComPtr<IMFMediaType> type;
    require(reader_->GetCurrentMediaType(kVideoStream, &type));
    return type;
  }

  void reverse_rows() {
    const std::ptrdiff_t length = format_.row_bytes;
    const int rows = format_.mode.size.y;
    if (std::ssize(frame_) < length * rows) return;  // The decoder skips a frame that is cut short.
    const auto row = [&](int number) { return frame_.begin() + number * length; };
    for (int top = 0; top < rows / 2; ++top) std::swap_ranges(row(top), row(top + 1), row(rows - 1 - top));
  }

  int index_;
  MediaFoundation system_;
  ComPtr<NewestSample> samples_{new NewestSample};
  std::unique_ptr<IMFMediaSource, SourceCloser> source_;
  ComPtr<IMFSourceReader> reader_;
  CameraFormat format_;
  bool is_bottom_up_ = false;
  std::vector<std::uint8_t> frame_;
};

Camera::Camera(int index) : index_(index), device_(std::make_unique<Device>(index)) {}
Camera::~Camera() = default;
const CameraFormat& Camera::format() const { return device_->format(); }
std::span<const std::uint8_t> Camera::newest(Seconds patience) { return device_->newest(patience); }

std::vector<CameraInfo> list_cameras() {
  const MediaFoundation system;
  std::vector<CameraInfo> cameras;
  for (const auto& camera : system.cameras()) {
    std::array<wchar_t, 256> name{};
    camera->GetString(MF_DEVSOURCE_ATTRIBUTE_FRIENDLY_NAME, name.data(), name.size(), nullptr);
    cameras.push_back({static_cast<int>(cameras.size()), narrow(name.data())});
  }
  return cameras;
}

int first_camera() {
  const MediaFoundation system;
  system.require_running();
  if (system.cameras().empty()) throw CameraTrouble::none_connected();
  return 0;
}

}  // namespace clscope
