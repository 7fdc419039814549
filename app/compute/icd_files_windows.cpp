#include "compute/driver_build.hpp"

#include "platform/win32.hpp"

namespace clscope {

/// Drivers for the CPU and older ones for GPUs are listed here. Newer ones are listed with their graphics
/// card, and Windows keeps those entries right by itself.
std::map<std::filesystem::path, std::string> registered_drivers() {
  std::map<std::filesystem::path, std::string> libraries;
  HKEY vendors = nullptr;
  if (RegOpenKeyExW(HKEY_LOCAL_MACHINE, LR"(SOFTWARE\Khronos\OpenCL\Vendors)", 0, KEY_READ, &vendors) !=
      ERROR_SUCCESS)
    return libraries;
  std::wstring name(1 << 14, L'\0');
  for (DWORD index = 0;; ++index) {
    auto length = static_cast<DWORD>(name.size());
    DWORD type = 0;
    DWORD is_disabled = 0;
    DWORD size = sizeof is_disabled;
    const LSTATUS status = RegEnumValueW(vendors, index, name.data(), &length, nullptr, &type,
                                         reinterpret_cast<BYTE*>(&is_disabled), &size);
    if (status != ERROR_SUCCESS && status != ERROR_MORE_DATA) break;
    if (status == ERROR_SUCCESS && type == REG_DWORD && is_disabled == 0)
      libraries[name.substr(0, length)] = narrow(name.substr(0, length));
  }
  RegCloseKey(vendors);
  return libraries;
}

/// A driver's library has no usual place in which to look for it.
std::vector<std::string> unregistered_drivers() { return {}; }

}  // namespace clscope
