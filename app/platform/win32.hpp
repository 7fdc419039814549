#pragma once

#include <windows.h>

#include <memory>
#include <string>
#include <string_view>
#include <system_error>

// What the files named *_windows.cpp share. No other file includes it.
namespace clscope {

/// Between clscope's UTF-8 and Windows' UTF-16. What is not valid becomes U+FFFD.
std::wstring widen(std::string_view text);
std::string narrow(std::wstring_view text);

/// As one argument for CommandLineToArgvW, to which backslashes are special only before a quote.
std::string quoted_argument(std::string_view argument);

inline std::error_code last_windows_error() {
  return {static_cast<int>(GetLastError()), std::system_category()};
}

struct HandleCloser {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using OwnedHandle = std::unique_ptr<void, HandleCloser>;

/// Null for both of the values by which Windows reports a failure.
inline OwnedHandle own(HANDLE handle) {
  return OwnedHandle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

constexpr DWORD kShareEverything = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

/// Opens a file or folder that exists, and lets others use, rename and delete it meanwhile. Null if it fails.
OwnedHandle open_existing(const std::wstring& path, DWORD access);

/// The handle behind a descriptor of the C library.
HANDLE handle_of(int descriptor);

/// The file of a loaded library, or for null of the program.
std::wstring path_of_module(HMODULE module);

}  // namespace clscope
