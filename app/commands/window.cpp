#include "ui/window.hpp"

#include <algorithm>

#include "commands/cases.hpp"
#include "commands/commands.hpp"
#include "core/text.hpp"
#include "core/typed_command.hpp"
#include "engine/job_record.hpp"
#include "media/live_source.hpp"
#include "platform/environment.hpp"
#include "platform/fatal_library.hpp"
#include "platform/stop.hpp"
#include "scenes/catalogue.hpp"
#include "scenes/sketch/sketch.hpp"

namespace clscope {
namespace {

/// The value of --tour that asks for the walk.
constexpr const char* kEveryVariant = "all";

struct WindowOptions : SceneOptions {
  std::string baseline;
  bool full_screen = false;
  bool large_text = false;
  bool hides_panel = false;
  std::optional<std::string> tour;  ///< Empty for a plain --tour.
  std::optional<Seconds> tour_pace;
  std::string race;
  std::string preset;
  bool verify = false;
  bool vsync = true;
  bool opens_checks = false;  ///< Whether `features` was named in place of a scene.
  bool quick = false;
  std::string only;

  void add_flags(const Flags& flags) {
    add_scene_names(flags, selection, 1);
    add_scene_flags(flags, *this);
    add_timeout_flag(flags, timeout);
    add_length_flags(flags, *this, "until the window closes");
    flags.text("--baseline", "DIR", "Wipe between this recording and the live driver", baseline);
    flags.toggle("--fullscreen", "Fill the screen", full_screen);
    flags.toggle("--large-text", "Text for the back of the room", large_text);
    flags.toggle("--no-panel", "Hide the panel, and show only the frame rate and kernel time", hides_panel);
    flags.optional_text("--tour", "[FILE|all]",
                        "Tell the built-in story, give the talk in a file, or walk through all variants",
                        tour);
    flags.time("--tour-pace", "How long the tour stays at each stop; Page Up and Page Down take over",
               tour_pace);
    flags.text("--race", "VARIANT", "Run this variant beside the chosen one", race);
    flags.text("--preset", "FILE", "Start from a preset that the panel saved", preset);
    flags.toggle("--verify", "Start with Verify on", verify);
    flags.toggle("!--no-vsync", "Start with vsync off", vsync);
    flags.toggle("--quick", "In features, start with the short set of checks", quick);
    flags.text("--only", "REGEX", "In features, run only the checks whose names match", only);
  }
};

/// A job for every scene. The panel can switch to any, so what the opening scene has no use for goes to the
/// others.
std::vector<Job> jobs_for(const Selection& selection, const Scene& opening, bool on_cpu) {
  Selection others = selection;
  std::erase_if(others.assignments, [&](const std::string& text) {
    return default_job(opening).has(parse_assignment(text).name);
  });
  if (!selection.scenes.empty()) others.variant = kAuto;

  std::vector<const Scene*> scenes = all_scenes();
  if (opening.sketch) scenes.push_back(&opening);
  std::vector<Job> jobs;
  for (const Scene* scene : scenes) {
    Selection own = scene == &opening ? selection : others;
    if (expand_scene(*scene, own).empty()) own.variant = kAuto;
    jobs.push_back(only_job(expand_scene(*scene, own, on_cpu ? scene->lighter_on_cpu : "")));
  }
  return jobs;
}

bool was_given(const WindowOptions& options, const std::string& option) {
  return std::ranges::any_of(options.invocation.arguments, [&](const std::string& argument) {
    return argument == option || argument.starts_with(option + '=');
  });
}

/// `features` is no Scene, so it leaves the selection. What remains is for the scenes that the user switches
/// to.
WindowOptions with_checks(WindowOptions options) {
  std::vector<std::string>& scenes = options.selection.scenes;
  options.opens_checks = !scenes.empty() && lower_case(scenes.front()) == kFeaturesScene;
  require_check_pattern(options.only);
  if (!options.opens_checks) return options;
  scenes.clear();
  if (options.tour || !options.race.empty() || !options.baseline.empty())
    throw UsageError("--tour, --race and --baseline need a scene other than {}", kFeaturesScene);
  return options;
}

/// --tour may have no value, so a scene's name that follows it is still the scene.
WindowOptions with_tour(WindowOptions options) {
  if (options.tour_pace && !options.tour) options.tour = "";
  if (!options.tour) return options;
  Selection& selection = options.selection;
  const std::string word = lower_case(*options.tour);
  if (selection.scenes.empty() && (word == kFeaturesScene || names_sketch(*options.tour) ||
                                   std::ranges::count(all_scenes(), word, &Scene::name) > 0))
    selection.scenes = {std::exchange(*options.tour, "")};
  const bool has_start = !selection.scenes.empty() || was_given(options, "--variant") ||
                         !options.race.empty() || !options.preset.empty() || !options.baseline.empty();
  if (word == kEveryVariant || (has_start && options.tour->empty())) {
    options.tour = kEveryVariant;
  } else if (has_start) {
    throw UsageError(
        "the stops of '{}' say what to show, so it takes no scene, --variant, --race, --preset or --baseline",
        *options.tour);
  }
  return options;
}

TourKind tour_kind_of(const WindowOptions& options) {
  return options.tour.value_or("").empty() ? TourKind::kStory
         : options.tour == kEveryVariant   ? TourKind::kWalk
                                           : TourKind::kTalk;
}

/// The preset fills in what the command line leaves open.
WindowOptions with_preset(WindowOptions options) {
  if (options.preset.empty()) return options;
  std::error_code absent;
  const bool is_here = std::filesystem::is_regular_file(options.preset, absent);
  const auto [job, race] =
      load_preset(is_here ? std::filesystem::path(options.preset) : preset_path(options.preset));
  Selection& selection = options.selection;
  if (!selection.scenes.empty() && &find_scene(selection.scenes.front()) != job.scene)
    throw UsageError("the preset '{}' is of {}, not {}", options.preset, job.scene->name,
                     selection.scenes.front());
  selection.scenes = {std::string(job.scene->name)};
  for (const Settings* settings : {&job.settings, &job.look}) {
    for (const Settings::Entry& entry : settings->entries())
      selection.assignments.insert(selection.assignments.begin(),
                                   fmt::format("{}={}", entry.name(), entry.text()));
  }
  if (!was_given(options, "--variant")) selection.variant = job.variant;
  if (!was_given(options, "--seed")) selection.seed = job.seed;
  if (selection.input.empty() && selection.raw.empty()) selection.raw = job.raw;
  if (selection.input.empty()) selection.input = job.input;
  if (options.race.empty()) options.race = race;
  return options;
}

WindowState opening_state(const WindowOptions& options) {
  WindowState state = recall_window_state();
  if (was_given(options, "--size")) {
    state.size = options.size;
    state.maximised = state.full_screen = false;
  }
  const auto take = [&](const char* flag, bool given, bool& setting) {
    if (was_given(options, flag)) setting = given;
  };
  take("--fullscreen", options.full_screen, state.full_screen);
  take("--large-text", options.large_text, state.large_text);
  take("--no-panel", options.hides_panel, state.hides_panel);
  if (options.hides_panel) state.tab = Tab::kScene;
  return state;
}

std::vector<std::string> check_arguments(const WindowOptions& options, bool quick) {
  std::vector<std::string> words{kFeaturesScene};
  if (quick) words.emplace_back("--quick");
  if (!options.only.empty()) words.insert(words.end(), {"--only", options.only});
  if (const std::uint32_t seed = options.selection.seed; seed != Selection().seed)
    words.insert(words.end(), {"--seed", std::to_string(seed)});
  return words;
}

std::vector<std::string> arguments_for_scene(const Preset& preset) {
  const Job& job = preset.job;
  std::vector<std::string> words = arguments_for(job);
  // On a CPU device, a default has to be asked for where the window would start smaller.
  Settings lighter = default_job(*job.scene).settings;
  lighter.apply(job.scene->lighter_on_cpu);
  for (auto started = lighter.entries().begin(); const Settings::Entry& entry : job.settings.entries()) {
    if (*started++ != entry && entry.value == default_of(entry.parameter))
      words.insert(words.end(), {"--set", fmt::format("{}={}", entry.name(), entry.text())});
  }
  if (!preset.race.empty()) words.insert(words.end(), {"--race", preset.race});
  return words;
}

std::string command_line_of(const Application& app, const WindowOptions& options) {
  std::vector<std::string> words = app.shows_checks() ? check_arguments(options, app.checks.quick)
                                                      : arguments_for_scene(app.files.preset());
  const auto add = [&](bool is_needed, std::initializer_list<std::string> more) {
    if (is_needed) words.insert(words.end(), more);
  };

  DriverChoice drivers = options.drivers;
  drivers.kernel_dir = app.edits.drafts.kernel_dir();
  const Pipeline* current = app.player.current();
  if (!app.shows_checks() && current != nullptr && &current->route() != app.runner.drivers.routes().front())
    drivers.interop = current->route().name;
  const std::vector<std::string> choice = driver_arguments(drivers, app.session.fault);
  words.insert(words.end(), choice.begin() + (drivers.interop == kAuto ? 2 : 0), choice.end());

  const WindowState& window = app.window;
  add(window.size != WindowState().size, {"--size", to_string(window.size, 2)});
  add(app.session.is_comparing(), {"--baseline", options.baseline});
  add(app.session.verifies, {"--verify"});
  add(!app.window.vsync, {"--no-vsync"});
  add(window.full_screen, {"--fullscreen"});
  add(window.large_text, {"--large-text"});
  add(window.hides_panel, {"--no-panel"});
  add(app.tour.is_on() && !app.tour.is_scripted(), {"--tour"});
  return typed_command(words);
}

/// Runs `bench` for the Speed tab, on the window's device and with the user's edits.
Measurements::Bench bench_for(Application& app, const WindowOptions& options) {
  const Drivers& drivers = app.runner.drivers;
  std::vector<std::string> common = driver_arguments(
      {std::to_string(drivers.device().info().index), options.drivers.interop, app.edits.drafts.kernel_dir()},
      options.fault);
  // Only kernel times are shown, so the frames are small and few.
  const bool is_slow = drivers.device().info().is_cpu || drivers.context().info().is_software;
  common.insert(common.begin(),
                {"bench", "--size=64x64", "--duration=5s", is_slow ? "--frames=5" : "--frames=30"});
  return [common, timeout = options.timeout](std::vector<std::string> arguments,
                                             const Measurements::Watch& watch) {
    arguments.insert(arguments.begin(), common.begin(), common.end());
    return supervise(arguments, timeout, watch);
  };
}

/// Runs `validate features` for the wall, on the window's device.
CheckRun::Validate validate_for(const Drivers& drivers, const WindowOptions& options) {
  const DriverChoice choice{std::to_string(drivers.device().info().index), options.drivers.interop};
  return [choice, options](bool quick, const CheckRun::Watch& watch) {
    std::vector<std::string> arguments = check_arguments(options, quick);
    arguments.insert(arguments.begin(), "validate");
    std::ranges::copy(driver_arguments(choice, Fault::kNone), std::back_inserter(arguments));
    return supervise(arguments, options.timeout, watch);
  };
}

/// Makes the window ready for a speaker.
void set_up_presenting(Application& app, const WindowOptions& options, const std::string& race) {
  app.measurements.make_bench = [&app, options] { return bench_for(app, options); };
  app.command_line = [&app, options] { return command_line_of(app, options); };
  app.checks.validate = validate_for(app.runner.drivers, options);
  app.checks.quick = options.quick;
  if (options.opens_checks) app.show_checks();
  app.status.require_frame(app.session.verifies);
  app.session.rivals[app.session.job().scene] = race;
  app.tour.pace = options.tour_pace.value_or(kTourPace);
  Presenter& presenter = app.presenter;
  presenter.options.selection = options.selection;
  presenter.options.verifies = app.session.verifies;
  presenter.options.fault = options.fault;
  presenter.times_talks = options.tour_pace.has_value();
  presenter.kind = tour_kind_of(options);
  if (presenter.kind == TourKind::kTalk) presenter.talk_file = *options.tour;
  if (options.tour) presenter.start();
  if (!app.edits.drafts.restorable().empty() && !options.opens_checks)
    app.messages.notice = "The editor has unsaved text from an earlier run. E opens it";
}

/// A talk's bad stops are listed together with those that the device refuses, so they wait for the window,
/// unless none can open.
void require_readable_talk(const std::string& file, const Selection& selection) {
  const std::string problems = describe_problems(file, load_talk(file, {.selection = selection}));
  if (!problems.empty() && !has_display()) throw UsageError("{}", problems);
}

ExitStatus show_window(const WindowOptions& options) {
  if (options.duration) request_stop_after(*options.duration);
  // Bad usage and a bad file are refused before a window opens.
  Selection selection = options.selection;
  selection.input.clear();
  if (!options.selection.input.empty()) selection.raw.clear();
  scenes_of(selection);
  auto baseline = options.baseline.empty() ? nullptr : std::make_unique<Baseline>(options.baseline);
  const Scene& opening = baseline && selection.scenes.empty() ? *baseline->entries().front().job.scene
                                                              : find_scene(shown_scene(options.selection));
  jobs_for(selection, opening, false);
  const std::string race = options.race.empty() ? "" : rival_named(opening, options.race);
  if (tour_kind_of(options) == TourKind::kTalk) require_readable_talk(*options.tour, options.selection);
  const WindowState state = opening_state(options);
  // A camera may be plugged in later, so the panel reports its errors.
  const std::string& input = options.selection.input;
  const std::string& raw = options.selection.raw;
  const auto data = input.empty() || names_camera(input) ? nullptr : load_input(input, raw, 0);

  GLFWwindow* window = nullptr;
  DriverChoice choice = options.drivers_to_open();
  choice.every_route = true;
  const Drivers drivers(choice, [&] {
    auto context = std::make_unique<WindowContext>(state.size, true);
    window = context->window();
    return context;
  });
  if (!drivers.route_note().empty()) fmt::print(stderr, "Route {}\n", drivers.route_note());

  const bool is_moving = is_live(input, raw);
  std::vector<Job> jobs =
      jobs_for(is_moving ? selection : options.selection, opening, drivers.device().info().is_cpu);
  for (Job& job : jobs) job.data = options.selection.has_input_for(*job.scene) ? data : nullptr;
  const std::size_t first = std::ranges::find(jobs, &opening, &Job::scene) - jobs.begin();
  Application app(drivers, std::move(jobs), first, options.fault, std::move(baseline),
                  options.drivers.kernel_dir);
  app.window = state;
  app.runner.timeout = options.timeout;
  app.session.verifies = options.verify || !options.drivers.against.empty();
  if (is_moving) app.runner.live.choose(input);
  set_up_presenting(app, options, race);
  app.window.vsync = options.vsync;
  run_window(window, app, options.frames);
  remember_window_state(state, app.window);
  if (app.status.get() == ExitStatus::kNothingRan) {
    fmt::print(stderr, "clscope: the window closed before {}\n",
               app.shows_checks()         ? "anything was checked"
               : app.status.lacks_check() ? "any frame was checked"
                                          : "any frame was computed");
  }
  return app.status.get();
}

ExitStatus run_window_command(const WindowOptions& options) {
  set_status_when_stuck(ExitStatus::kNothingRan);
  explain_crashes(
      "If a sketch or an edited kernel was running, look there for a stray index. Unsaved edits are kept");
  return show_window(with_preset(with_checks(with_tour(options))));
}

}  // namespace

Command window_command() {
  return {"clscope", "OpenCL computes and OpenGL shows it, live. With no command, opens the window.",
          run_window_command};
}

}  // namespace clscope
