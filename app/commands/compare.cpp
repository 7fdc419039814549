#include "commands/commands.hpp"
#include "commands/report_files.hpp"
#include "report/comparison.hpp"
#include "report/formats.hpp"

namespace clscope {
namespace {

struct CompareOptions : ReportPaths {
  std::vector<std::string> inputs;
  std::string known;

  void add_flags(const Flags& flags) {
    flags.positionals("reports", "BEFORE and AFTER", inputs, 2, 2);
    flags.text("--html", "FILE", "Write a page with the pictures and charts", html);
    add_known_flag(flags, known);
    add_report_flags(flags, *this);
  }
};

ExitStatus run_compare(const CompareOptions& options) {
  const Recording before(options.inputs.at(0));
  const Recording after(options.inputs.at(1));
  require_report_paths(options, {before.report_file().string(), after.report_file().string(), options.known});
  const Comparison comparison = compare(before, after, known_failures_in(options.known));
  write_reports(format_text(comparison), {{options.json, [&] { return format_json(comparison); }},
                                          {options.junit, [&] { return format_junit(comparison); }},
                                          {options.html, [&] { return format_html(comparison); }}});
  return comparison.exit_status();
}

}  // namespace

Command compare_command() {
  return {"compare", "Say what changed between two recordings, or two bench reports", run_compare};
}

}  // namespace clscope
