#include "platform/process.hpp"

#include <cstdio>
#include <cstdlib>

#include "platform/pocl_cache.hpp"

namespace clscope {

std::vector<std::string> begin_process(int count, char** arguments) {
  give_pocl_a_writable_cache();
  return {arguments + 1, arguments + count};
}

void show_last_words(const std::string& message) { std::fprintf(stderr, "clscope: %s\n", message.c_str()); }

void exit_at_once(ExitStatus status) { std::_Exit(static_cast<int>(status)); }

}  // namespace clscope
