#include "platform/environment.hpp"

#include <glib.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cstdlib>
#include <ctime>

namespace clscope {

std::map<std::string, std::string> environment_variables() {
  std::map<std::string, std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (const std::size_t equals = text.find('='); equals != std::string::npos)
      variables[text.substr(0, equals)] = text.substr(equals + 1);
  }
  return variables;
}

bool has_display() { return std::getenv("DISPLAY") != nullptr || std::getenv("WAYLAND_DISPLAY") != nullptr; }

int process_id() { return getpid(); }

std::filesystem::path config_folder() { return std::filesystem::path(g_get_user_config_dir()) / "clscope"; }
std::filesystem::path cache_folder() { return std::filesystem::path(g_get_user_cache_dir()) / "clscope"; }
std::filesystem::path state_folder() { return std::filesystem::path(g_get_user_state_dir()) / "clscope"; }

std::string os_version() {
  utsname system{};
  uname(&system);
  return std::string(system.release) + ' ' + system.version;
}

double thread_cpu_ms() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) * 1e-6;
}

}  // namespace clscope
