#include "platform/subprocess.hpp"

#include <fcntl.h>
#include <glib.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <system_error>

#include "platform/error.hpp"
#include "platform/fatal_library.hpp"

namespace clscope {
namespace {

/// The channel's descriptor in the child. It cannot be standard output, because drivers print there.
constexpr int kChildChannel = 3;

/// The rest of a file, from `start` on.
std::string text_from(int file, off_t start) {
  struct stat status = {};
  std::string text(fstat(file, &status) == 0 ? status.st_size - start : 0, '\0');
  text.resize(std::max<ssize_t>(pread(file, text.data(), text.size(), start), 0));
  return text;
}

}  // namespace

void Channel::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t sent =
        TEMP_FAILURE_RETRY(send(static_cast<int>(end), bytes.data(), bytes.size(), MSG_NOSIGNAL));
    if (sent < 0) return;
    bytes.remove_prefix(sent);
  }
}

std::optional<std::string> Channel::read(Seconds wait) const {
  pollfd watched{.fd = static_cast<int>(end), .events = POLLIN};
  if (poll(&watched, 1, static_cast<int>(wait.count() * 1000)) <= 0) return "";
  std::array<char, 65536> chunk{};
  const ssize_t length = ::read(watched.fd, chunk.data(), chunk.size());
  return length > 0 ? std::optional(std::string(chunk.data(), length)) : std::nullopt;
}

struct Subprocess::Child {
  int pid = 0;
  int output = -1;
  std::int64_t output_read = 0;
  int fatal_library = -1;
};

Subprocess::Subprocess(std::vector<std::string> arguments, bool keeps_output)
    : child_(std::make_unique<Child>()) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot connect to a child process");
  channel_ = {ends[0]};
  if (keeps_output) child_->output = memfd_create("output", MFD_CLOEXEC);
  const int output = child_->output >= 0 ? child_->output : STDERR_FILENO;
  child_->fatal_library = memfd_create("fatal library", MFD_CLOEXEC);
  const std::array in_parent{output, output, ends[1], child_->fatal_library};
  const std::array in_child{STDOUT_FILENO, STDERR_FILENO, kChildChannel, kFatalLibraryDescriptor};

  arguments.insert(arguments.begin(), {"/proc/self/exe", "clscope"});
  std::vector<const char*> words(arguments.size() + 1);
  std::ranges::transform(arguments, words.begin(), [](const std::string& word) { return word.c_str(); });
  // Without the first two flags GLib forks, which is slow in a process that has loaded a GPU's drivers.
  const auto flags = static_cast<GSpawnFlags>(G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN |
                                              G_SPAWN_FILE_AND_ARGV_ZERO | G_SPAWN_CHILD_INHERITS_STDIN);
  g_autoptr(GError) error = nullptr;
  g_spawn_async_with_pipes_and_fds(nullptr, words.data(), nullptr, flags, nullptr, nullptr, -1, -1, -1,
                                   in_parent.data(), in_child.data(), in_child.size(), &child_->pid, nullptr,
                                   nullptr, nullptr, &error);
  close(ends[1]);
  if (error == nullptr) return;
  close(ends[0]);
  close(child_->fatal_library);
  if (child_->output >= 0) close(child_->output);
  throw DeviceError("cannot start a child process: {}", error->message);
}

Subprocess::~Subprocess() {
  if (child_->pid != 0) kill(child_->pid, SIGKILL);
  wait();
  close(static_cast<int>(channel_.end));
  close(child_->fatal_library);
  if (child_->output >= 0) close(child_->output);
}

std::string Subprocess::wait() {
  // A process stuck inside a kernel driver may never end, even when killed, so the wait is bounded.
  for (const Stopwatch waiting; child_->pid != 0 && waiting.elapsed() < Seconds(1); usleep(1000)) {
    int status = 0;
    if (waitpid(child_->pid, &status, WNOHANG) == 0) continue;
    ending_ = WIFSIGNALED(status) ? fmt::format("crashed ({})", sigdescr_np(WTERMSIG(status)))
                                  : fmt::format("ended with status {}", WEXITSTATUS(status));
    child_->pid = 0;
  }
  return ending_;
}

std::string Subprocess::new_output() {
  std::string text = text_from(child_->output, child_->output_read);
  child_->output_read += std::ssize(text);
  return text;
}

std::string Subprocess::fatal_library() const { return text_from(child_->fatal_library, 0); }

Channel connect_to_parent() {
  if (fcntl(kChildChannel, F_SETFD, FD_CLOEXEC) != 0)
    throw UsageError("only clscope itself can start this command");
  fcntl(kFatalLibraryDescriptor, F_SETFD, FD_CLOEXEC);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  rlimit core{};
  getrlimit(RLIMIT_CORE, &core);
  core.rlim_cur = 0;
  setrlimit(RLIMIT_CORE, &core);
  return {kChildChannel};
}

}  // namespace clscope
