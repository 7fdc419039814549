#pragma once

#include <functional>
#include <string>

#include "commands/options.hpp"
#include "report/report.hpp"

namespace clscope {

/// Runs this same command line in worker processes, and gathers their results. This process never calls a
/// driver, so one that crashes or hangs costs only the case that it was running.
/// `watch` often gets the report so far, and may end the run by throwing Interrupted.
Report supervise(const std::string& command, const Options& options,
                 const std::function<void(const Report&)>& watch = {});

/// Writes the reports that the options ask for, and the table: to standard error if a report takes standard
/// output.
ExitStatus publish(const Report& report, const Options& options, const std::string& closing_line = "");

}  // namespace clscope
