#include <fmt/format.h>

#include <cstdio>

#include "core/text.hpp"
#include "tests/support/unix_shell.hpp"

namespace clscope::test {

UnixShellResult run_in_unix_shell(const std::filesystem::path& folder, const std::string& command) {
  std::FILE* pipe = popen(fmt::format("cd {} && {}", shell_quoted(folder.string()), command).c_str(), "r");
  std::string output;
  for (int byte = 0; (byte = std::fgetc(pipe)) != EOF;) output += static_cast<char>(byte);
  return {pclose(pipe), output};
}

}  // namespace clscope::test
