#include "commands/task_runner.hpp"

#include <algorithm>

#include "features/programs/program_batch.hpp"
#include "report/recording.hpp"
#include "scenes/sketch/sketch.hpp"

namespace clscope {
namespace {

/// After this many errors with no answer in between, the driver seems to fail on everything. Batches are then
/// no longer split, since that would start a worker for every single check.
constexpr int kMostErrorsInARow = 64;
/// A generated program takes milliseconds, so while one is shrunk, this much silence counts as its hang.
constexpr Seconds kPatienceWhileShrinking{3};

Task part_of(Task task, std::size_t first, std::size_t count) {
  for (std::vector<std::size_t>* places : {&task.results, &task.checks})
    *places = {places->begin() + first, places->begin() + first + count};
  return task;
}

bool is_error(const Result& result) { return result.status == Status::kError; }

}  // namespace

TaskRunner::Attempt TaskRunner::attempt(const Task& task, Seconds patience) {
  std::string step = worker_ ? "" : kStartingStep;
  if (!worker_) worker_.emplace(arguments_, WorkerOutput::kKeptAndShown);
  worker_->forget_output();
  worker_->send(task);
  Attempt attempt;
  float fraction = 0;
  // The caller hears of a silent worker too, so that it can cancel one that hangs.
  while (auto reply =
             worker_->receive(step == "running" ? patience : timeout_, [&] { on_reply_(fraction); })) {
    const auto* heartbeat = std::get_if<Heartbeat>(&*reply);
    fraction = heartbeat != nullptr ? heartbeat->fraction : 0;
    on_reply_(fraction);
    if (const auto* current = std::get_if<CurrentStep>(&*reply)) {
      step = current->doing;
    } else if (auto* reproducer = std::get_if<PendingReproducer>(&*reply)) {
      attempt.reproducer = std::move(*reproducer);
    } else if (const auto* refusal = std::get_if<DriverRefusal>(&*reply)) {
      attempt.reason = refusal->reason;
      finish();
      return attempt;
    } else if (heartbeat == nullptr) {
      attempt.answer = std::move(reply);
      return attempt;
    }
  }
  attempt.reason = "the driver " + worker_->how_it_ended(step);
  attempt.crash = {step, worker_->fatal_library(), worker_->last_output(), worker_->has_hung()};
  worker_.reset();
  if (step != kStartingStep) return attempt;
  const std::string& library = attempt.crash->library;
  const bool may_leave_opengl_out =
      arguments_.front() == "validate" && std::ranges::count(arguments_, kNoRoute) == 0;
  throw DeviceError("{}{}{}", attempt.reason, library.empty() ? "" : ", in " + library,
                    may_leave_opengl_out ? ". If OpenCL cannot start beside OpenGL, use --interop none" : "");
}

std::string TaskRunner::Attempt::kind_of_failure() const {
  if (crash) return fmt::format("{} while {}", crash->is_hang ? "hang" : "crash", crash->step);
  if (!answer) return "refusal";
  return std::get<Report>(*answer).results.at(0).has_failed() ? "wrong result" : "";
}

/// One check of a feature runs in well under a second, even with PoCL's compiling at the launch. Some drivers
/// hang in several, and every worker would wait that long for each.
Seconds TaskRunner::patience_for(const Task& task, std::span<const Result> planned) const {
  if (planned.size() > 1 || planned.front().scene != kFeaturesScene) return timeout_;
  return timeout_ / (task.is_repeat && hangs_in_a_row_ > 0 ? 10 : 3);
}

Plan TaskRunner::plan() {
  Attempt planned = attempt({.kind = Task::Kind::kPlan}, timeout_);
  if (!planned.answer) throw DeviceError("{}", planned.reason);
  return std::get<Plan>(std::move(*planned.answer));
}

std::vector<Result> TaskRunner::run(const Task& task, std::span<const Result> planned,
                                    const std::string& recording) {
  Attempt tried = attempt(task, patience_for(task, planned));
  if (task.program >= 0 && !task.is_repeat && !tried.kind_of_failure().empty()) {
    fmt::print(stderr, "\r{} has failed, and is being shrunk\n", planned.front().name());
    try {
      shrink_program(task, planned.front().seed, tried);
    } catch (const Interrupted&) {
      // The whole program's failure still stands.
      worker_.reset();
    }
  }
  const auto keep_reproducer = [&](Result& result) {
    if (tried.reproducer && result.has_failed() && !recording.empty())
      record_reproducer(recording, result, tried.reproducer->extension, tried.reproducer->text);
  };
  if (tried.answer) {
    std::vector<Result> results = std::get<Report>(std::move(*tried.answer)).results;
    if (task.program >= 0) keep_reproducer(results.front());
    errors_in_a_row_ = hangs_in_a_row_ = 0;
    // An error may have left the driver in any state.
    if (std::ranges::any_of(results, is_error)) finish();
    return results;
  }
  const bool has_hung = tried.crash && tried.crash->is_hang;
  const auto with_error = [&](Result result) {
    result.status = Status::kError;
    result.reason = tried.reason;
    if (tried.crash && tried.crash->step != "compiling" && names_sketch(result.scene)) {
      result.reason += has_hung ? ". Look in the sketch for a loop that never ends"
                                : ". Look in the sketch for a stray index or pointer, or a very large array";
    }
    result.crash = tried.crash;
    return result;
  };
  std::vector<Result> results;
  if (planned.size() > 1 && ++errors_in_a_row_ < kMostErrorsInARow && !has_given_up()) {
    const std::size_t half = planned.size() / 2;
    results = run(part_of(task, 0, half), planned.first(half), recording);
    std::ranges::move(run(part_of(task, half, planned.size() - half), planned.subspan(half), recording),
                      std::back_inserter(results));
    // A large program may only have been slow to compile. Any other error counts, even if no half repeats it.
    if (std::ranges::none_of(results, is_error) && !(has_hung && tried.crash->step == "compiling")) {
      tried.reason += fmt::format(", together with {} other checks", planned.size() - 1);
      results.front().add_repeat(with_error(planned.front()));
    }
    return results;
  }
  if (has_hung && task.kind == Task::Kind::kChecks) ++hangs_in_a_row_;
  std::ranges::transform(planned, std::back_inserter(results), with_error);
  keep_reproducer(results.front());
  return results;
}

/// A try may kill the driver, so a program is shrunk from here. `failed` gets the smallest one's outcome.
void TaskRunner::shrink_program(const Task& task, std::uint32_t seed, Attempt& failed) {
  const std::string kind = failed.kind_of_failure();
  const auto try_test = [&](const features::ProgramTest& test, Seconds patience) {
    return attempt({.kind = Task::Kind::kSource, .source = to_piglit(test), .device = task.device}, patience);
  };
  const features::ProgramTest shrunk =
      features::shrunk_program(seed, task.program, [&](const features::ProgramTest& test) {
        return try_test(test, std::min(timeout_, kPatienceWhileShrinking)).kind_of_failure() == kind;
      });
  const Attempt last = try_test(shrunk, timeout_);
  if (last.kind_of_failure() != kind) return;
  failed.reproducer = {".cl", to_piglit(shrunk)};
  if (!failed.answer || !last.answer) return;
  Result& result = std::get<Report>(*failed.answer).results.at(0);
  FeatureOutcome smallest = std::get<Report>(*last.answer).results.at(0).outcome.value_or(FeatureOutcome());
  smallest.source = shrunk.source;
  // `compare` needs the digest of the whole program's results.
  smallest.digest = result.outcome.value_or(FeatureOutcome()).digest;
  result.conclude(std::move(smallest));
}

void TaskRunner::finish() {
  if (!worker_) return;
  worker_->send({.kind = Task::Kind::kEnd});
  while (worker_->receive(Seconds(2))) {
  }
  worker_.reset();
}

}  // namespace clscope
