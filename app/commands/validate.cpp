#include <algorithm>
#include <map>
#include <regex>
#include <set>
#include <thread>

#include "commands/cases.hpp"
#include "commands/commands.hpp"
#include "commands/report_files.hpp"
#include "features/catalogue.hpp"
#include "features/piglit/file_batches.hpp"
#include "features/programs/program_batch.hpp"
#include "platform/stop.hpp"
#include "report/recording.hpp"
#include "scenes/catalogue.hpp"
#include "scenes/sketch/lookup.hpp"

namespace clscope {
namespace {

constexpr IntParam kRepeat{.name = "--repeat", .min = 1, .max = 100'000};
constexpr IntParam kJobs{.name = "--jobs", .min = 1, .max = 256};
constexpr IntParam kCount{.name = "count", .initial = 100, .min = 1, .max = 100'000};
/// A shell may expand a pattern to this many files of tests.
constexpr int kMostNames = 100'000;
/// Each worker has its own copy of the driver, so unless --jobs asks for more, there are no more than this.
constexpr unsigned kMostUsualWorkers = 8;

Flags::Take pattern_taker(std::vector<std::regex>& patterns) {
  return [&patterns](const std::string& pattern) {
    try {
      patterns.emplace_back(pattern);
    } catch (const std::regex_error& error) {
      throw UsageError("'{}' is not a regular expression: {}", pattern, error.what());
    }
  };
}

struct ValidateOptions : CaseOptions {
  bool quick = false;
  std::string out;
  std::string known;
  std::vector<std::regex> only;
  std::vector<std::regex> skip;
  int repeats = 1;
  std::optional<int> jobs;
  std::optional<Seconds> programs_duration;

  [[nodiscard]] bool wants(const std::string& name) const {
    const auto matches = [&](const std::regex& pattern) { return std::regex_search(name, pattern); };
    return (only.empty() || std::ranges::any_of(only, matches)) && std::ranges::none_of(skip, matches);
  }

  void add_flags(const Flags& flags) {
    selection.variant = "all";
    drivers = {.every_route = true, .uses_caches = false, .uses_tunings = false};
    flags.positionals("what",
                      "Scenes, sketches, features, programs, or tests in piglit's format: FILE.cl or DIR",
                      selection.scenes, 0, kMostNames);
    flags.toggle("--quick", "Only the small, awkward sizes, and a short set of features", quick);
    flags.text("--out", "DIR", "Keep a recording here, for compare", out);
    flags.repeatable("--only", "REGEX", "Run only cases whose names match; repeatable", pattern_taker(only));
    flags.repeatable("--skip", "REGEX", "Leave out cases whose names match; repeatable", pattern_taker(skip));
    add_known_flag(flags, known);
    flags.typed<int>(kRepeat, "N", "Run each case this many times", repeats);
    flags.typed<int>(kJobs, "N", "Workers to run at once (one for scenes, and one a core for features)",
                     jobs);
    flags.time("--duration", "How long to generate programs for: 5s, 10m or 2h", programs_duration);
    add_scene_flags(flags, *this, false);
    add_case_flags(flags, *this);
  }
};

void lighten(Case& one) {
  const Variant* variant = one.job.scene->find_variant(one.job.variant);
  if (variant == nullptr || variant->lighter_to_validate.empty()) return;
  one.job.settings.apply(variant->lighter_to_validate);
  one.canvas = kSmallCanvas;
}

std::vector<Case> cases_for(const Scene& scene, const ValidateOptions& options) {
  const Selection& selection = options.selection;
  std::vector<Case> cases;
  const auto add = [&](std::string_view base, Extent canvas, bool is_chosen_by_user) {
    for (Job& job : expand_scene(scene, selection, base)) {
      // The user's settings can make two of the scene's cases the same.
      const auto is_same = [&](const Case& other) {
        return other.job.variant == job.variant && other.job.settings == job.settings &&
               other.job.look == job.look;
      };
      if (std::ranges::none_of(cases, is_same)) cases.push_back({std::move(job), canvas, is_chosen_by_user});
    }
  };
  const bool chose_settings = !selection.assignments.empty() || selection.has_input_for(scene);
  const auto add_full_size = [&](std::string_view base, Extent canvas) {
    const std::size_t first = cases.size();
    add(base, canvas, chose_settings);
    if (!chose_settings) std::ranges::for_each(std::span(cases).subspan(first), lighten);
  };
  if (!options.quick) add_full_size("", options.size);
  if (!options.quick && chose_settings) return cases;
  for (const std::string_view base : scene.awkward_cases) add(base, kSmallCanvas, chose_settings);
  if (options.quick) return cases;
  for (const std::string_view base : scene.large_cases) add_full_size(base, kSmallCanvas);
  return cases;
}

/// Adds the checks of these batches that --only, --skip and --quick leave.
void add_checks(std::vector<features::Batch> batches, CheckBatch like, const ValidateOptions& options,
                Suite& suite) {
  const bool is_quick = options.quick && like.scene == std::string_view(kFeaturesScene);
  for (features::Batch& batch : batches) {
    like.chosen.clear();
    for (std::size_t place = 0; const features::Check& check : batch.checks) {
      if ((check.is_quick || !is_quick) && options.wants(check.name)) like.chosen.push_back(place);
      ++place;
    }
    if (!like.chosen.empty()) suite.checks.emplace_back(like).batch = std::move(batch);
  }
}

/// It takes `count` out of the options' assignments.
void add_programs(ValidateOptions& options, Suite& suite) {
  // No machine gets through more than this many a second.
  constexpr double kMostPerSecond = 50;
  const std::optional<Seconds> duration = options.programs_duration;
  int count = duration
                  ? static_cast<int>(std::clamp<double>(kMostPerSecond * duration->count(), 1, kCount.max))
                  : kCount.initial;
  std::erase_if(options.selection.assignments, [&](const std::string& text) {
    const Assignment assignment = parse_assignment(text);
    if (assignment.name == kCount.name) count = std::get<int>(parse_value(kCount, assignment.value));
    return assignment.name == kCount.name;
  });
  for (int index = 0; index < count; ++index) {
    add_checks({features::program_batch(options.selection.seed, index)},
               {.scene = kProgramsScene,
                .arguments = {kProgramsScene, "--set", fmt::format("count={}", index + 1)},
                .program = index},
               options, suite);
  }
  suite.schedule.seconds = duration.value_or(Seconds()).count();
}

/// Reports and known failures tell tests apart by name, which for a file starts at the path that was given.
void require_distinct_names(const std::vector<CheckBatch>& batches) {
  std::map<std::string, const CheckBatch*> owners;
  for (const CheckBatch& batch : batches) {
    if (batch.scene != std::string_view(kTestsScene)) continue;
    for (const std::size_t place : batch.chosen) {
      const std::string& name = batch.batch.checks[place].name;
      const CheckBatch* owner = owners.try_emplace(name, &batch).first->second;
      if (owner->arguments == batch.arguments) continue;
      throw UsageError("'{}' and '{}' both have a test called {}; name a folder that holds both instead",
                       owner->arguments.front(), batch.arguments.front(), name);
    }
  }
}

/// Whether the options are about scenes' kernels or inputs, so that the driver's features are beside the
/// point.
bool is_about_scenes(const ValidateOptions& options) {
  const Selection& selection = options.selection;
  return !selection.assignments.empty() || !selection.input.empty() ||
         lower_case(selection.variant) != "all" || !options.drivers.kernel_dir.empty() ||
         options.fault != Fault::kNone;
}

Suite suite_for(ValidateOptions options) {
  const int cores = static_cast<int>(std::clamp(std::thread::hardware_concurrency(), 1U, kMostUsualWorkers));
  Suite suite{.command = "validate",
              .timing = {{.usual = Seconds(0.01)}},
              .is_wanted = [options](const std::string& name) { return options.wants(name); },
              .schedule = {.case_workers = options.jobs.value_or(1),
                           .check_workers = options.jobs.value_or(cores),
                           .repeats = options.repeats,
                           .reruns_failures = options.fault == Fault::kNone,
                           .recording = options.out}};
  std::vector<std::string> names = std::exchange(options.selection.scenes, {});
  const bool is_plain = names.empty();
  if (is_plain && !is_about_scenes(options)) names = {kFeaturesScene};
  bool has_programs = false;
  for (std::set<std::string> seen; const std::string& name : names) {
    const std::string word = lower_case(name);
    if (!seen.insert(name).second) continue;
    if (word == kFeaturesScene) {
      add_checks(features::all_batches(), {.arguments = {kFeaturesScene}}, options, suite);
    } else if (word == kProgramsScene) {
      add_programs(options, suite);
      has_programs = true;
    } else if (std::ranges::count(all_scenes(), word, &Scene::name) == 0 && !holds_sketch(name) &&
               features::names_test_files(name)) {
      add_checks(features::batches_of_files(name), {.scene = kTestsScene, .arguments = {name}}, options,
                 suite);
    } else {
      options.selection.scenes.push_back(name);
    }
  }
  require_distinct_names(suite.checks);
  if (options.programs_duration && !has_programs) throw UsageError("--duration is for `validate programs`");
  if (is_plain || !options.selection.scenes.empty()) {
    for (const Scene* scene : scenes_of(options.selection))
      std::ranges::move(cases_for(*scene, options), std::back_inserter(suite.cases));
  } else if (is_about_scenes(options)) {
    throw UsageError(
        "--set, --variant, --input, --kernel-dir and --inject are for scenes, and none is named");
  }
  return suite;
}

ExitStatus run_validate(const ValidateOptions& options) {
  const Suite suite = suite_for(options);
  if (options.invocation.is_worker) return work_on(suite, options);
  const KnownFailures known = known_failures_in(options.known);
  const ReportPaths& reports = options.reports;
  // The folder is made first, since a report may go into it.
  std::optional<RecordingFolder> folder;
  if (!options.out.empty())
    folder.emplace(options.out, std::vector{reports.json, reports.csv, reports.junit});
  require_report_paths(reports, {options.known});
  const Report report = supervise(options, options.out, "", known);
  if (!folder) return publish(report, reports);
  if (stop_requested() && folder->has_report()) {
    return publish(report, reports, fmt::format("The earlier recording in {} is kept\n", options.out));
  }
  folder->commit(report);
  return publish(report, reports, fmt::format("The recording is in {}\n", options.out));
}

}  // namespace

void require_check_pattern(const std::string& pattern) {
  std::vector<std::regex> patterns;
  pattern_taker(patterns)(pattern);
}

Command validate_command() {
  return {"validate", "Check the scenes against the CPU reference, and the driver's features", run_validate};
}

}  // namespace clscope
