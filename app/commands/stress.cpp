#include <algorithm>
#include <filesystem>
#include <future>

#include "commands/commands.hpp"
#include "commands/report_files.hpp"
#include "commands/stress_monitor.hpp"
#include "engine/failure.hpp"
#include "engine/job_record.hpp"
#include "media/picture_file.hpp"
#include "platform/files.hpp"
#include "platform/stop.hpp"
#include "report/formats.hpp"
#include "report/stress_formats.hpp"
#include "ui/stress/stress_window.hpp"

namespace clscope {
namespace {

/// How long `stress` runs unless told.
constexpr Seconds kUsualStress{600};
constexpr Seconds kPatienceForPicture{15};

/// Whether anything was given that only a scene can use, and that the mixed load would silently ignore.
bool gives_workload(const StressOptions& options) {
  const Selection& given = options.selection;
  const std::filesystem::path kernel_dir = options.drivers.kernel_dir;
  return !given.scenes.empty() || !given.assignments.empty() || given.variant != kAuto ||
         !given.input.empty() || !given.raw.empty() || options.frame != 0 ||
         (!kernel_dir.empty() && !exists(kernel_dir / kMixedKernelFile));
}

ExitStatus run_and_publish(StressMonitor& monitor, const StressOptions& options) {
  const Report report = monitor.run();
  set_status_when_stuck(report.exit_status());
  write_reports(format_stress_summary(report),
                {{options.reports.json, [&] { return format_json(report); }},
                 {options.reports.junit, [&] { return format_junit(report); }},
                 {options.reports.html, [&] { return format_stress_html(report); }},
                 // The CSV is written already. This sends the summary to standard error if need be.
                 {options.reports.csv == "-" ? "-" : "", [] { return ""; }}});
  return report.exit_status();
}

/// Has a worker compute, check and draw one frame of the first scene, before the load starts. A wrong frame
/// counts against the run. Gives nothing if there is no scene, or it cannot be drawn soon.
std::optional<Array> picture_of_load(StressMonitor& monitor, const StressOptions& options) {
  const std::vector<Job> jobs = stress_jobs(options);
  if (jobs.empty()) return std::nullopt;
  try {
    const TemporaryFolder folder;
    const std::filesystem::path file = folder.path() / "load.png";
    Job job = jobs.front();
    // It can make a frame take hours, and does not change the picture.
    if (job.has("workload")) job.set("workload", "0");
    DriverChoice drivers = options.drivers;
    drivers.interop = "copy";
    if (drivers.device == kAllDevices) drivers.device.clear();
    std::vector<std::string> words{"render", "--out", file.string(), "--size=1000x850", "--frames=1"};
    std::ranges::copy(arguments_for(job), std::back_inserter(words));
    std::ranges::copy(driver_arguments(drivers, Fault::kNone), std::back_inserter(words));
    const Stopwatch waiting;
    Report report = supervise(words, options.timeout, [&](const Report& /*so_far*/) {
      if (waiting.elapsed() > kPatienceForPicture || monitor.is_finishing_early())
        throw Interrupted("no picture");
    });
    if (report.status() == Status::kFail) monitor.add_wrong_picture(report);
    return load_png(file);
  } catch (const std::exception&) {
    // Whatever is wrong with the scene or the device, the run itself will say.
    return std::nullopt;
  }
}

/// If the run cannot start or its reports cannot be written, this closes the window, which has no verdict
/// then.
ExitStatus run_behind_window(StressMonitor& monitor, const StressOptions& options,
                             std::promise<std::optional<Array>> picture) {
  picture.set_value(picture_of_load(monitor, options));
  try {
    return run_and_publish(monitor, options);
  } catch (...) {
    set_status_when_stuck(current_failure().status);
    request_stop();
    throw;
  }
}

ExitStatus run_in_window(StressMonitor& monitor, const StressOptions& options) {
  std::promise<std::optional<Array>> drawn;
  std::future<std::optional<Array>> picture = drawn.get_future();
  std::future<ExitStatus> run;
  const WatchedRun watched{.start =
                               [&] {
                                 run = std::async(std::launch::async, run_behind_window, std::ref(monitor),
                                                  std::cref(options), std::move(drawn));
                               },
                           .report = [&] { return monitor.report(); },
                           .take_picture = [&] { return is_ready(picture) ? picture.get() : std::nullopt; },
                           .is_over = [&] { return is_ready(run); },
                           .finish_early = [&] { monitor.finish_early(); },
                           .length = options.length(),
                           .frames = options.frames,
                           .waits_at_verdict = !options.duration && !options.frames};
  try {
    show_stress_run(
        watched,
        {.size = options.size, .full_screen = options.full_screen, .large_text = options.large_text});
  } catch (...) {
    monitor.finish_early();
    throw;
  }
  monitor.finish_early();
  return run.get();
}

ExitStatus run_stress(const StressOptions& options) {
  stress_jobs(options);
  if (options.invocation.is_worker) return stress_one_device(options);
  require_sketch_for_against(options);
  require_report_paths(options.reports, options.selection.files());
  StressMonitor monitor(options);
  const bool has_window = options.window || options.full_screen || options.large_text;
  return has_window ? run_in_window(monitor, options) : run_and_publish(monitor, options);
}

}  // namespace

void StressOptions::add_flags(const Flags& flags) {
  add_scene_names(flags, selection, Flags::kMany);
  add_scene_flags(flags, *this);
  add_length_flags(flags, *this, "to run for (10m)");
  add_case_flags(flags, *this);
  flags.add("--load", "60%|ramp", "Keep this share of the compute units busy, or climb from a tenth to all",
            [this](const std::string& plan) { load = LoadPlan::parse(plan); });
  flags.toggle("--window", "Show the load, graphs of the run and its verdict", window);
  flags.toggle("--fullscreen", "The same, filling the screen", full_screen);
  flags.toggle("--large-text", "The same, with text for the back of the room", large_text);
  flags.toggle("--stop-on-error", "End at the first wrong result", stop_on_error);
  flags.typed<double>(RealParam{.name = "--max-temp", .min = 1, .max = 150}, "CELSIUS",
                      "End, with status 3, above this temperature", max_temperature);
  flags.add("--memory", "90%|8G", "Also fill this much device memory, and keep checking it",
            [this](const std::string& amount) { memory = MemoryAmount::parse(amount); });
  flags.text("--html", "FILE", "Write a page with charts", reports.html);
  flags.add("--inject-into", "UNIT",
            "arithmetic, matrix or memory: --inject damages only that part of the mixed load",
            [this](const std::string& text) {
              const auto& names = MixedLoad::kUnitNames;
              const auto name = std::get<std::string>(
                  parse_value(ChoiceParam{.name = "--inject-into", .choices = names}, text));
              faulty_unit = static_cast<MixedLoad::Unit>(std::ranges::find(names, name) - names.begin());
            });
}

std::optional<Seconds> StressOptions::length() const { return duration || frames ? duration : kUsualStress; }

std::vector<Job> stress_jobs(const StressOptions& options) {
  if (options.faulty_unit && options.fault == Fault::kNone) throw UsageError("--inject-into needs --inject");
  if (!gives_workload(options)) return {};
  const bool is_part_load = options.load && (options.load->is_ramp || options.load->share < 1);
  if (is_part_load || options.faulty_unit) {
    throw UsageError(
        "{} works only with the mixed load, which runs when no scene is named and nothing sets one up, as "
        "--set, --cl_kernel_workload_sin, --variant and --input do",
        is_part_load ? "--load" : "--inject-into");
  }
  Selection selection = options.selection;
  if (selection.scenes.empty()) selection.scenes = {shown_scene(selection)};
  for (const std::string& assignment : selection.assignments) {
    if (assignment.find(',') == std::string::npos) continue;
    throw UsageError(
        "the comma in {} makes it a list, and stress takes one value. Write a number without commas, and "
        "decimals with a point",
        assignment);
  }
  return expand(selection);
}

Command stress_command() {
  return {"stress", "Load a device, or --device all, and check all that it computes", run_stress};
}

}  // namespace clscope
