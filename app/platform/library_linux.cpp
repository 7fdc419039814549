#include "platform/library.hpp"

#include <dlfcn.h>
#include <link.h>

#include <sstream>
#include <string_view>

#include "platform/environment.hpp"

namespace clscope {

const char* const kVulkanLibrary = "libvulkan.so.1";
const char* const kNvmlLibrary = "libnvidia-ml.so.1";
const char* const kCudaLibrary = "libcuda.so.1";

/// The program is linked with it, so its functions are among those of the whole process.
Library Library::opencl_loader() { return {}; }

Library::Library(const std::string& file) : handle_(dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
  if (handle_ == nullptr) failure_ = dlerror();
}

void* Library::address_of(const char* name) const {
  return failure_.empty() ? dlsym(handle_ != nullptr ? handle_ : RTLD_DEFAULT, name) : nullptr;
}

bool is_library_loaded(const std::string& file) {
  return dlopen(file.c_str(), RTLD_LAZY | RTLD_NOLOAD) != nullptr;
}

std::vector<std::string> loaded_library_paths() {
  std::vector<std::string> paths;
  const auto add = [](dl_phdr_info* library, std::size_t /*size*/, void* to) {
    // The program itself and the kernel's virtual library have no path.
    if (std::string_view(library->dlpi_name).find('/') != std::string_view::npos)
      static_cast<std::vector<std::string>*>(to)->emplace_back(library->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(add, &paths);
  return paths;
}

std::vector<std::string> library_search_places() {
  std::vector<std::string> places{"/etc/ld.so.cache"};
  for (const std::string& library : loaded_library_paths())
    places.push_back(library.substr(0, library.rfind('/') + 1));
  std::istringstream searched(environment_variable("LD_LIBRARY_PATH"));
  for (std::string folder; std::getline(searched, folder, ':');) places.push_back(folder + '/');
  return places;
}

}  // namespace clscope
