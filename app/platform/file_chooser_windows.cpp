#include "platform/file_chooser.hpp"

#include "platform/win32.hpp"

#include <shobjidl.h>
#include <wrl/client.h>

#include <atomic>
#include <future>
#include <thread>

#include "platform/clock.hpp"
#include "platform/error.hpp"

namespace clscope {
namespace {

using Microsoft::WRL::ComPtr;

/// Waits for the user. Empty if they cancel.
std::string ask_for_file(const std::wstring& title, const std::filesystem::path& folder, HWND owner) {
  const auto require = [](HRESULT result) {
    if (FAILED(result))
      throw Unsupported("Windows' dialog failed: {}", std::system_category().message(result));
  };
  ComPtr<IFileOpenDialog> dialog;
  require(CoCreateInstance(CLSID_FileOpenDialog, nullptr, CLSCTX_INPROC_SERVER, IID_PPV_ARGS(&dialog)));
  dialog->SetTitle(title.c_str());
  dialog->SetOptions(FOS_FORCEFILESYSTEM | FOS_FILEMUSTEXIST | FOS_NOCHANGEDIR);
  if (ComPtr<IShellItem> start;
      SUCCEEDED(SHCreateItemFromParsingName(folder.c_str(), nullptr, IID_PPV_ARGS(&start))))
    dialog->SetFolder(start.Get());
  const HRESULT shown = dialog->Show(owner);
  if (shown == HRESULT_FROM_WIN32(ERROR_CANCELLED)) return "";
  require(shown);
  ComPtr<IShellItem> chosen;
  require(dialog->GetResult(&chosen));
  wchar_t* path = nullptr;
  require(chosen->GetDisplayName(SIGDN_FILESYSPATH, &path));
  return narrow(std::unique_ptr<wchar_t, decltype(&CoTaskMemFree)>(path, CoTaskMemFree).get());
}

}  // namespace

/// The dialog has a thread of its own, so that the window goes on drawing.
struct FileChooser::Dialog {
  std::atomic<DWORD> thread = 0;  ///< While it runs.
  std::future<std::string> answer;
};

FileChooser::FileChooser(const std::string& title, const std::filesystem::path& folder)
    : dialog_(std::make_shared<Dialog>()) {
  std::packaged_task<std::string()> ask(
      [name = widen(title), start = std::filesystem::absolute(folder), owner = GetActiveWindow()] {
        return ask_for_file(name, start, owner);
      });
  dialog_->answer = ask.get_future();
  std::thread([dialog = dialog_, task = std::move(ask)]() mutable {
    dialog->thread = GetCurrentThreadId();
    CoInitializeEx(nullptr, COINIT_APARTMENTTHREADED | COINIT_DISABLE_OLE1DDE);
    task();
    CoUninitialize();
    dialog->thread = 0;
  }).detach();
}

/// It cannot wait for the thread, since a dialog that closes waits for its owner to take a message.
FileChooser::~FileChooser() {
  const auto close = [](HWND window, LPARAM /*unused*/) -> BOOL {
    if (IsWindowVisible(window) != 0) PostMessageW(window, WM_CLOSE, 0, 0);
    return TRUE;
  };
  if (const DWORD thread = dialog_->thread; thread != 0) EnumThreadWindows(thread, close, 0);
}

std::optional<std::string> FileChooser::poll() {
  return is_ready(dialog_->answer) ? std::optional(dialog_->answer.get()) : std::nullopt;
}

}  // namespace clscope
