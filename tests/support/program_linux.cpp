#include "tests/support/program.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "core/text.hpp"

namespace clscope::test {

std::string with_mock(const std::string& behaviour) {
  return fmt::format("env MOCK_DRIVER={} LD_PRELOAD={} ", behaviour, shell_quoted(CLSCOPE_MOCK_DRIVER));
}

Process::Process(const std::string& command, const std::filesystem::path& folder) {
  write_file(streams_.path() / "out", "");
  write_file(streams_.path() / "err", "");
  const std::string script = fmt::format(
      "exec </dev/null >{0}/out 2>{0}/err; cd {1}; unset DISPLAY WAYLAND_DISPLAY; PATH={2}:$PATH; {3}",
      shell_quoted(streams_.path().string()), shell_quoted(folder.string()),
      shell_quoted(std::filesystem::path(CLSCOPE_PROGRAM).parent_path().string()), command);
  const std::array<const char*, 4> arguments{"sh", "-c", script.c_str(), nullptr};
  if (posix_spawn(&pid_, "/bin/sh", nullptr, nullptr, const_cast<char**>(arguments.data()), environ) != 0) {
    throw std::runtime_error("cannot start a shell");
  }
}

Process::~Process() {
  for (const int number : {SIGTERM, SIGKILL}) {
    signal(number);
    eventually([this] { return has_ended(); }, Seconds(3));
  }
}

void Process::signal(int number) const {
  if (!status_) kill(pid_, number);
}

bool Process::has_ended() {
  if (int status = 0; !status_ && waitpid(pid_, &status, WNOHANG) != 0) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return status_.has_value();
}

}  // namespace clscope::test
