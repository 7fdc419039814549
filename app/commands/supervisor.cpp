// Shares a plan's tasks out among workers, and gathers their results.
#include <algorithm>
#include <deque>
#include <future>
#include <mutex>
#include <set>

#include "commands/report_files.hpp"
#include "commands/status_line.hpp"
#include "commands/task_runner.hpp"
#include "platform/stop.hpp"

namespace clscope {
namespace {

class Supervisor {
 public:
  Supervisor(const std::vector<std::string>& arguments, Seconds timeout,
             std::function<void(const Report&)> watch, const KnownFailures& known)
      : arguments_(arguments),
        timeout_(timeout),
        watch_(std::move(watch)),
        known_(known),
        report_{.command = arguments.at(0)} {}

  Report run(const std::string& pending_out = "") {
    std::vector<std::future<void>> others;
    work(true, [&](TaskRunner& first) {
      take_plan(first.plan(), pending_out);
      const int case_workers = std::min(schedule_.case_workers, static_cast<int>(cases_.size()));
      const int workers = std::max(
          case_workers, std::min(schedule_.check_workers, case_workers + static_cast<int>(checks_.size())));
      for (int worker = 1; worker < workers; ++worker)
        others.push_back(std::async(std::launch::async, [=, this] { work(worker < case_workers); }));
    });
    for (std::future<void>& other : others) other.get();
    return finished_report();
  }

 private:
  /// Keeps one worker busy until no task is left for it, or any worker's error ends the run.
  void work(bool takes_cases, const std::function<void(TaskRunner&)>& first_of_all = {}) {
    try {
      std::optional<Task> task;
      TaskRunner runner(arguments_, timeout_, [&](float fraction) { show_progress(task, fraction); });
      if (first_of_all) first_of_all(runner);
      while ((task = next_task(takes_cases))) {
        store(*task, run_with_repeats(runner, *task));
        if (runner.has_given_up()) throw DeviceError("the driver hung in one check after another");
      }
      runner.finish();
    } catch (const Error& error) {
      end_with(error);
    }
  }

  void end_with(const Error& error) {
    const std::scoped_lock lock(mutex_);
    if (!trouble_) trouble_ = error;
  }

  void take_plan(Plan plan, const std::string& pending_out) {
    report_ = std::move(plan.report);
    schedule_ = plan.schedule;
    is_done_.resize(report_.results.size());
    for (Task& task : plan.tasks) {
      task.pending_out = pending_out;
      // A GPU switches between OpenGL contexts slowly, so the checks that need one queue with the cases.
      (task.needs_opengl ? cases_ : checks_).push_back(std::move(task));
    }
  }

  std::optional<Task> next_task(bool takes_cases) {
    const std::scoped_lock lock(mutex_);
    if (schedule_.seconds > 0 && since_start_.elapsed().count() > schedule_.seconds)
      std::erase_if(checks_, [](const Task& task) { return task.program >= 0; });
    std::deque<Task>& tasks = takes_cases && !cases_.empty() ? cases_ : checks_;
    if (tasks.empty() || trouble_) return std::nullopt;
    Task task = std::move(tasks.front());
    tasks.pop_front();
    return task;
  }

  std::vector<Result> run_with_repeats(TaskRunner& runner, const Task& task) {
    // No other thread writes these results, so they need no lock.
    const auto planned_of = [&](const Task& some) {
      std::vector<Result> planned;
      planned.reserve(some.results.size());
      for (const std::size_t place : some.results) planned.push_back(report_.results[place]);
      return planned;
    };
    std::vector<Result> results = runner.run(task, planned_of(task), schedule_.recording);
    const auto is_new_failure = [&](std::size_t place) {
      return schedule_.reruns_failures && results[place].has_failed() && !results[place].is_flaky() &&
             !known_.expects(results[place]);
    };
    const auto repeat = [&](const std::vector<std::size_t>& places) {
      Task again = task;
      again.is_repeat = true;
      again.results = again.checks = {};
      for (const std::size_t place : places) {
        again.results.push_back(task.results[place]);
        if (!task.checks.empty()) again.checks.push_back(task.checks[place]);
      }
      for (auto place = places.begin();
           Result & result : runner.run(again, planned_of(again), schedule_.recording)) {
        Result& first = results[*place++];
        if (schedule_.repeats > 1 || first.has_failed() || result.has_failed())
          first.add_repeat(std::move(result));
      }
    };

    // A check that ended in an error is repeated alone. The others are repeated in the same program as
    // before, which the driver may have cached, and which a miscompilation may depend on.
    std::vector<std::vector<std::size_t>> sets(1);
    for (std::size_t place = 0; place < results.size(); ++place)
      (results[place].status == Status::kError ? sets.emplace_back() : sets.front()).push_back(place);
    for (const std::vector<std::size_t>& places : sets) {
      const int runs = std::max(schedule_.repeats, std::ranges::any_of(places, is_new_failure) ? 2 : 1);
      try {
        for (int run = 1; run < runs && !places.empty(); ++run) repeat(places);
      } catch (const Interrupted& interruption) {
        // What the runs so far have found is kept.
        end_with(interruption);
        break;
      }
    }
    return results;
  }

  void store(const Task& task, std::vector<Result> results) {
    const std::scoped_lock lock(mutex_);
    for (auto place = task.results.begin(); Result & result : results) {
      known_.apply(result);
      is_done_.at(*place) = true;
      report_.results[*place++] = std::move(result);
      ++done_;
    }
  }

  void show_progress(const std::optional<Task>& task, float fraction) {
    const std::scoped_lock lock(mutex_);
    if (trouble_) throw Interrupted("another worker has ended the run");
    if (watch_) watch_(report_);
    if (!task) return;
    const Result& result = report_.results[task->results.front()];
    const long percent = result.is_check() ? 0 : std::lround(100 * fraction);
    const std::string total = schedule_.seconds > 0 ? "" : fmt::format("/{}", report_.results.size());
    const std::string text = fmt::format("[{}{}] {}{}", done_ + 1, total, result.title(),
                                         percent == 0 ? "" : fmt::format("  {}% of a frame", percent));
    // A caller that watches shows the progress itself, so nothing is logged.
    if (watch_) return status_line_.show(text);
    status_line_.show_or_log(text,
                             shown_scenes_.insert(result.scene).second && report_.command == "validate");
  }

  Report finished_report() {
    if (trouble_) {
      const ExitStatus status = trouble_->status();
      const bool is_worth_a_report = done_ > 0 || status == ExitStatus::kDeviceFailed || stop_requested();
      if (!is_worth_a_report || status == ExitStatus::kUsage) throw Error(*trouble_);
      report_.trouble = trouble_->what();
    }
    std::vector<Result> kept;
    for (std::size_t place = 0; place < is_done_.size(); ++place) {
      Result& result = report_.results[place];
      if (!is_done_[place] && schedule_.seconds > 0 && result.scene == kProgramsScene) continue;
      if (!is_done_[place]) result.reason = std::string(kNotRun) + report_.trouble;
      kept.push_back(std::move(result));
    }
    report_.results = std::move(kept);
    return std::move(report_);
  }

  const std::vector<std::string>& arguments_;
  Seconds timeout_;
  std::function<void(const Report&)> watch_;
  const KnownFailures& known_;
  Schedule schedule_;
  const Stopwatch since_start_;

  std::mutex mutex_;  ///< It guards all that follows.
  Report report_;
  std::deque<Task> cases_;
  std::deque<Task> checks_;
  std::vector<bool> is_done_;
  std::size_t done_ = 0;
  std::optional<Error> trouble_;
  StatusLine status_line_;
  std::set<std::string> shown_scenes_;
};

}  // namespace

Report supervise(const std::vector<std::string>& arguments, Seconds timeout,
                 const std::function<void(const Report&)>& watch) {
  return Supervisor(arguments, timeout, watch, {}).run();
}

Report supervise(const CaseOptions& options, const std::string& out, const std::string& pending_out,
                 const KnownFailures& known) {
  require_sketch_for_against(options);
  require_report_paths(options.reports, options.selection.files(), out);
  return Supervisor(options.invocation.arguments, options.timeout, {}, known).run(pending_out);
}

ExitStatus publish(const Report& report, const ReportPaths& paths, const std::string& closing_line) {
  write_reports(format_text(report) + closing_line, {{paths.json, [&] { return format_json(report); }},
                                                     {paths.csv, [&] { return format_csv(report); }},
                                                     {paths.junit, [&] { return format_junit(report); }}});
  return stop_requested() ? ExitStatus::kInterrupted : report.exit_status();
}

}  // namespace clscope
