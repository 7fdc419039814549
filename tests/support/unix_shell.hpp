#pragma once

#include <filesystem>
#include <string>

namespace clscope::test {

struct UnixShellResult {
  int status = 0;
  std::string output;
};

/// Runs a command of /bin/sh in `folder`, for tools such as ffmpeg. Under Wine it runs on the system outside.
UnixShellResult run_in_unix_shell(const std::filesystem::path& folder, const std::string& command);

}  // namespace clscope::test
