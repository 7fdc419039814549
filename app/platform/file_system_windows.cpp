#include "platform/file_system.hpp"

#include "platform/win32.hpp"

#include <fmt/format.h>
#include <glib.h>
#include <io.h>
#include <xxhash.h>

#include <array>

#include "platform/clock.hpp"
#include "platform/file_identity.hpp"
#include "platform/files.hpp"
#include "platform/raw_io.hpp"

namespace clscope {
namespace {

namespace fs = std::filesystem;

/// Where an open file is, past all links, as "C:\..." or "\\server\...". Empty if its drive does not tell.
fs::path final_path_of(HANDLE file) {
  std::wstring path(UNICODE_STRING_MAX_CHARS, L'\0');
  path.resize(GetFinalPathNameByHandleW(file, path.data(), static_cast<DWORD>(path.size()), 0));
  if (path.starts_with(LR"(\\?\UNC\)")) return L'\\' + path.substr(7);
  return path.empty() ? path : path.substr(4);
}

/// The same for a file that need not exist yet.
fs::path final_path_of(const fs::path& absolute) {
  if (const OwnedHandle file = open_existing(absolute, 0)) {
    const fs::path path = final_path_of(file.get());
    return path.empty() ? absolute : path;
  }
  return absolute.has_relative_path() ? final_path_of(absolute.parent_path()) / absolute.filename()
                                      : absolute;
}

/// Windows cannot lock a folder without also stopping renames in it. So the lock is an event that is named
/// after the folder, and that exists for as long as its holder has it. Null if another has it.
OwnedHandle try_to_lock(const fs::path& folder) {
  const std::string path = folded_name(destination_of(folder));
  const std::string name =
      fmt::format("Global\\clscope-folder-{:016x}", XXH3_64bits(path.data(), path.size()));
  OwnedHandle event = own(CreateEventW(nullptr, TRUE, FALSE, widen(name).c_str()));
  if (GetLastError() == ERROR_ALREADY_EXISTS) event.reset();
  return event;
}

void copy_access_list(const fs::path& old, const fs::path& file) {
  alignas(SECURITY_DESCRIPTOR) std::array<char, 1 << 16> security{};
  if (DWORD size = 0;
      GetFileSecurityW(old.c_str(), DACL_SECURITY_INFORMATION, security.data(), sizeof security, &size))
    SetFileSecurityW(file.c_str(), DACL_SECURITY_INFORMATION, security.data());
}

std::uint64_t join_halves(DWORD high, DWORD low) { return std::uint64_t{high} << 32 | low; }

std::optional<FileIdentity> identity_behind(HANDLE file) {
  BY_HANDLE_FILE_INFORMATION about{};
  if (GetFileType(file) != FILE_TYPE_DISK || GetFileInformationByHandle(file, &about) == 0)
    return std::nullopt;
  return FileIdentity(about.dwVolumeSerialNumber, join_halves(about.nFileIndexHigh, about.nFileIndexLow));
}

}  // namespace

bool is_device_or_pipe(const fs::path& path) {
  // Windows expands NUL to \\.\NUL, and pipes are under \\.\pipe.
  std::array<wchar_t, MAX_PATH> full{};
  GetFullPathNameW(path.c_str(), MAX_PATH, full.data(), nullptr);
  return std::wstring_view(full.data()).starts_with(LR"(\\.\)");
}

bool is_link(const fs::path& path) {
  // OneDrive's files are reparse points too, but they stand for no other name.
  WIN32_FIND_DATAW found{};
  const HANDLE search = FindFirstFileW(path.c_str(), &found);
  if (search == INVALID_HANDLE_VALUE) return false;
  FindClose(search);
  return (found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
         IsReparseTagNameSurrogate(found.dwReserved0) != 0;
}

std::error_code why_unwritable(const fs::path& folder) {
  return open_existing(folder / ".", FILE_ADD_FILE) ? std::error_code() : last_windows_error();
}

std::error_code replace_file(const fs::path& old, const fs::path& file) {
  copy_access_list(old, file);
  // A virus scanner or the indexer may hold either file for a moment.
  for (const Stopwatch trying; MoveFileExW(file.c_str(), old.c_str(), MOVEFILE_REPLACE_EXISTING) == 0;
       Sleep(20)) {
    const std::error_code error = last_windows_error();
    const bool may_pass = error.value() == ERROR_ACCESS_DENIED || error.value() == ERROR_SHARING_VIOLATION;
    if (!may_pass || trying.elapsed() > Seconds(1)) return error;
  }
  return {};
}

LockedFolder make_locked_folder(const fs::path& parent) {
  const fs::path folder = locked_name(parent / fmt::format("{}{:08x}", kTemporaryPrefix, g_random_int()));
  OwnedHandle lock = try_to_lock(folder);
  if (CreateDirectoryW(folder.c_str(), nullptr) == 0) refuse_file("write in", parent, last_windows_error());
  return {folder, std::move(lock)};
}

void remove_if_abandoned(const fs::path& folder) {
  // The C++ library would take a junction for a folder, and empty what it leads to.
  if (is_link(folder)) return;
  std::error_code ignored;
  if (const OwnedHandle lock = try_to_lock(folder)) fs::remove_all(folder, ignored);
}

fs::path destination_of(const fs::path& path) {
  std::error_code error;
  const fs::path absolute = fs::absolute(path, error);
  if (error) refuse_file("write", path, error);
  return is_device_or_pipe(path) ? absolute : final_path_of(absolute);
}

FileStamp stamp_file(const std::string& path) {
  const OwnedHandle file = open_existing(widen(path), FILE_READ_ATTRIBUTES);
  BY_HANDLE_FILE_INFORMATION about{};
  FILE_BASIC_INFO times{};
  if (!file || GetFileInformationByHandle(file.get(), &about) == 0 ||
      GetFileInformationByHandleEx(file.get(), FileBasicInfo, &times, sizeof times) == 0)
    return {"absent " + path};
  // Windows counts tenths of a microsecond from 1601. FAT keeps only the time of the last write.
  constexpr std::int64_t kTicksBefore1970 = 116'444'736'000'000'000;
  const std::int64_t ticks =
      times.ChangeTime.QuadPart != 0 ? times.ChangeTime.QuadPart : times.LastWriteTime.QuadPart;
  return {fmt::format("{:x}:{:x}:{:x} {}", join_halves(about.nFileIndexHigh, about.nFileIndexLow),
                      join_halves(about.nFileSizeHigh, about.nFileSizeLow), ticks, path),
          std::chrono::nanoseconds(100 * std::max<std::int64_t>(ticks - kTicksBefore1970, 0))};
}

std::optional<FileIdentity> identity_of(const fs::path& path) {
  // Opening a named pipe would use up its one connection.
  if (is_device_or_pipe(path)) return std::nullopt;
  return identity_behind(open_existing(path, FILE_READ_ATTRIBUTES).get());
}

std::optional<FileIdentity> identity_of_file_behind(std::FILE* stream) {
  return identity_behind(handle_of(fileno(stream)));
}

Descriptor::Descriptor(const fs::path& file) : number_(raw_io::open_to_read(fs::absolute(file))) {}

Descriptor::~Descriptor() {
  if (number_ >= 0) _close(number_);
}

std::string Descriptor::alias() const { return final_path_of(handle_of(number_)).string(); }

FolderLock::FolderLock(const fs::path& folder, Patience patience) {
  OwnedHandle lock = try_to_lock(folder);
  for (; !lock && patience == kWait; lock = try_to_lock(folder)) Sleep(10);
  is_held_by_another_ = !lock;
  lock_ = std::move(lock);
}

}  // namespace clscope
