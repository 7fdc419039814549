#include <future>

#include "commands/commands.hpp"
#include "commands/report_files.hpp"
#include "commands/stress_monitor.hpp"
#include "platform/stop.hpp"
#include "report/formats.hpp"

namespace clscope {
namespace {

/// Whatever the outcome, it ends with a stop requested, so that a window closes too.
ExitStatus run_and_publish(StressMonitor& monitor, const StressOptions& options) {
  ExitStatus status = ExitStatus::kDeviceFailed;
  const auto stop = [&] {
    set_status_when_stuck(status);
    request_stop();
  };
  try {
    const Report report = monitor.run();
    set_status_when_stuck(status = report.exit_status());
    write_reports(format_stress_summary(report),
                  {{options.reports.json, [&] { return format_json(report); }},
                   {options.reports.junit, [&] { return format_junit(report); }},
                   {options.reports.html, [&] { return format_stress_html(report); }},
                   // The CSV is written already. This sends the summary to standard error if need be.
                   {options.reports.csv == "-" ? "-" : "", [] { return ""; }}});
  } catch (...) {
    stop();
    throw;
  }
  stop();
  return status;
}

/// The window shows the first scene at its default settings, and checks that too.
SceneOptions preview_of(const StressOptions& options) {
  SceneOptions preview;
  preview.selection.scenes = {std::string(stress_jobs(options).front().scene->name)};
  preview.drivers = options.drivers;
  if (preview.drivers.device == kAllDevices) preview.drivers.device.clear();
  preview.size = options.size;
  return preview;
}

ExitStatus run_stress(const StressOptions& options) {
  stress_jobs(options);
  if (options.invocation.is_worker) return stress_one_device(options);
  require_sketch_for_against(options);
  require_report_paths(options.reports, options.selection.files());
  StressMonitor monitor(options);
  if (!options.window) return run_and_publish(monitor, options);

  // The load starts with the window's first frame, so not at all if there is no display.
  std::future<ExitStatus> run;
  const ExitStatus preview = show_stress_window(preview_of(options), [&] {
    if (!run.valid())
      run = std::async(std::launch::async, run_and_publish, std::ref(monitor), std::cref(options));
    return monitor.report();
  });
  const ExitStatus status = run.valid() ? run.get() : ExitStatus::kNothingRan;
  return status == ExitStatus::kPass ? preview : status;
}

}  // namespace

void StressOptions::add_flags(const Flags& flags) {
  add_scene_names(flags, selection, Flags::kMany);
  add_scene_flags(flags, *this);
  add_length_flags(flags, *this, "to run for (10m)");
  add_case_flags(flags, *this);
  flags.toggle("--window", "Show the scene and graphs of the run", window);
  flags.toggle("--stop-on-error", "End at the first wrong result", stop_on_error);
  flags.typed<double>(RealParam{.name = "--max-temp", .min = 1, .max = 150}, "CELSIUS",
                      "End, with status 3, above this temperature", max_temperature);
  flags.add("--memory", "90%|8G", "Also fill this much device memory, and keep checking it",
            [this](const std::string& amount) { memory = MemoryAmount::parse(amount); });
  flags.text("--html", "FILE", "Write a page with charts", reports.html);
}

Command stress_command() {
  return {"stress", "Load a device, or --device all, and check all that it computes", run_stress};
}

}  // namespace clscope
