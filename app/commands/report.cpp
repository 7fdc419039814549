#include <algorithm>
#include <filesystem>

#include "commands/commands.hpp"
#include "commands/report_files.hpp"
#include "report/check_formats.hpp"
#include "report/formats.hpp"
#include "report/matrix.hpp"
#include "report/recording.hpp"

namespace clscope {
namespace {

struct ReportOptions : ReportPaths {
  std::vector<std::string> inputs;

  void add_flags(const Flags& flags) {
    flags.positionals("reports", "What bench --json wrote, or one recording or report of validate", inputs, 1,
                      Flags::kMany);
    flags.text("--html", "FILE", "Write them as a page too", html);
  }
};

ExitStatus run_report(const ReportOptions& options) {
  require_report_paths(options, options.inputs);
  std::vector<NamedReport> reports;
  for (const std::string& path : options.inputs) {
    const Recording recording(path);
    const Report& report = recording.report();
    if (report.command == "validate") {
      if (options.inputs.size() > 1)
        throw UsageError("'{}' is from validate; name it alone, or use `clscope compare`", path);
      require_report_paths(options, {recording.report_file().string()});
      write_reports(format_text(report), {{options.html, [&] { return format_html(report); }}});
      return ExitStatus::kPass;
    }
    if (report.command != "bench")
      throw UsageError("'{}' is not from bench or validate; make one with `clscope bench --json FILE`", path);
    if (report.results.empty()) throw UsageError("'{}' has no results", path);
    if (std::ranges::count(options.inputs, path) > 1) throw UsageError("'{}' is named twice", path);
    const auto stem_of = [](const std::string& file) { return std::filesystem::path(file).stem().string(); };
    const bool is_unique = std::ranges::count(options.inputs, stem_of(path), stem_of) == 1;
    reports.push_back({is_unique ? stem_of(path) : path, report});
  }
  write_reports(format_text(reports, table_takes_colour(options)),
                {{options.html, [&] { return format_html(reports); }}});
  return ExitStatus::kPass;
}

}  // namespace

Command report_command() {
  return {"report", "Set bench reports side by side, a column for each device", run_report};
}

}  // namespace clscope
