#include "compute/driver_build.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>

#include "core/text.hpp"
#include "platform/environment.hpp"
#include "platform/library.hpp"

namespace clscope {

std::map<std::filesystem::path, std::string> registered_drivers() {
  std::map<std::filesystem::path, std::string> libraries;
  const auto read = [&](const std::filesystem::path& file) {
    std::string line;
    if (file.extension() == ".icd" && std::getline(std::ifstream(file), line)) libraries[file] = trim(line);
  };
  const std::filesystem::path usual = environment_variable("OPENCL_VENDOR_PATH", "/etc/OpenCL/vendors");
  // It names a folder, one .icd file, or a library.
  const std::filesystem::path chosen = environment_variable("OCL_ICD_VENDORS", usual);
  std::error_code absent;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(chosen, absent)) read(file);
  read(!chosen.has_parent_path() && exists(usual / chosen, absent) ? usual / chosen : chosen);
  if (chosen.filename().string().find(".so") != std::string::npos && !is_directory(chosen, absent))
    libraries["OCL_ICD_VENDORS"] = chosen;
  return libraries;
}

std::vector<std::string> unregistered_drivers() {
  const auto registered = registered_drivers();
  std::vector<std::string> libraries;
  for (const std::filesystem::path library :
       {"libnvidia-opencl.so.1", "libamdocl64.so", "/opt/rocm/lib/libamdocl64.so",
        "/usr/lib/x86_64-linux-gnu/intel-opencl/libigdrcl.so", "libRusticlOpenCL.so.1", "libpocl.so.2"}) {
    const std::string name = library.filename();
    const auto names_it = [&](const auto& entry) {
      return contains_ignoring_case(entry.second, name.substr(0, name.find('.')));
    };
    if (std::ranges::any_of(registered, names_it) || is_library_loaded(library)) continue;
    if (Library(library).failure().empty()) libraries.push_back(library);
  }
  return libraries;
}

}  // namespace clscope
