#pragma once

#include "commands/options.hpp"

namespace clscope {

Command window_command();
Command list_command();
Command render_command();
Command bench_command();
Command validate_command();
Command compare_command();
Command report_command();
Command inspect_command();
Command tune_command();
Command stress_command();
Command doctor_command();
Command denoise_command();
Command blur_command();

/// packaging/clscope.1, with this parser's commands and every scene filled in.
std::string format_man_page(const CLI::App& app);
/// The same for packaging/completion.bash.
std::string format_bash_completion(const CLI::App& app);

/// Throws UsageError unless `validate` would take this for --only.
void require_check_pattern(const std::string& pattern);

/// What --set takes in the two file commands.
std::vector<Parameter> denoise_parameters();
std::vector<Parameter> blur_parameters();

/// `bench --max-size`: for each scene that has a size and each of its APIs, the largest problem that runs and
/// is right. Each size is tried in a worker of its own, since drivers often end the process at their limits.
ExitStatus find_max_sizes(const CaseOptions& options);

}  // namespace clscope
