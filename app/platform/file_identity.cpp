#include "platform/file_identity.hpp"

#include <glib.h>
#include <sys/stat.h>

#include <memory>

namespace clscope {

std::optional<FileIdentity> identity_of(const std::filesystem::path& path) {
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return FileIdentity(status.st_dev, status.st_ino);
}

std::string folded_name(const std::filesystem::path& path) {
  using Text = std::unique_ptr<char, void (*)(void*)>;
  if (g_utf8_validate(path.c_str(), -1, nullptr) == 0)
    return Text(g_ascii_strdown(path.c_str(), -1), g_free).get();
  const Text folded(g_utf8_casefold(path.c_str(), -1), g_free);
  return Text(g_utf8_normalize(folded.get(), -1, G_NORMALIZE_DEFAULT), g_free).get();
}

}  // namespace clscope
