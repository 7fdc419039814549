#include "platform/file_identity.hpp"

#include <glib.h>

#include <memory>

namespace clscope {

std::string folded_name(const std::filesystem::path& path) {
  using Text = std::unique_ptr<char, void (*)(void*)>;
  const std::string name = path.string();
  if (g_utf8_validate(name.c_str(), -1, nullptr) == 0)
    return Text(g_ascii_strdown(name.c_str(), -1), g_free).get();
  const Text folded(g_utf8_casefold(name.c_str(), -1), g_free);
  return Text(g_utf8_normalize(folded.get(), -1, G_NORMALIZE_DEFAULT), g_free).get();
}

}  // namespace clscope
