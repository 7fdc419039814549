#include "platform/pocl_cache.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "platform/environment.hpp"

namespace clscope {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPoclVariable = "POCL_CACHE_DIR";
constexpr std::uintmax_t kRoomForAKernel = 1 << 20;
constexpr std::uintmax_t kRoomForARun = 64 << 20;

fs::path usual_pocl_folder() {
  if (const fs::path caches = environment_variable("XDG_CACHE_HOME"); !caches.empty())
    return caches / "pocl/kcache";
  return std::getenv("HOME") != nullptr ? environment_variable("HOME") + "/.cache/pocl/kcache"
                                        : "/tmp/pocl/kcache";
}

fs::path spare_pocl_folder() {
  return environment_variable("TMPDIR", "/tmp") / fs::path(fmt::format("clscope-pocl-{}", geteuid()));
}

/// Why `folder` could not be made and given `bytes` of files. Nothing is left in it.
std::error_code write_failure(fs::path folder, std::uintmax_t bytes) {
  std::error_code unknown;
  folder = absolute(folder, unknown);
  while (!exists(folder, unknown) && folder.has_relative_path()) folder = folder.parent_path();
  std::string name = folder / ".clscope-XXXXXX";
  const int file = mkostemp(name.data(), O_CLOEXEC);
  if (file < 0) return {errno, std::generic_category()};
  unlink(name.c_str());
  // A quota shows only when it is met. Going past the limit on a file's size would raise a signal.
  rlimit largest{};
  getrlimit(RLIMIT_FSIZE, &largest);
  const int error =
      posix_fallocate(file, 0, static_cast<off_t>(std::min<rlim_t>(largest.rlim_cur, 64 << 10)));
  close(file);
  if (error == ENOSPC || error == EDQUOT) return {error, std::generic_category()};
  const fs::space_info space = fs::space(folder, unknown);
  return space.capacity > 0 && space.available < bytes ? make_error_code(std::errc::no_space_on_device)
                                                       : std::error_code();
}

/// PoCL runs the code that it finds there, so nobody else may be able to write it.
bool make_private_folder(const fs::path& folder) {
  mkdir(folder.c_str(), S_IRWXU);
  struct stat made {};
  return lstat(folder.c_str(), &made) == 0 && S_ISDIR(made.st_mode) && made.st_uid == geteuid() &&
         (made.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

std::string describe_failure(const fs::path& folder, std::uintmax_t bytes) {
  const std::error_code failure = write_failure(folder, bytes);
  return failure
             ? fmt::format("PoCL cannot write its cache folder, {}: {}", folder.string(), failure.message())
             : "";
}

}  // namespace

void give_pocl_a_writable_cache() {
  if (!environment_variable(kPoclVariable).empty() || !write_failure(usual_pocl_folder(), kRoomForARun))
    return;
  const fs::path spare = spare_pocl_folder();
  if (!write_failure(spare, kRoomForARun) && make_private_folder(spare))
    setenv(kPoclVariable, spare.c_str(), 1);
}

std::string pocl_cache_trouble() {
  const std::string failure =
      describe_failure(environment_variable(kPoclVariable, usual_pocl_folder()), kRoomForAKernel);
  return failure.empty() ? ""
                         : fmt::format("{}. Set {} to a folder that it can write", failure, kPoclVariable);
}

std::string why_pocl_cache_moved() {
  if (environment_variable(kPoclVariable) != spare_pocl_folder()) return "";
  const std::string failure = describe_failure(usual_pocl_folder(), kRoomForARun);
  return failure.empty()
             ? ""
             : fmt::format("{}. It uses {} instead", failure, environment_variable(kPoclVariable));
}

}  // namespace clscope
