#include "ui/window.hpp"

#include <algorithm>

#include "commands/commands.hpp"
#include "commands/window_bench.hpp"
#include "media/live_source.hpp"
#include "scenes/catalogue.hpp"

namespace clscope {
namespace {

/// A job for every scene. The panel can switch to any, so what the opening scene has no use for goes to the
/// others.
std::vector<Job> jobs_for(const Selection& selection, const Scene& opening, bool on_cpu) {
  Selection others = selection;
  std::erase_if(others.assignments,
                [&](const std::string& text) { return Job(opening).has(parse_assignment(text).name); });
  if (!selection.scenes.empty()) others.variant = kAuto;

  std::vector<Job> jobs;
  for (const Scene* scene : all_scenes()) {
    Selection own = scene == &opening ? selection : others;
    if (expand_scene(*scene, own).empty()) own.variant = kAuto;
    jobs.push_back(only_job(expand_scene(*scene, own, on_cpu ? scene->lighter_on_cpu : "")));
  }
  return jobs;
}

}  // namespace

ExitStatus window_command(const Options& options) { return show_window(options, {}); }

ExitStatus show_window(const Options& options, std::function<Report()> stress_run) {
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
  // A camera may yet be plugged in, so its troubles are for the panel.
  const std::string& input = options.selection.input;
  const std::string& raw = options.selection.raw;
  const auto data = input.empty() || names_camera(input) ? nullptr : load_input(input, raw, 0);

  GLFWwindow* window = nullptr;
  RigChoice choice = options.rig;
  choice.every_route = true;
  const Rig rig(choice, [&] {
    auto context = std::make_unique<WindowContext>(options.size, true);
    window = context->window();
    return context;
  });
  if (!rig.why_copying().empty()) fmt::print(stderr, "Route copy, because {}\n", rig.why_copying());

  const bool is_moving = is_live(input, raw);
  std::vector<Job> jobs =
      jobs_for(is_moving ? selection : options.selection, opening, rig.device().info().is_cpu);
  for (Job& job : jobs) job.data = options.selection.has_input_for(*job.scene) ? data : nullptr;
  const std::size_t first = std::ranges::find(jobs, &opening, &Job::scene) - jobs.begin();
  Session session(rig, std::move(jobs), first, options.fault, std::move(baseline));
  if (!stress_run) session.measurements.bench = bench_for_window(options, rig);
  session.verifier.switch_to(options.verify);
  if (is_moving) session.live.choose(input);
  if (stress_run) session.verifier.keep_quiet();
  if (options.verify && !stress_run) session.verifier.demand_a_check();
  session.vsync = options.vsync;
  run_window(window, session, options.frames, std::move(stress_run));
  if (session.measurements.ever_failed()) return ExitStatus::kWrong;
  if (session.verifier.status() == ExitStatus::kNothingRan)
    fmt::print(stderr, "clscope: the window closed before any frame was checked\n");
  return session.verifier.status();
}

}  // namespace clscope
