#pragma once

// A camera for Media Foundation to read, since Wine offers none. The system's own source reader drives it.

#include <atomic>
#include <cstring>
#include <string>
#include <vector>

#include "platform/win32.hpp"

// clang-format off
#include <mfapi.h>
#include <mfidl.h>
#include <wrl/client.h>
// clang-format on

namespace clscope::test {

using Microsoft::WRL::ComPtr;

/// What a source and its stream have in common. The test owns them, so references are not counted.
template <class Interface>
class EventSource : public Interface {
 public:
  EventSource() { MFCreateEventQueue(&events); }

  STDMETHODIMP QueryInterface(REFIID wanted, void** object) override {
    const bool is_offered = wanted == __uuidof(Interface) || wanted == __uuidof(IUnknown) ||
                            wanted == __uuidof(IMFMediaEventGenerator);
    *object = is_offered ? this : nullptr;
    return is_offered ? S_OK : E_NOINTERFACE;
  }
  STDMETHODIMP_(ULONG) AddRef() override { return 2; }
  STDMETHODIMP_(ULONG) Release() override { return 1; }
  STDMETHODIMP GetEvent(DWORD flags, IMFMediaEvent** event) override {
    return events->GetEvent(flags, event);
  }
  STDMETHODIMP BeginGetEvent(IMFAsyncCallback* callback, IUnknown* state) override {
    return events->BeginGetEvent(callback, state);
  }
  STDMETHODIMP EndGetEvent(IMFAsyncResult* result, IMFMediaEvent** event) override {
    return events->EndGetEvent(result, event);
  }
  STDMETHODIMP QueueEvent(MediaEventType type, REFGUID extension, HRESULT status,
                          const PROPVARIANT* value) override {
    return events->QueueEventParamVar(type, extension, status, value);
  }

  ComPtr<IMFMediaEventQueue> events;
};

class FakeStream : public EventSource<IMFMediaStream> {
 public:
  STDMETHODIMP GetMediaSource(IMFMediaSource** /*source*/) override { return E_NOTIMPL; }
  STDMETHODIMP GetStreamDescriptor(IMFStreamDescriptor** copy) override { return descriptor.CopyTo(copy); }
  STDMETHODIMP RequestSample(IUnknown* /*token*/) override {
    if (is_unplugged) return QueueEvent(MEEndOfStream, GUID{}, S_OK, nullptr);
    Sleep(5);
    ComPtr<IMFMediaBuffer> buffer;
    MFCreateMemoryBuffer(static_cast<DWORD>(frame.size()), &buffer);
    BYTE* bytes = nullptr;
    buffer->Lock(&bytes, nullptr, nullptr);
    std::memcpy(bytes, frame.data(), frame.size());
    buffer->Unlock();
    buffer->SetCurrentLength(static_cast<DWORD>(frame.size()));
    ComPtr<IMFSample> sample;
    MFCreateSample(&sample);
    sample->AddBuffer(buffer.Get());
    sample->SetSampleTime(0);
    return events->QueueEventParamUnk(MEMediaSample, GUID{}, S_OK, sample.Get());
  }

  ComPtr<IMFStreamDescriptor> descriptor;
  std::string frame;
  std::atomic<bool> is_unplugged = false;
};

class FakeCamera : public EventSource<IMFMediaSource> {
 public:
  /// It sends `frame` again and again, whichever type is chosen.
  FakeCamera(std::vector<IMFMediaType*> types, std::string frame) {
    stream.frame = std::move(frame);
    MFCreateStreamDescriptor(0, static_cast<DWORD>(types.size()), types.data(), &stream.descriptor);
    ComPtr<IMFMediaTypeHandler> handler;
    stream.descriptor->GetMediaTypeHandler(&handler);
    handler->SetCurrentMediaType(types.front());
    MFCreatePresentationDescriptor(1, stream.descriptor.GetAddressOf(), &presentation_);
    presentation_->SelectStream(0);
  }

  STDMETHODIMP GetCharacteristics(DWORD* flags) override {
    *flags = MFMEDIASOURCE_IS_LIVE;
    return S_OK;
  }
  STDMETHODIMP CreatePresentationDescriptor(IMFPresentationDescriptor** copy) override {
    return presentation_->Clone(copy);
  }
  STDMETHODIMP Start(IMFPresentationDescriptor* /*chosen*/, const GUID* /*format*/,
                     const PROPVARIANT* time) override {
    events->QueueEventParamUnk(MENewStream, GUID{}, S_OK, &stream);
    QueueEvent(MESourceStarted, GUID{}, S_OK, time);
    return stream.QueueEvent(MEStreamStarted, GUID{}, S_OK, time);
  }
  STDMETHODIMP Stop() override { return E_NOTIMPL; }
  STDMETHODIMP Pause() override { return E_NOTIMPL; }
  STDMETHODIMP Shutdown() override {
    is_shut_down = true;
    stream.events->Shutdown();
    return events->Shutdown();
  }

  FakeStream stream;
  std::atomic<bool> is_shut_down = false;

 private:
  ComPtr<IMFPresentationDescriptor> presentation_;
};

}  // namespace clscope::test
