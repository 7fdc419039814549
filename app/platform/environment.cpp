#include "platform/environment.hpp"

#include <fmt/chrono.h>
#include <glib.h>

#include <ctime>

namespace clscope {

std::string environment_variable(const char* name, const std::string& otherwise) {
  const char* value = g_getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

std::string with_home(const std::string& path) {
  const bool is_in_home = path.starts_with('~') && G_IS_DIR_SEPARATOR(path[1]);
  return is_in_home ? g_get_home_dir() + path.substr(1) : path;
}

std::string unused_name(const std::string& stem, const std::string& extension) {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  const std::string dated = fmt::format("{}-{:%Y%m%d-%H%M%S}", stem, local);
  std::string name = dated + extension;
  for (int copy = 2; std::filesystem::exists(name); ++copy)
    name = fmt::format("{}-{}{}", dated, copy, extension);
  return name;
}

}  // namespace clscope
