#include "commands/stress_monitor.hpp"

#include <algorithm>

#include "commands/status_line.hpp"
#include "engine/failure.hpp"
#include "platform/stop.hpp"
#include "report/formats.hpp"
#include "report/stress_formats.hpp"
#include "stress/tally.hpp"

namespace clscope {
namespace {

/// If the user stops the run when a worker has sent no heartbeat for this long, its device counts as hung.
constexpr Seconds kSuspiciousStall{5};
/// Of each result, as they are found. A card that has begun to fail may soon lock the machine up.
constexpr std::size_t kPrintedErrors = 3;

}  // namespace

Report StressMonitor::run() {
  {
    const std::scoped_lock lock(mutex_);
    start_worker();
  }
  StatusLine line;
  for (; !is_over(); std::this_thread::sleep_for(Seconds(0.05))) {
    std::unique_lock lock(mutex_);
    const auto errors = std::exchange(unprinted_errors_, {});
    const std::string progress = format_stress_line(report_);
    // A terminal blocks writes while it is paused, or on Windows while text in it is selected.
    lock.unlock();
    for (const std::string& error : errors) {
      line.show("");
      std::fputs(error.c_str(), stderr);
    }
    line.show_or_log(progress);
  }
  if (refusal_) throw Error(*refusal_);
  return report();
}

bool StressMonitor::is_over() {
  const std::scoped_lock lock(mutex_);
  if ((stop_requested() || is_finishing_early_) && report_.ending.empty()) {
    for (DeviceRun& device : devices_) {
      const Seconds stalled = device.since_heartbeat.elapsed();
      const bool is_hung = device.first_result && stalled > kSuspiciousStall;
      if (device.ending.empty())
        end(device, "the user",
            is_hung ? fmt::format("the device had hung for {:.0f} s, which is less than --timeout",
                                  stalled.count())
                    : "");
    }
  }
  return refusal_ || !report_.ending.empty();
}

Report StressMonitor::report() const {
  const std::scoped_lock lock(mutex_);
  Report report = report_;
  report.series = series_.samples();
  for (std::size_t place = 0; place < report.results.size(); ++place) {
    if (has_ramp(report, report.results[place].device)) continue;
    if (const auto slowdown = slowdown_of(report.series, place))
      report.results[place].rates["slowdown"] = *slowdown;
  }
  return report;
}

void StressMonitor::add_wrong_picture(const Report& rendering) {
  const std::scoped_lock lock(mutex_);
  Result& result = report_.results.emplace_back(rendering.results.front());
  result.label = "(the window's picture)";
  result.device = rendering.fact("cl_device");
  result.checks = result.errors = 1;
  result.frame_ms.reset();
  result.rates.clear();
}

void StressMonitor::start_worker() {
  devices_.emplace_back();
  threads_.emplace_back([this, number = devices_.size() - 1] {
    try {
      follow(number);
    } catch (const Interrupted&) {
      return;
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      const Failure failure = current_failure();
      if (failure.status == ExitStatus::kDeviceFailed)
        return end(devices_[number], "an error", failure.message);
      refusal_.emplace(failure.status, failure.message);
    }
  });
}

void StressMonitor::follow(std::size_t number) {
  Worker<StressProtocol> worker(options_.invocation.arguments);
  worker.send(number);
  // A worker reports a hung device itself, so this limit is for a worker that is stuck altogether.
  while (const auto reply = worker.receive(options_.timeout + Seconds(1.5))) {
    const std::scoped_lock lock(mutex_);
    DeviceRun& device = devices_[number];
    if (!report_.ending.empty()) return;
    if (std::holds_alternative<Heartbeat>(*reply)) device.since_heartbeat = {};
    if (const auto* system = std::get_if<StressSystem>(&*reply); system != nullptr && number == 0)
      take_system(*system);
    if (const auto* state = std::get_if<Report>(&*reply)) take_state(device, *state);
    if (!device.ending.empty()) return;
  }
  throw DeviceError("the driver {}", worker.how_it_ended());
}

void StressMonitor::take_system(const StressSystem& system) {
  report_.system = system.report.system;
  report_.system["cl_device_count"] = std::to_string(system.device_count);
  report_.libraries = system.report.libraries;
  report_.environment = system.report.environment;
  while (options_.drivers.device == kAllDevices && devices_.size() < system.device_count) start_worker();
}

void StressMonitor::take_state(DeviceRun& device, const Report& state) {
  if (!device.first_result) {
    device.first_result = report_.results.size();
    device.result_count = state.results.size();
    report_.results.resize(report_.results.size() + state.results.size());
  }
  const std::vector<Result> before = report_.results;
  std::ranges::copy(state.results, &report_.results[*device.first_result]);
  if (!state.levels.empty()) {
    std::erase_if(report_.levels,
                  [&](const LoadLevel& level) { return level.device == state.levels[0].device; });
    report_.levels.insert(report_.levels.end(), state.levels.begin(), state.levels.end());
    std::ranges::stable_sort(report_.levels, {}, &LoadLevel::device);
  }
  std::string rows;
  for (Sample sample : state.series) {
    sample.result += *device.first_result;
    const Result& result = report_.results[sample.result];
    for (std::size_t place = before[sample.result].error_log.size(); place < result.error_log.size();
         ++place) {
      const StressError& error = result.error_log[place];
      rows += series_csv_row(report_, sample, &error);
      if (place < kPrintedErrors)
        unprinted_errors_.push_back(fmt::format("Error on {}: {}\n", result.device, describe(error)));
    }
    rows += series_csv_row(report_, sample);
    series_.add(sample);
    std::erase_if(report_.series, [&](const Sample& older) { return older.result == sample.result; });
    report_.series.push_back(sample);
  }
  if (!csv_ && !options_.reports.csv.empty()) csv_.emplace(options_.reports.csv).append(series_csv_header());
  if (csv_) csv_->append(rows);
  if (!state.ending.empty()) end(device, state.ending, state.trouble);
}

void StressMonitor::end(DeviceRun& device, const std::string& ending, const std::string& trouble) {
  device.ending = ending;
  if (!trouble.empty()) {
    report_.trouble = report_.trouble.empty() ? trouble : report_.trouble + "; " + trouble;
    for (Result& result :
         std::span(report_.results).subspan(device.first_result.value_or(0), device.result_count)) {
      result.reason =
          result.status == Status::kFail ? fmt::format("{}; and then {}", result.reason, trouble) : trouble;
      result.status = Status::kError;
    }
  }
  // One device that fails leaves the others running, unless the user asked otherwise.
  const bool ends_all =
      ending == "--max-temp" || (options_.stop_on_error && (ending == "--stop-on-error" || !trouble.empty()));
  if (ends_all || std::ranges::none_of(devices_, &std::string::empty, &DeviceRun::ending))
    report_.ending = ending;
}

}  // namespace clscope
