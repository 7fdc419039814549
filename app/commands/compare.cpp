#include "commands/commands.hpp"
#include "commands/report_files.hpp"
#include "report/comparison_formats.hpp"
#include "report/junit.hpp"

namespace clscope {

ExitStatus compare_command(const Options& options) {
  const Recording before(options.reports.at(0));
  const Recording after(options.reports.at(1));
  require_report_paths(options, {before.report_file(), after.report_file()});
  const Comparison comparison = compare(before, after);
  write_reports(format_text(comparison), {{options.json, [&] { return format_json(comparison); }},
                                          {options.junit, [&] { return format_junit(comparison); }},
                                          {options.html, [&] { return format_html(comparison); }}});
  return comparison.exit_status();
}

}  // namespace clscope
