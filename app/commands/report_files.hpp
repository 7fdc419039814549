#pragma once

#include <functional>
#include <string>
#include <vector>

#include "commands/options.hpp"

namespace clscope {

/// Refuses bad paths for the reports before the long work, not after it. `inputs` must not be written over.
void require_report_paths(const Options& options, const std::vector<std::string>& inputs);

struct ReportFile {
  std::string path;  ///< Empty if it was not asked for, and "-" for standard output.
  std::function<std::string()> format;
};

/// Whether write_reports prints its table on a terminal, and the user has not set NO_COLOR.
bool table_takes_colour(const Options& options);

/// Prints `table`, to standard error if a report takes standard output, and writes the reports.
void write_reports(const std::string& table, const std::vector<ReportFile>& files);

}  // namespace clscope
