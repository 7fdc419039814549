// MinGW's _wopendir, through which std::filesystem lists a folder, keeps the path in a buffer of 260 letters.
// The linker sends its calls here.
#include "platform/win32.hpp"

#include <dirent.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>

extern "C" _WDIR* __wrap__wopendir(const wchar_t* folder) {
  const DWORD attributes = GetFileAttributesW(folder);
  if (attributes == INVALID_FILE_ATTRIBUTES || (attributes & FILE_ATTRIBUTE_DIRECTORY) == 0) {
    errno = attributes == INVALID_FILE_ATTRIBUTES ? ENOENT : ENOTDIR;
    return nullptr;
  }
  std::error_code unknown;
  const std::wstring pattern = std::filesystem::absolute(folder, unknown) / "*";
  // _wreaddir starts the search for the pattern that ends this structure, and _wclosedir frees it.
  auto* listing = static_cast<_WDIR*>(std::calloc(1, sizeof(_WDIR) + pattern.size() * sizeof(wchar_t)));
  if (listing == nullptr) return nullptr;
  listing->dd_handle = -1;
  pattern.copy(listing->dd_name, pattern.size());
  return listing;
}
