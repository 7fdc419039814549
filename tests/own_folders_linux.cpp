// Linked into every test program. Each test starts with no settings, tunings or cached kernels, and never
// touches the user's.
#include <gtest/gtest.h>

#include <array>
#include <cstdlib>

#include "platform/files.hpp"

namespace clscope::test {
namespace {

namespace fs = std::filesystem;

constexpr std::array kVariables{"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"};

fs::path users_cache_folder() {
  if (const char* chosen = std::getenv("XDG_CACHE_HOME")) return fs::absolute(chosen);
  const char* home = std::getenv("HOME");
  return (home != nullptr ? home : fs::temp_directory_path()) / fs::path(".cache");
}

class OwnFolders : public testing::EmptyTestEventListener {
  void OnTestProgramStart(const testing::UnitTest& /*tests*/) override {
    const fs::path shared = users_cache_folder();
    for (const char* variable : kVariables) {
      fs::create_directory(home_.path() / variable);
      setenv(variable, (home_.path() / variable).c_str(), 1);
    }
    // The drivers' own caches stay shared, or every test would compile everything.
    for (const char* cache : {"pocl", "mesa_shader_cache", "mesa_shader_cache_db", "nvidia", "fontconfig"}) {
      std::error_code read_only;
      fs::create_directories(shared / cache, read_only);
      if (!read_only) fs::create_directory_symlink(shared / cache, home_.path() / kVariables[0] / cache);
    }
  }

  void OnTestEnd(const testing::TestInfo& /*test*/) override {
    for (const char* variable : kVariables) fs::remove_all(home_.path() / variable / "clscope");
  }

  TemporaryFolder home_;
};

[[maybe_unused]] const bool kIsListening =
    (testing::UnitTest::GetInstance()->listeners().Append(new OwnFolders), true);

}  // namespace
}  // namespace clscope::test
