#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <optional>
#include <thread>

#include "commands/cases.hpp"
#include "platform/standard_streams.hpp"
#include "platform/stop.hpp"
#include "stress/levels.hpp"
#include "stress/mixed_load.hpp"
#include "stress/tally.hpp"

namespace clscope {

/// What --device takes to mean every device.
constexpr std::string_view kAllDevices = "all";

struct StressOptions : CaseOptions {
  bool window = false;
  bool full_screen = false;
  bool large_text = false;
  bool stop_on_error = false;
  std::optional<double> max_temperature;
  std::optional<MemoryAmount> memory;
  std::optional<LoadPlan> load;
  std::optional<MixedLoad::Unit> faulty_unit;

  void add_flags(const Flags& flags);
  /// How long the run lasts, unless only --frames limits it.
  [[nodiscard]] std::optional<Seconds> length() const;
};

/// The jobs that a stress run loads each device with, or none if it runs the mixed load. Throws UsageError.
std::vector<Job> stress_jobs(const StressOptions& options);

/// A stress worker's first reply.
struct StressSystem {
  Report report;  ///< It describes the device, the libraries and the environment.
  std::size_t device_count = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StressSystem, report, device_count)

/// The parent sends the worker's number, which with --device all is its device's. After the system, the
/// worker sends a Report of its results and newest samples a few times a second. The last has an `ending`.
struct StressProtocol {
  using Request = std::size_t;
  using Reply = std::variant<StressSystem, Report, Heartbeat>;
};

/// The worker's side: loads one device until the run ends.
ExitStatus stress_one_device(const StressOptions& options);

/// Runs a stress worker for each device, and gathers what they say. It calls no driver, so it outlives any
/// that hangs. The workers are killed when it is destroyed.
class StressMonitor {
 public:
  explicit StressMonitor(const StressOptions& options) : options_(options) {}
  ~StressMonitor() { request_stop(); }
  StressMonitor(const StressMonitor&) = delete;
  StressMonitor& operator=(const StressMonitor&) = delete;

  /// Shows the live line until the run ends, and returns its report. Throws if no worker got started.
  Report run();
  /// Ends the run as Ctrl+C would, but not the process. Any thread may call it.
  void finish_early() { is_finishing_early_ = true; }
  [[nodiscard]] bool is_finishing_early() const { return is_finishing_early_; }
  /// Before run(), fails the run with what `render` reported about the window's picture.
  void add_wrong_picture(const Report& rendering);
  /// The run so far. Any thread may call it.
  [[nodiscard]] Report report() const;

 private:
  struct DeviceRun {
    std::optional<std::size_t> first_result;
    std::size_t result_count = 0;
    std::string ending;
    Stopwatch since_heartbeat;
  };

  void start_worker();
  void follow(std::size_t number);
  void take_system(const StressSystem& system);
  void take_state(DeviceRun& device, const Report& state);
  void end(DeviceRun& device, const std::string& ending, const std::string& trouble);
  [[nodiscard]] bool is_over();

  const StressOptions& options_;
  mutable std::mutex mutex_;
  Report report_{.command = "stress"};  ///< Its series has only the newest samples.
  Series series_;
  std::vector<std::string> unprinted_errors_;
  std::atomic<bool> is_finishing_early_ = false;
  std::optional<Error> refusal_;
  std::optional<LiveFile> csv_;
  std::deque<DeviceRun> devices_;
  std::deque<std::jthread> threads_;
};

}  // namespace clscope
