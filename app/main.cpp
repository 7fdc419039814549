#include <cstdio>

#include "commands/command_line.hpp"
#include "engine/failure.hpp"
#include "platform/process.hpp"

int main(int argc, char** argv) {
  try {
    const clscope::ExitStatus status = clscope::run_command_line(clscope::begin_process(argc, argv));
    if (std::fflush(stdout) != 0) throw clscope::UsageError("cannot write to standard output");
    return static_cast<int>(status);
  } catch (...) {
    const clscope::Failure failure = clscope::current_failure();
    clscope::show_last_words(failure.message);
    return static_cast<int>(failure.status);
  }
}
