#include "platform/environment.hpp"

#include <fmt/format.h>
#include <glib.h>

#include "platform/library.hpp"
#include "platform/win32.hpp"

namespace clscope {

std::map<std::string, std::string> environment_variables() {
  std::map<std::string, std::string> variables;
  const std::unique_ptr<char*, void (*)(char**)> names(g_listenv(), g_strfreev);
  for (char** name = names.get(); *name != nullptr; ++name) variables[*name] = environment_variable(*name);
  return variables;
}

bool has_display() { return true; }

int process_id() { return static_cast<int>(GetCurrentProcessId()); }

std::filesystem::path config_folder() {
  return std::filesystem::path(environment_variable("LOCALAPPDATA", g_get_user_data_dir())) / "clscope";
}
std::filesystem::path cache_folder() { return config_folder() / "cache"; }
std::filesystem::path state_folder() { return config_folder(); }

std::string os_version() {
  // GetVersionEx gives only the newest version that the program's manifest names.
  OSVERSIONINFOW version{.dwOSVersionInfoSize = sizeof version};
  if (!Library("ntdll.dll").call("RtlGetVersion", &version)) return "Windows";
  return fmt::format("Windows {}.{}.{}", version.dwMajorVersion, version.dwMinorVersion,
                     version.dwBuildNumber);
}

double thread_cpu_ms() {
  FILETIME unused{};
  FILETIME kernel{};
  FILETIME user{};
  GetThreadTimes(GetCurrentThread(), &unused, &unused, &kernel, &user);
  const auto ms = [](FILETIME time) { return (time.dwHighDateTime * 0x1p32 + time.dwLowDateTime) * 1e-4; };
  return ms(kernel) + ms(user);
}

}  // namespace clscope
