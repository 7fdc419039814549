#include "platform/file_chooser.hpp"

#include <glib.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <vector>

#include "platform/environment.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"

namespace clscope {

struct FileChooser::Dialog {
  Descriptor answer{memfd_create("chosen file", MFD_CLOEXEC)};
  std::string program;
  int pid = 0;
};

FileChooser::FileChooser(const std::string& title, const std::filesystem::path& folder)
    : dialog_(std::make_shared<Dialog>()) {
  const std::string start = (std::filesystem::absolute(folder) / "").string();
  std::array<std::vector<const char*>, 2> commands{
      {{"zenity", "--file-selection", "--title", title.c_str(), "--filename", start.c_str(), nullptr},
       {"kdialog", "--title", title.c_str(), "--getopenfilename", start.c_str(), nullptr}}};
  if (environment_variable("XDG_CURRENT_DESKTOP").find("KDE") != std::string::npos)
    std::ranges::reverse(commands);
  // Without the first two flags GLib forks, which is slow in a process that has loaded a GPU's drivers.
  const auto flags = static_cast<GSpawnFlags>(G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN |
                                              G_SPAWN_SEARCH_PATH);
  for (const std::vector<const char*>& words : commands) {
    dialog_->program = words.front();
    if (g_spawn_async_with_pipes_and_fds(nullptr, words.data(), nullptr, flags, nullptr, nullptr, -1,
                                         dialog_->answer.number(), -1, nullptr, nullptr, 0, &dialog_->pid,
                                         nullptr, nullptr, nullptr, nullptr) != 0)
      return;
  }
  throw Unsupported("To browse for a file, install zenity or kdialog");
}

FileChooser::~FileChooser() {
  if (dialog_->pid == 0) return;
  kill(dialog_->pid, SIGKILL);
  waitpid(dialog_->pid, nullptr, 0);
}

std::optional<std::string> FileChooser::poll() {
  int status = 0;
  if (dialog_->pid == 0 || waitpid(dialog_->pid, &status, WNOHANG) == 0) return std::nullopt;
  dialog_->pid = 0;
  // Both programs end with status 1 when they are cancelled.
  if (!WIFEXITED(status) || WEXITSTATUS(status) > 1)
    throw Unsupported("The dialog of {} failed", dialog_->program);
  std::string file = WEXITSTATUS(status) == 0 ? read_file(dialog_->answer.alias(), 1 << 20) : "";
  if (file.ends_with('\n')) file.pop_back();
  return file;
}

}  // namespace clscope
