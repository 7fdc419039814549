#include "compute/driver_build.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <set>

#include "core/digest.hpp"
#include "core/text.hpp"
#include "platform/environment.hpp"
#include "platform/files.hpp"
#include "platform/library.hpp"

namespace clscope {
namespace {

const std::chrono::nanoseconds kProcessStart = std::chrono::system_clock::now().time_since_epoch();

std::string file_name_of(const std::string& path) { return path.substr(path.rfind('/') + 1); }

}  // namespace

std::map<std::string, std::string> driver_environment() {
  constexpr std::array kPrefixes{"LD_",    "OCL",      "OPENCL_",  "POCL_", "RUSTICL_", "CLOVER_", "MESA_",
                                 "LIBGL_", "GALLIUM_", "GALLIVM_", "LP_",   "NIR_",     "DRI_",    "EGL_",
                                 "VK_",    "__GL",     "__EGL_",   "__NV_", "CUDA_",    "AMD_",    "ACO_",
                                 "RADV_",  "ROCR_",    "HSA_",     "GPU_",  "NEO",      "IGC_",    "INTEL_",
                                 "ZINK_",  "CL_",      "CLC_",     "CLVK_", "R600_"};
  std::map<std::string, std::string> variables = environment_variables();
  std::erase_if(variables, [&](const auto& variable) {
    const std::string& name = variable.first;
    const bool steers =
        std::ranges::any_of(kPrefixes, [&](const char* prefix) { return name.starts_with(prefix); });
    // Recordings get attached to bug reports, so they must hold no secrets.
    const bool is_secret =
        std::ranges::any_of(std::array{"KEY", "TOKEN", "SECRET", "PASSW", "CREDENTIAL"},
                            [&](const char* word) { return name.find(word) != std::string_view::npos; });
    return !steers || is_secret;
  });
  return variables;
}

std::optional<std::string> stamp_libraries() {
  std::set<std::string> paths;
  for (const auto& list : {loaded_library_paths(), library_search_places()})
    paths.insert(list.begin(), list.end());
  for (const auto& driver : registered_drivers()) paths.insert(driver.first.string());
  std::vector<std::string> lines;
  for (const std::string& path : paths) {
    const FileStamp stamp = stamp_file(path);
    if (stamp.changed > kProcessStart) return std::nullopt;
    lines.push_back(stamp.line);
  }
  return join(lines, "\n");
}

bool libraries_match(std::string_view stamps) {
  std::set<std::string> paths;
  std::set<std::string> names;
  for (const std::string& line : split(stamps, '\n')) {
    const std::string path = line.substr(line.find(' ') + 1);
    if (stamp_file(path).line != line) return false;
    paths.insert(path);
    names.insert(file_name_of(path));
  }
  // Other commands load other libraries, but none may have the name of one of these.
  return std::ranges::all_of(loaded_library_paths(), [&](const std::string& path) {
    return paths.contains(path) || !names.contains(file_name_of(path));
  });
}

namespace {

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

/// In pieces, since a compiler library has hundreds of megabytes.
std::string digest_of_library(const std::string& path) {
  std::ifstream file(std::filesystem::path(path), std::ios::binary);
  std::string piece(1 << 18, 0);
  std::string digests;
  while (file.read(piece.data(), std::ssize(piece)).gcount() > 0) {
    digests += digest_of(std::string_view(piece).substr(0, file.gcount()));
  }
  return digest_of(digests);
}

}  // namespace

std::vector<std::string> unloadable_drivers(bool has_platforms) {
  const auto registered = registered_drivers();
  // Platforms from elsewhere, as under Oclgrind, might not survive a second compiler in the process.
  if (has_platforms &&
      std::ranges::none_of(registered, [](const auto& entry) { return is_library_loaded(entry.second); }))
    return {};
  std::vector<std::string> causes;
  for (const auto& [file, library] : registered) {
    if (const Library driver(library); !driver.failure().empty())
      causes.push_back(fmt::format("{}: {}", file.string(), driver.failure()));
  }
  return causes;
}

std::set<std::string> loaded_libraries() {
  std::set<std::string> paths;
  for (const std::string& loaded : loaded_library_paths()) {
    std::error_code gone;
    const std::filesystem::path path = std::filesystem::canonical(loaded, gone);
    if (!gone) paths.insert(path.generic_string());
  }
  return paths;
}

std::map<std::string, std::string> driver_libraries(const std::set<std::string>& earlier) {
  std::map<std::string, std::string> libraries;
  for (const std::string& path : loaded_libraries()) {
    const std::string name = file_name_of(path);
    if (!earlier.contains(path) ||
        starts_with_any(name, {"libOpenCL", "libOpenGL", "libGL", "libEGL", "liboclgrind"}) ||
        starts_with_any(lower_case(name), {"opencl.dll", "opengl32.dll"})) {
      libraries[path] = digest_of_library(path);
    }
  }
  return libraries;
}

}  // namespace clscope
