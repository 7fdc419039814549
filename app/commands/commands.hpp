#pragma once

#include "commands/options.hpp"

namespace clscope {

ExitStatus window_command(const Options& options);
ExitStatus list_command(const Options& options);
ExitStatus render_command(const Options& options);
ExitStatus bench_command(const Options& options);
ExitStatus validate_command(const Options& options);
ExitStatus compare_command(const Options& options);
ExitStatus report_command(const Options& options);
ExitStatus inspect_command(const Options& options);
ExitStatus tune_command(const Options& options);
ExitStatus stress_command(const Options& options);
ExitStatus doctor_command(const Options& options);
ExitStatus denoise_command(const Options& options);
ExitStatus blur_command(const Options& options);

/// What --set takes in the two file commands.
std::vector<Parameter> denoise_parameters();
std::vector<Parameter> blur_parameters();

/// The window. With `stress_run`, its panel shows that run instead of the controls.
ExitStatus show_window(const Options& options, std::function<Report()> stress_run);

}  // namespace clscope
