#pragma once

#include <gmock/gmock.h>
#include <sys/types.h>

#include <memory>
#include <optional>
#include <ostream>
#include <string>

#include "platform/clock.hpp"
#include "platform/files.hpp"
#include "report/report.hpp"

namespace clscope::test {

struct Ending {
  int status = -1;
  std::string out;
  std::string err;
};
std::ostream& operator<<(std::ostream& stream, const Ending& ending);

/// Matches an Ending with this status, that printed `text` on either stream.
testing::Matcher<const Ending&> Ends(int status, const std::string& text = "");

/// What to put before a command so that the driver misbehaves as tests/mocks/driver.cpp describes.
std::string with_mock(const std::string& behaviour);

/// Polls until `condition` holds, and returns whether it did in time.
bool eventually(const std::function<bool()>& condition, Seconds patience = Seconds(90));

/// A shell command running in the background, with `clscope` on its PATH and no display. It is killed when
/// this object goes. Start the command with `exec` if it is to get signals. On Windows the shell is cmd, and
/// every signal is Ctrl+C.
class Process {
 public:
  Process(const std::string& command, const std::filesystem::path& folder);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  void signal(int number) const;
  /// The status is -1 if it is still running after `patience`.
  Ending wait(Seconds patience = Seconds(280));

 private:
  bool has_ended();

  TemporaryFolder streams_;
  pid_t pid_ = 0;
  std::shared_ptr<void> shell_;  ///< Only on Windows, as is the job.
  std::shared_ptr<void> job_;
  std::optional<int> status_;
};

/// A test that runs commands in an empty folder of its own.
class ProgramTest : public testing::Test {
 protected:
  [[nodiscard]] std::filesystem::path path(const std::string& name = "") const {
    return folder_.path() / name;
  }
  [[nodiscard]] Ending run(const std::string& command) const { return Process(command, path()).wait(); }
  [[nodiscard]] std::string read(const std::string& name) const { return read_file(path(name), 1 << 30); }
  [[nodiscard]] Report report(const std::string& name) const;
  /// What a page's script has put in its <main>, in Chromium with no network.
  [[nodiscard]] std::string page_in_browser(const std::string& name) const;

 private:
  TemporaryFolder folder_;
};

}  // namespace clscope::test
