// Linked into every test program. Each test starts with no settings, tunings or cached kernels, and never
// touches the user's.
#include <gtest/gtest.h>

#include "platform/files.hpp"
#include "platform/win32.hpp"

namespace clscope::test {
namespace {

class OwnFolders : public testing::EmptyTestEventListener {
  void OnTestProgramStart(const testing::UnitTest& /*tests*/) override {
    SetEnvironmentVariableW(L"LOCALAPPDATA", home_.path().c_str());
  }

  void OnTestEnd(const testing::TestInfo& /*test*/) override {
    std::filesystem::remove_all(home_.path() / "clscope");
  }

  TemporaryFolder home_;
};

[[maybe_unused]] const bool kIsListening =
    (testing::UnitTest::GetInstance()->listeners().Append(new OwnFolders), true);

}  // namespace
}  // namespace clscope::test
