#include <algorithm>
#include <cmath>

#include "commands/cases.hpp"
#include "commands/commands.hpp"
#include "commands/report_files.hpp"
#include "core/text.hpp"
#include "engine/job_record.hpp"
#include "engine/tune_search.hpp"
#include "platform/files.hpp"
#include "platform/stop.hpp"
#include "report/formats.hpp"
#include "scenes/choice.hpp"

namespace clscope {
namespace {

struct TuneOptions : CaseOptions {
  bool show = false;
  bool forget = false;
  std::vector<std::string> trials;  ///< What a worker is to time, each as "variant name=value".

  void add_flags(const Flags& flags) {
    add_scene_names(flags, selection, Flags::kMany);
    flags.toggle("--show", "List the saved tunings", show);
    flags.toggle("--forget", "Delete the saved tunings of these scenes, or of all", forget);
    add_scene_flags(flags, *this);
    add_timeout_flag(flags, timeout);
    flags.text("--json", "FILE", "Write every trial as JSON; - is standard output", reports.json);
    flags.time("--duration", "", duration);
    flags.repeatable("--trial", "", "", [this](const std::string& trial) { trials.push_back(trial); });
    for (const char* for_workers : {"--duration", "--trial", "--variant", "--size"}) flags.hide(for_workers);
  }
};

constexpr Seconds kTimeForATrial{0.3};

ExitStatus work_on_trials(TuneOptions options) {
  options.drivers.uses_tunings = false;
  Suite suite{.command = "bench", .timing = {{.usual = kTimeForATrial}}};
  for (const std::string& trial : options.trials) {
    Job job = only_job(expand(options.selection));
    job.variant = trial.substr(0, trial.find(' '));
    job.settings.apply(trial.substr(job.variant.size()));
    const bool is_chosen_by_user = job.variant == kAuto;
    suite.cases.push_back({std::move(job), kSmallCanvas, is_chosen_by_user});
  }
  return work_on(suite, options);
}

/// `all` gets what the workers say of the system.
std::vector<Trial> run_trials(const TuneOptions& options, const Job& job, const std::vector<Choice>& choices,
                              Seconds patience, Report& all) {
  std::vector<std::string> words = arguments_for(job);
  words.insert(words.begin(), "tune");
  words.insert(words.end(), {"--duration", fmt::format("{:.3f}s", patience.count())});
  std::ranges::copy(driver_arguments(options.drivers, options.fault), std::back_inserter(words));
  for (const Choice& choice : choices) words.insert(words.end(), {"--trial", choice.title()});

  Report report = supervise(words, options.timeout);
  throw_if_stopped();
  if (!report.trouble.empty()) throw DeviceError("{}", report.trouble);
  std::vector<Trial> trials;
  for (Result& result : report.results) trials.push_back({choices.at(trials.size()), std::move(result)});
  report.results = std::move(all.results);
  report.command = "tune";
  all = std::move(report);
  return trials;
}

Tuning tuning_for(const Job& job, const Trial& best, const Report& report) {
  Tuning tuning{.task = {.device = report.fact("cl_device"),
                         .driver = report.fact("cl_driver"),
                         .edits = report.fact("kernel_dir_digest"),
                         .scene = best.result.scene},
                .had_input = !job.input.empty(),
                .best = best.choice};
  for (const Settings::Entry& entry : job.settings.entries()) {
    if (!decides_the_work(*job.scene, entry.parameter)) continue;
    const std::string name(entry.name());
    tuning.task.settings[name] = to_string(best.result.params.at(name));
    if (entry.text() == kAuto) tuning.automatic.push_back(name);
  }
  return tuning;
}

std::string remark_on(const Trial& trial) {
  const Result& result = trial.result;
  if (result.status == Status::kPass) return result.warning;
  // The worker blames --duration, which the user did not give.
  if (result.reason.find("--duration") != std::string::npos) return "too slow to finish";
  return fmt::format("{}: {}", name_of(result.status), split(result.reason, '\n').front());
}

std::string format_outcome(const Job& job, TuneOutcome outcome) {
  const Trial usual = outcome.trials.front();
  std::ranges::stable_sort(outcome.trials, {}, &Trial::ms);
  std::vector<Row> rows{{"  variant", "tuning", "kernel ms", ""}};
  std::string last_remark;
  for (const Trial& trial : outcome.trials) {
    const std::string remark = remark_on(trial);
    // A variant that cannot run here says so for each of its tunings.
    if (std::exchange(last_remark, remark) == remark && trial.result.status == Status::kUnsupported &&
        !trial.choice.tuning.empty())
      continue;
    rows.push_back({"  " + trial.choice.variant, trial.choice.tuning,
                    std::isfinite(trial.ms()) ? format_ms(trial.ms()) : "",
                    trial.choice == usual.choice && remark.empty() ? "the default" : remark});
  }
  std::string verdict = "Nothing passed, so no tuning is saved";
  if (outcome.best && outcome.best->choice == usual.choice) {
    verdict = "The default stays: nothing beat it by more than noise";
  } else if (outcome.best) {
    verdict = "auto now runs " + outcome.best->choice.title();
  }
  if (const std::optional<FinalRound>& round = outcome.final_round) {
    // Of three turns, the 99th percentile is the slowest.
    const auto range = [](const Statistics& ms) {
      return std::isfinite(ms.p99) ? fmt::format("took {} to {} ms", format_ms(ms.min), format_ms(ms.p99))
                                   : "did not always pass";
    };
    verdict = fmt::format("In turns, {} {}, and the default {}.\n  {}", round->challenger.title(),
                          range(round->challenger_ms), range(round->usual_ms), verdict);
  }
  return fmt::format("\n{}\n{}  {}.\n", join(arguments_for(job), " "), format_table(rows), verdict);
}

bool is_selected(const TuneOptions& options, const Tuning& tuning) {
  const std::vector<const Scene*> scenes = scenes_of(options.selection);
  return options.selection.scenes.empty() || std::ranges::count(scenes, tuning.task.scene, &Scene::name) > 0;
}

std::string note_on(const TunedTask& task) {
  if (!task.is_by_known_version()) return "unused: by another version of clscope";
  std::vector<std::string> notes;
  if (task.program != CLSCOPE_VERSION) notes.push_back("by clscope " + task.program);
  if (!task.edits.empty()) notes.emplace_back("with --kernel-dir");
  return join(notes, ", ");
}

void show_tunings(const TuneOptions& options) {
  std::vector<Row> rows{{"device", "driver", "scene", "auto runs", "tuned at", ""}};
  for (const Tuning& tuning : load_tunings()) {
    const TunedTask& task = tuning.task;
    std::vector<std::string> settings;
    for (const auto& [name, value] : task.settings) settings.push_back(fmt::format("{}={}", name, value));
    if (is_selected(options, tuning))
      rows.push_back(
          {task.device, task.driver, task.scene, tuning.best.title(), join(settings, " "), note_on(task)});
  }
  fmt::print("{}", rows.size() > 1 ? format_table(rows) : "Nothing is remembered.\n");
  if (has_unreadable_tunings())
    fmt::print("{} is damaged or of another format, and is ignored.\n", tunings_file().string());
}

void forget_tunings(const TuneOptions& options) {
  std::size_t count = 0;
  update_tunings([&](std::vector<Tuning>& tunings) {
    count = std::erase_if(tunings, [&](const Tuning& tuning) { return is_selected(options, tuning); });
  });
  fmt::print("Forgot {} tuning{}.\n", count, count == 1 ? "" : "s");
}

/// Throws UsageError if the user has fixed the variant, or a parameter that the search varies.
std::vector<Job> jobs_to_tune(const Selection& selection) {
  std::vector<Job> jobs = expand(selection);
  for (const Job& job : jobs) {
    if (job.variant != kAuto) throw UsageError("tune searches the variants, so it takes no --variant");
    for (const Settings::Entry& entry : job.settings.entries()) {
      if (is_tunable(*job.scene, entry.name()) && entry.text() != kAuto)
        throw UsageError("tune searches {0} itself; bench --set {0}=A,B times your own values", entry.name());
    }
  }
  return jobs;
}

/// Adds its trials to the report, and returns what to tell the user.
std::string tune_job(const TuneOptions& options, const Job& job, Report& report) {
  const TuneOutcome outcome =
      search_choices(*job.scene, [&](const std::vector<Choice>& choices, Seconds patience) {
        return run_trials(options, job, choices, patience, report);
      });
  if (outcome.best) {
    update_tunings([found = tuning_for(job, *outcome.best, report)](std::vector<Tuning>& tunings) {
      std::erase_if(tunings, [&](const Tuning& older) { return older.task == found.task; });
      tunings.push_back(found);
    });
  }
  std::string text;
  if (report.results.empty())
    text = fmt::format("OpenCL  {}, driver {}\n", report.fact("cl_device"), report.fact("cl_driver"));
  for (const Trial& trial : outcome.trials) report.results.push_back(trial.result);
  return text + format_outcome(job, outcome);
}

ExitStatus tune_all(const TuneOptions& options) {
  const std::vector<Job> jobs = jobs_to_tune(options.selection);
  require_report_paths(options.reports, {options.selection.input});
  update_tunings([](const std::vector<Tuning>&) {});  // Fails now, if it would after the search.

  Report report{.command = "tune"};
  std::FILE* tables = options.reports.json == "-" ? stderr : stdout;
  try {
    for (const Job& job : jobs) {
      fmt::print(tables, "{}", tune_job(options, job, report));
      std::fflush(tables);
    }
  } catch (const Error& error) {
    if (error.status() == ExitStatus::kUsage || error.status() == ExitStatus::kNothingRan) throw;
    report.trouble = error.what();
    fmt::print(stderr, "clscope: {}\n", report.trouble);
  }
  write_reports(fmt::format("\nTunings are kept in {}\n", tunings_file().string()),
                {{options.reports.json, [&] { return format_json(report); }}});
  return stop_requested() ? ExitStatus::kInterrupted : report.exit_status();
}

ExitStatus run_tune(const TuneOptions& options) {
  if (options.invocation.is_worker) return work_on_trials(options);
  if (!options.forget && !options.show) return tune_all(options);
  scenes_of(options.selection);
  if (options.forget) forget_tunings(options);
  if (options.show) show_tunings(options);
  return ExitStatus::kPass;
}

}  // namespace

Command tune_command() {
  return {"tune", "Find this device's fastest variants and work-group sizes, for auto to use", run_tune};
}

}  // namespace clscope
