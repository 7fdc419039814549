// Drivers and libraries change the environment as they start: PoCL when it first lists its devices, and
// libvips when it is initialised. The C library then frees the list of variables, which getenv may be reading
// on any other thread, including threads that other drivers own. So the program has its own setenv, putenv
// and unsetenv, which every library in the process uses. They never free or rearrange a list that was
// published.
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace {

struct Published {
  std::mutex mutex;
  std::set<std::string> entries;
  std::deque<std::vector<char*>> lists;
};

/// It is never destroyed, as threads read the environment until the process ends.
Published& published() {
  static auto* const everything = new Published;
  return *everything;
}

bool is_entry_of(std::string_view name, std::string_view entry) {
  return entry.starts_with(name) && entry.substr(name.size()).starts_with('=');
}

/// Makes `entry`, which is NAME=VALUE, the variable's definition. A null entry removes the variable.
void define(std::string_view name, char* entry) {
  std::vector<char*> list;
  bool is_defined = false;
  for (char** place = environ; place != nullptr && *place != nullptr; ++place) {
    if (!is_entry_of(name, *place)) {
      list.push_back(*place);
    } else if (entry != nullptr) {
      return std::atomic_ref(*place).store(entry);
    } else {
      is_defined = true;
    }
  }
  if (entry == nullptr && !is_defined) return;
  if (entry != nullptr) list.push_back(entry);
  list.push_back(nullptr);
  std::atomic_ref(environ).store(published().lists.emplace_back(std::move(list)).data());
}

/// Runs `change` alone, and reports the outcome as the C library does.
int change_variable(std::string_view name, const auto& change) noexcept {
  if (name.empty() || name.find('=') != std::string_view::npos) {
    errno = EINVAL;
    return -1;
  }
  try {
    const std::scoped_lock lock(published().mutex);
    change();
    return 0;
  } catch (const std::exception&) {
    errno = ENOMEM;
    return -1;
  }
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" int setenv(const char* name, const char* value, int overwrite) noexcept {
  return change_variable(name, [&] {
    if (overwrite == 0 && std::getenv(name) != nullptr) return;
    const std::string& entry = *published().entries.insert(std::string(name) + '=' + value).first;
    define(name, const_cast<char*>(entry.c_str()));
  });
}

extern "C" int unsetenv(const char* name) noexcept {
  return change_variable(name, [&] { define(name, nullptr); });
}

extern "C" int putenv(char* entry) noexcept {
  const std::string_view name(entry, std::strcspn(entry, "="));
  return change_variable(name, [&] { define(name, entry[name.size()] == '=' ? entry : nullptr); });
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
