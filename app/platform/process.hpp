#pragma once

#include <string>
#include <vector>

#include "platform/error.hpp"

// How the process begins and ends.
namespace clscope {

/// Prepares the process, and returns the arguments after the program's name; on Windows, in UTF-8. It is the
/// first call of main().
std::vector<std::string> begin_process(int count, char** arguments);

/// Tells the user why the program ends: on standard error, or in a message box if a double-click on Windows
/// has left it without one.
void show_last_words(const std::string& message);

/// Ends the process without unwinding, and without running any driver's code.
[[noreturn]] void exit_at_once(ExitStatus status);

}  // namespace clscope
