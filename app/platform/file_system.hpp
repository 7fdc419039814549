#pragma once

#include <cerrno>
#include <filesystem>
#include <memory>
#include <string_view>
#include <system_error>

// What platform/files.hpp is built from. It is not for other layers.
namespace clscope {

inline std::error_code last_error() { return {errno, std::generic_category()}; }

/// Throws UsageError as "cannot write 'file': cause".
[[noreturn]] void refuse_file(std::string_view verb, const std::filesystem::path& path,
                              std::error_code cause);

/// The name that a temporary folder has once it is locked. The digest tells it from any folder of the
/// user's, and from those of other machines, whose locks a network file system may not show.
std::filesystem::path locked_name(const std::filesystem::path& folder);

// Each system has its own version of the rest.

bool is_device_or_pipe(const std::filesystem::path& path);

/// Why this user could not make a file in the folder, or no error.
std::error_code why_unwritable(const std::filesystem::path& folder);

/// Gives `file` the name of `old`, and its permissions if it exists.
std::error_code replace_file(const std::filesystem::path& old, const std::filesystem::path& file);

struct LockedFolder {
  std::filesystem::path path;
  std::shared_ptr<void> lock;  ///< The system releases it if the process dies.
};

/// Makes a temporary folder. Throws UsageError.
LockedFolder make_locked_folder(const std::filesystem::path& parent);

/// Removes a folder of make_locked_folder, unless its lock is still held.
void remove_if_abandoned(const std::filesystem::path& folder);

}  // namespace clscope
