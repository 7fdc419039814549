#include "engine/surroundings.hpp"

#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "core/digest.hpp"

namespace clscope {
namespace {

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

/// In pieces, since a compiler library has hundreds of megabytes.
std::string digest_of_library(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string piece(1 << 18, 0);
  std::string digests;
  while (file.read(piece.data(), std::ssize(piece)).gcount() > 0) {
    digests += digest_of(std::string_view(piece).substr(0, file.gcount()));
  }
  return digest_of(digests);
}

}  // namespace

std::set<std::string> loaded_libraries() {
  std::set<std::string> paths;
  const auto add = [](dl_phdr_info* library, std::size_t /*size*/, void* to) {
    std::error_code not_a_file;
    const std::filesystem::path path = std::filesystem::canonical(library->dlpi_name, not_a_file);
    if (!not_a_file) static_cast<std::set<std::string>*>(to)->insert(path);
    return 0;
  };
  dl_iterate_phdr(add, &paths);
  return paths;
}

Facts driver_libraries(const std::set<std::string>& earlier) {
  Facts libraries;
  for (const std::string& path : loaded_libraries()) {
    const std::string name = std::filesystem::path(path).filename();
    if (!earlier.contains(path) ||
        starts_with_any(name, {"libOpenCL", "libOpenGL", "libGL", "libEGL", "liboclgrind"})) {
      libraries[path] = digest_of_library(path);
    }
  }
  return libraries;
}

Facts driver_environment() {
  Facts variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string_view name = text.substr(0, text.find('='));
    const bool steers = starts_with_any(
        name, {"LD_",      "OCL",      "OPENCL_", "POCL_",  "RUSTICL_", "CLOVER_", "MESA_", "LIBGL_",
               "GALLIUM_", "GALLIVM_", "LP_",     "NIR_",   "DRI_",     "EGL_",    "VK_",   "__GL",
               "__EGL_",   "__NV_",    "CUDA_",   "AMD_",   "ACO_",     "RADV_",   "ROCR_", "HSA_",
               "GPU_",     "NEO",      "IGC_",    "INTEL_", "ZINK_"});
    // Recordings get attached to bug reports.
    const bool is_secret =
        std::ranges::any_of(std::array{"KEY", "TOKEN", "SECRET", "PASSW", "CREDENTIAL"},
                            [&](const char* word) { return name.find(word) != std::string_view::npos; });
    if (steers && !is_secret && name != text) variables[std::string(name)] = text.substr(name.size() + 1);
  }
  return variables;
}

}  // namespace clscope
