#include <algorithm>
#include <cmath>
#include <mutex>
#include <thread>

#include "commands/stress_monitor.hpp"
#include "compute/driver_build.hpp"
#include "engine/failure.hpp"
#include "engine/job_record.hpp"
#include "platform/clock.hpp"
#include "platform/stop.hpp"
#include "scenes/sketch/lookup.hpp"
#include "stress/scene_load.hpp"
#include "stress/sensors.hpp"
#include "stress/tally.hpp"

namespace clscope {
namespace {

/// Of each result. Later errors are only counted.
constexpr std::size_t kMostLoggedErrors = 100;
/// The share of a scene's time that checking memory gets.
constexpr double kMemoryShare = 0.1;
/// What a sketch is held against without --against.
constexpr const char* kOwnFirstResult = "its own first result";

class StressWorker {
 public:
  explicit StressWorker(const StressOptions& options)
      : options_(options), duration_(options.length().value_or(Seconds(3e7))) {}

  void run() {
    try {
      set_up(parent_.receive());
      load();
    } catch (const Interrupted&) {
      end("--duration");
    } catch (...) {
      const Failure failure = current_failure();
      if (!since_start_) return parent_.refuse(failure.status, failure.message);
      end("an error", failure.message);
    }
  }

 private:
  struct Track {
    std::size_t result = 0;
    std::string hardware;        ///< What its errors are blamed on.
    std::unique_ptr<Load> load;  ///< Null for a part of the mixed load.
    double share = 1;
    Tally tally;
  };

  void set_up(std::size_t number) {
    const std::set<std::string> own_libraries = loaded_libraries();
    const bool is_one_of_all = options_.drivers.device == kAllDevices;
    const std::vector<DeviceInfo> devices = is_one_of_all ? usable_among(list_devices()) : list_devices();
    const DeviceInfo info =
        is_one_of_all ? devices.at(number) : choose_device(devices, options_.drivers.device, {});
    const Sources sources = options_.drivers.sources();
    const Report system{.system = describe(info, sources),
                        .libraries = driver_libraries(own_libraries),
                        .environment = driver_environment()};
    parent_.send(StressSystem{system, devices.size()});

    sensors_ = nvml_sensors(info);
    if (!sensors_) sensors_ = sysfs_sensors(info);
    if (options_.max_temperature && !sensors_().numbers.contains(kTemperature.name)) {
      throw UsageError("--max-temp needs a sensor, and {} has no temperature sensor that clscope can read",
                       info.name);
    }
    device_.emplace(info, sources);
    against_ = open_second_device(options_.drivers, *device_);
    const std::vector<Job> jobs = stress_jobs(options_);
    for (const Job& job : jobs) add_scene(job);
    if (jobs.empty()) {
      add_mixed_load();
    } else if (options_.memory) {
      add_memory();
    }
    for (Result& result : state_.results) {
      result.device = is_one_of_all ? fmt::format("{}: {}", info.index, info.name) : info.name;
      result.checks = result.errors = 0;
    }
  }

  /// A load that this device cannot run is reported as unsupported, and the other loads and devices go on.
  void add_track(Result result, const std::function<Track(Result&)>& make) {
    try {
      tracks_.push_back(make(result));
      tracks_.back().result = state_.results.size();
    } catch (const Error& error) {
      const bool is_beyond = dynamic_cast<const BeyondDevice*>(&error) != nullptr;
      if (error.status() != ExitStatus::kNothingRan && !(is_beyond && options_.drivers.device == kAllDevices))
        throw;
      result.status = Status::kUnsupported;
      result.reason = error.what();
    }
    state_.results.push_back(std::move(result));
  }

  void add_scene(Job job) {
    job.input_frame = options_.frame;
    // A simulation repeats its first steps.
    const std::int64_t frame = job.scene->is_simulation ? 0 : options_.frame;
    add_track(result_for(job, frame), [&](Result& result) {
      const Prepared prepared =
          prepare(*device_, fitted_to_canvas(job, options_.size), load_tunings(), nullptr, against_.get());
      add_resolved(prepared, result);
      if (!prepared.workload->has_reference()) result.against = kOwnFirstResult;
      const Sampling sampling{std::min(Sampling().seconds, duration_.count() / 4), job.seed};
      // A scene's result passes through several kinds of unit, and any of them may have damaged it.
      const Variant* variant = job.scene->find_variant(result.variant);
      const bool uses_matrix_units = variant != nullptr && variant->needs_fast_matrix_units;
      return Track{.hardware = uses_matrix_units ? "matrix units, arithmetic units or memory"
                                                 : "arithmetic units or memory",
                   .load = std::make_unique<SceneLoad>(*device_, prepared, frame, options_.fault, sampling)};
    });
  }

  void add_memory() {
    add_track({.scene = "memory"}, [&](Result& result) {
      auto load = std::make_unique<MemoryLoad>(*device_, *options_.memory, progress_);
      load->describe_in(result);
      return Track{.hardware = "memory", .load = std::move(load), .share = kMemoryShare};
    });
  }

  void add_mixed_load() {
    const MixedLoad::Request request{options_.memory, options_.selection.seed, options_.fault,
                                     options_.faulty_unit};
    for (const MixedLoad::Unit unit : {MixedLoad::kArithmetic, MixedLoad::kMatrix, MixedLoad::kMemory}) {
      add_track({.scene = "mixed"}, [&](Result& result) {
        if (!mixed_) mixed_.emplace(*device_, request, progress_);
        result = mixed_->result_for(unit);
        return Track{.hardware = mixed_->hardware_of(unit)};
      });
      if (!mixed_) return;
    }
  }

  void load() {
    {
      const std::scoped_lock lock(mutex_);
      since_start_.emplace();
    }
    if (tracks_.empty()) return end("the lack of anything to run");
    request_stop_after(duration_);
    for (since_turn_ = {};;) {
      const int errors = mixed_ ? take_mixed_turn() : take_next_turn();
      if (errors > 0 && options_.stop_on_error) return end("--stop-on-error");
      if (share_of_frames() >= 1) return end("--frames");
    }
  }

  /// How much of --frames the slowest load has done.
  [[nodiscard]] double share_of_frames() const {
    if (!options_.frames) return 0;
    double least = INFINITY;
    for (const Track& track : tracks_) {
      if (track.share == 1) least = std::min(least, track.tally.frames() / *options_.frames);
    }
    return least;
  }

  /// Gives a turn to the load that has had the least time, and returns its errors.
  int take_next_turn() {
    Track& track = *std::ranges::min_element(
        tracks_, {}, [](const Track& one) { return one.tally.wall_ms() / one.share; });
    const Turn turn = track.load->take_turn(progress_);
    const std::scoped_lock lock(mutex_);
    count(track, turn, std::exchange(since_turn_, {}).ms());
    return turn.errors;
  }

  int take_mixed_turn() {
    const int units = device_->info().compute_units;
    const double done = std::max(since_start_->elapsed() / duration_, share_of_frames());
    const MixedLoad::Turns turns =
        mixed_->take_turn(options_.load.value_or(LoadPlan()).busy_units(units, done), progress_);
    const std::scoped_lock lock(mutex_);
    const double wall_ms = std::exchange(since_turn_, {}).ms();
    // Even a level that is shorter than the time between two samples gets a reading.
    if (!levels_.all().empty() && levels_.all().back().busy_units != turns.busy_units)
      levels_.add_reading(sensors_(), since_start_->elapsed().count());
    int errors = 0;
    for (std::size_t unit = 0; unit < tracks_.size(); ++unit) {
      const Turn& turn = turns.of_unit.at(unit);
      levels_.add_work(turns.busy_units, units, since_start_->elapsed().count(), std::ssize(turn.passes),
                       turn.errors);
      count(tracks_[unit], turn, wall_ms);
      errors += turn.errors;
    }
    return errors;
  }

  void count(Track& track, const Turn& turn, double wall_ms) {
    const double seconds = since_start_->elapsed().count();
    track.tally.add(turn, wall_ms, seconds);
    std::vector<StressError>& log = state_.results[track.result].error_log;
    if (turn.errors == 0 || log.size() == kMostLoggedErrors) return;
    StressError& error = log.emplace_back(first_error_of(turn));
    error.seconds = seconds;
    error.unit = track.hardware;
    error.load_percent = load_percent();
    error.sensors = sensors_();
  }

  [[nodiscard]] std::optional<double> load_percent() const {
    return levels_.all().empty() ? std::nullopt : std::optional(levels_.all().back().load_percent);
  }

  void end(const std::string& ending, const std::string& trouble = "") {
    const std::scoped_lock lock(mutex_);
    send_state(ending, trouble);
  }

  /// On a thread of its own, so that sensors are still read, and a hang noticed, while the device is stuck.
  void watch(const std::stop_token& stop) {
    const Seconds interval = std::clamp(duration_ / 40, Seconds(0.1), Seconds(1));
    for (StallTimer watched; sleep_unless_stopped(stop, interval);) {
      const Seconds stalled = watched.after(interval);
      const std::scoped_lock lock(mutex_);
      if (!since_start_) continue;
      if (stalled < options_.timeout) {
        send_state();
      } else {
        send_state("the watchdog", fmt::format("{} hung for {:g} s{}", device_->info().name,
                                               options_.timeout.count(), kAdviceOnAHang));
      }
    }
  }

  void send_state(const std::string& ending = "", const std::string& trouble = "") {
    if (!state_.ending.empty()) return;
    state_.ending = ending;
    state_.trouble = trouble;
    const SensorValues sensors = sensors_();
    const auto temperature = sensors.numbers.find(kTemperature.name);
    if (temperature != sensors.numbers.end())
      hottest_ = std::max(hottest_.value_or(temperature->second), temperature->second);
    if (options_.max_temperature && trouble.empty() &&
        (temperature == sensors.numbers.end() || hottest_ > options_.max_temperature)) {
      state_.ending = "--max-temp";
      state_.trouble = device_->info().name + (hottest_ > options_.max_temperature
                                                   ? fmt::format(" reached {:.0f} °C", *hottest_)
                                                   : " lost its temperature sensor");
    }

    levels_.add_reading(sensors, since_start_->elapsed().count());
    state_.levels = levels_.all();
    for (LoadLevel& level : state_.levels) level.device = state_.results.front().device;
    state_.series.clear();
    for (Track& track : tracks_) {
      Result& result = state_.results[track.result];
      track.tally.write_to(result);
      if (result.status == Status::kPass && result.against == kOwnFirstResult) {
        result.status = Status::kUnchecked;
        result.reason = "every pass equalled its own first result, but nothing says that the first was right";
      }
      if (hottest_) result.rates["max_temperature_c"] = *hottest_;
      Sample& sample = state_.series.emplace_back(track.tally.take_sample());
      sample.seconds = since_start_->elapsed().count();
      sample.result = track.result;
      sample.sensors = sensors;
      sample.load_percent = load_percent();
    }
    parent_.send(state_);
  }

  const StressOptions& options_;
  Seconds duration_;
  Parent<StressProtocol> parent_;
  Progress progress_;
  std::optional<Device> device_;
  std::unique_ptr<Device> against_;
  std::optional<MixedLoad> mixed_;
  Stopwatch since_turn_;
  SensorReader sensors_;
  std::mutex mutex_;  ///< Once the run has started, it guards all that follows.
  std::optional<Stopwatch> since_start_;
  std::optional<double> hottest_;
  std::vector<Track> tracks_;
  Levels levels_;
  Report state_;
  std::jthread heartbeat_ = parent_.start_heartbeat(progress_);
  std::jthread watcher_{[this](const std::stop_token& stop) { watch(stop); }};
};

}  // namespace

ExitStatus stress_one_device(const StressOptions& options) {
  StressWorker(options).run();
  return ExitStatus::kPass;
}

}  // namespace clscope
