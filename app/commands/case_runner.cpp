#include "commands/case_runner.hpp"

#include <algorithm>
#include <future>

#include "compute/driver_build.hpp"
#include "core/digest.hpp"
#include "core/text.hpp"
#include "core/typed_command.hpp"
#include "engine/failure.hpp"
#include "engine/job_record.hpp"
#include "engine/scene_reproducer.hpp"
#include "platform/memory.hpp"
#include "platform/stop.hpp"
#include "scenes/parts.hpp"
#include "scenes/sketch/lookup.hpp"

namespace clscope {
namespace {

/// Taken before any driver has started, since some set variables of their own.
const Facts kEnvironmentAtStart = driver_environment();

bool is_stray_write(const StageCheck& check) { return check.subject.starts_with(kOtherMemory); }

}  // namespace

std::string replay_line(const std::vector<std::string>& arguments) {
  std::vector<std::string> variables;
  for (const auto& [name, value] : kEnvironmentAtStart) {
    // Machines with NVIDIA's tools have many CUDA_ variables that no driver reads.
    const bool is_toolkits =
        name.starts_with("CUDA_") && !name.ends_with("_DEVICES") && !name.ends_with("_ORDER");
    if (!is_toolkits && name.find("CACHE") == std::string::npos)
      variables.push_back(fmt::format("{}={}", name, value));
  }
  return typed_command(arguments, variables);
}

CaseRunner::CaseRunner(const Suite& suite, const CaseOptions& options, const Drivers& drivers,
                       const Parent<CaseProtocol>& parent, Progress& progress)
    : suite_(suite), options_(options), drivers_(drivers), parent_(parent), progress_(progress) {
  if (suite.command == "validate") judge_.keep_references();
}

/// A command that runs this case alone.
std::string CaseRunner::replay_of(Job job, const Result& result) const {
  job.variant = result.variant;
  std::vector<std::string> words = arguments_for(job);
  words.insert(words.begin(), suite_.command == "bench" ? "bench" : "validate");
  // With no --set at all, validate would run its whole list of sizes.
  const Settings::Entry& first = job.settings.entries().front();
  if (changes_of(job).empty())
    words.insert(words.end(), {"--set", fmt::format("{}={}", first.name(), first.text())});
  words.insert(words.end(), {"--size", follows_canvas(job) ? to_string(options_.size, 2) : result.size,
                             "--frame", std::to_string(result.frame)});
  DriverChoice drivers = options_.drivers;
  if (result.interop != kNoRoute) drivers.interop = result.interop;
  std::ranges::copy(driver_arguments(drivers, options_.fault), std::back_inserter(words));
  return replay_line(words);
}

Result CaseRunner::planned_result(const Case& one, const Route& route) const {
  Result result = result_for(one.job, options_.frame);
  result.interop = route.name;
  result.size = to_string(suite_.timing.canvas.value_or(one.canvas), 2);
  result.replay = replay_of(one.job, result);
  return result;
}

Result CaseRunner::run(const Task& task) {
  const Case& one = suite_.cases.at(task.number);
  const auto route = std::ranges::find(drivers_.routes(), task.route, &Route::name);
  if (route == drivers_.routes().end())
    throw DeviceError("the {} route has stopped working, so the run cannot go on", task.route);
  // Every hang costs a whole timeout, and one is enough to show that it is caught.
  const Fault fault =
      options_.fault == Fault::kHang && task.results.front() > 0 ? Fault::kNone : options_.fault;
  Result result = planned_result(one, **route);
  const auto conclude = [&](Status status, const std::string& reason) {
    result.status = status;
    result.reason = reason;
  };
  restart_peak_memory();
  try {
    run_case(task, **route, fault, result);
    result.rates["peak_memory_mib"] = static_cast<double>(peak_memory() >> 20);
    const std::string failure = first_failure(result.stages);
    conclude(failure.empty() ? Status::kPass : Status::kFail, failure);
    if (failure.empty() && !last_pipeline_->workload().has_reference())
      conclude(Status::kUnchecked, kNoReference);
  } catch (const Interrupted&) {
    conclude(Status::kUnsupported,
             fmt::format("only {:.1f}% of one frame ran within --duration, so nothing could be checked",
                         100 * progress_.fraction.load()));
  } catch (const BeyondDevice& error) {
    conclude(Status::kUnsupported, error.what());
    result.bad_request = one.is_chosen_by_user;
  } catch (const UsageError&) {
    throw;
  } catch (...) {
    const Failure failure = current_failure();
    conclude(failure.status == ExitStatus::kDeviceFailed ? Status::kError
             : failure.status == ExitStatus::kWrong      ? Status::kFail
                                                         : Status::kUnsupported,
             failure.message);
    result.bad_request = failure.status == ExitStatus::kUsage && one.is_chosen_by_user;
  }

  // If a case was cut short, OpenCL may not have released its shared buffers, so they are not reused.
  if (result.status == Status::kUnsupported && !result.build_options.empty()) last_pipeline_.reset();
  // A kernel that wrote out of bounds may have damaged the inputs that the next case would reuse.
  if (std::ranges::any_of(result.stages, is_stray_write)) {
    last_pipeline_.reset();
    data_.reset();
  }
  return result;
}

/// The previous case's pipeline is kept until now, so that this case can reuse its input, and with the same
/// settings its shaders and textures too.
Pipeline& CaseRunner::next_pipeline(const Route& route, Prepared prepared, Fault fault) {
  if (last_pipeline_ && last_pipeline_->workload().outputs() != prepared.workload->outputs())
    last_pipeline_.reset();
  try {
    last_pipeline_ = std::make_unique<Pipeline>(drivers_, route, prepared, last_pipeline_.get());
  } catch (const BeyondDevice& refusal) {
    const bool needs_opengl =
        !prepared.workload->passes().empty() || options_.drivers.interop != kAuto || fault == Fault::kStale;
    if (needs_opengl || !suite_.may_skip_drawing) throw;
    prepared.warn(fmt::format("it was not drawn, and only the kernel stage was checked: {}", refusal.what()));
    last_pipeline_.reset();
    last_pipeline_ = std::make_unique<Pipeline>(drivers_, route, std::move(prepared), nullptr, Drawing::kOff);
  }
  return *last_pipeline_;
}

void CaseRunner::run_case(const Task& task, const Route& route, Fault fault, Result& result) {
  const Case& one = suite_.cases.at(task.number);
  if (result.api == kOpenGlApi && drivers_.gl() == nullptr)
    throw Unsupported("it computes in OpenGL, which --interop none leaves out");
  parent_.send(CurrentStep{"compiling"});
  Job job = fitted_to_canvas(one.job, options_.size);
  if (!job.input.empty() && !data_) data_ = load_input(job.input, job.raw, options_.frame);
  if (!job.input.empty()) job.data = data_;
  Prepared prepared = prepare(drivers_, std::move(job));
  if (suite_.command == "render") prepared.warn(describe_shown_part(prepared.workload->outputs()));
  Pipeline& pipeline = next_pipeline(route, std::move(prepared), fault);
  add_resolved(pipeline.prepared(), result);
  if (!pipeline.is_drawn()) result.interop = kNoRoute;
  Job asked = one.job;
  asked.settings.apply(pipeline.prepared().tuning);
  result.replay = replay_of(asked, result);

  parent_.send(CurrentStep{"running"});
  TimedResults timed(pipeline);
  const auto is_right = [&] { return first_failure(result.stages).empty(); };
  if (options_.duration) progress_.most_device_ms = 1000 * (options_.duration->count() + 0.5);
  {
    const Capture capture = capture_frame(pipeline, options_.frame, one.canvas, fault, progress_);
    progress_.most_device_ms = INFINITY;
    examine(capture, result);
    timed.accept(capture);
  }
  if (suite_.after_checks) suite_.after_checks(pipeline, task, result.stages);
  const bool is_simulation = one.job.scene->is_simulation;
  for (const std::int64_t frame :
       further_frames(pipeline.prepared(), is_simulation ? pipeline.simulated() : options_.frame)) {
    if (!is_right()) return;
    const Capture capture = capture_data(pipeline, frame, progress_);
    examine_further(capture, result);
    timed.accept(capture);
  }
  if (!is_right()) return;

  parent_.send(CurrentStep{"being timed"});
  Result with_times = result;
  benchmark(drivers_, pipeline, timed, suite_.timing, progress_, with_times);
  // One more frame is checked in all three stages, in case the timing broke the route or the drawing.
  if (with_times.frame_ms) {
    const Capture after = capture_frame(pipeline, timed.next_frame(), one.canvas, fault, progress_);
    add_failures(judge_.judge(after), fmt::format(" of frame {}, after the timing", after.frame),
                 result.stages);
  }
  if (is_right()) result = std::move(with_times);
}

void CaseRunner::examine(const Capture& capture, Result& result) {
  // Compressing a picture keeps one core busy for about as long as checking it takes them all.
  auto recording = std::async(std::launch::async, [&] { record_pictures(capture.shots); });
  std::vector<Finding> findings = judge_.judge(capture);
  recording.get();
  record(capture, findings, result);
  result.stages = checks_of(findings);
  result.fingerprint = capture.prepared.workload->fingerprint(progress_);
  for (const Reading& reading : capture.prepared.workload->readings(capture.computed, progress_)) {
    result.rates[std::string(reading.name)] = reading.value;
  }
}

void CaseRunner::examine_further(const Capture& capture, Result& result) {
  std::vector<Finding> findings = judge_.judge(capture);
  record(capture, findings, result);
  for (StageCheck& check : checks_of(findings)) {
    // A simulation continues from this driver's own results, so `compare` cannot use these numbers.
    if (capture.prepared.job.scene->is_simulation) check.file.clear();
    check.subject += fmt::format(" of frame {}", capture.frame);
    result.stages.push_back(std::move(check));
  }
}

void CaseRunner::record_pictures(const std::vector<Shot>& shots) {
  if (suite_.schedule.recording.empty()) return;
  std::map<std::string, std::future<std::string>> files;
  for (const Shot& shot : shots) {
    const std::string digest = digest_of(shot.picture.as());
    if (!shot.is_comparable || recorded_pictures_.contains(digest) || files.contains(digest)) continue;
    files[digest] = std::async(std::launch::async,
                               [&] { return record_picture(suite_.schedule.recording, shot.picture); });
  }
  for (auto& [digest, file] : files) recorded_pictures_.emplace(digest, file.get());
}

void CaseRunner::record(const Capture& capture, std::vector<Finding>& findings, Result& result) {
  const std::string& folder = suite_.schedule.recording;
  if (folder.empty()) return;
  // The first findings are those of the outputs, in order. An injected fault would not be reproduced.
  for (std::size_t output = 0; output < capture.computed.size() && result.reproducer.empty(); ++output) {
    const std::optional<Mismatch>& wrong = findings[output].check.verdict.first;
    if (!wrong || options_.fault != Fault::kNone) continue;
    const NamedFiles files = scene_reproducer(drivers_.device(), capture, output, *wrong);
    if (!files.empty()) record_reproducer(folder, result, files);
  }
  for (auto next_shot = capture.shots.begin(); auto& [check, errors, numbers] : findings) {
    throw_if_stopped();
    if (is_stray_write(check)) continue;
    if (check.failed()) check.error_map = record_picture(folder, errors.flat_colours());
    if (check.stage == kKernelStage && capture.prepared.workload->has_reference())
      check.file = record_numbers(folder, numbers.bytes());
    if (check.stage != kPixelStage) continue;
    if (next_shot++->is_comparable) check.file = recorded_pictures_.at(check.digest);
  }
}

}  // namespace clscope
