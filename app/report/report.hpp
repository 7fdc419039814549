#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/check.hpp"
#include "core/feature_outcome.hpp"
#include "core/statistics.hpp"
#include "platform/error.hpp"

namespace clscope {

/// The version of the JSON report and of the recording around it.
constexpr int kReportFormat = 1;

using Facts = std::map<std::string, std::string>;
using ParamValue = std::variant<int, double, std::string>;
using Params = std::map<std::string, ParamValue>;

/// kUnchecked ran and showed no fault, but nothing says whether its numbers are right.
enum class Status { kPass, kFail, kUnsupported, kError, kUnchecked };
constexpr std::array<std::string_view, 5> kStatusNames{"pass", "fail", "unsupported", "error", "unchecked"};
constexpr std::string_view name_of(Status status) {
  return kStatusNames.at(static_cast<std::size_t>(status));
}

constexpr const char* kKernelStage = "kernel";
constexpr const char* kInteropStage = "interop";
constexpr const char* kPixelStage = "pixels";
/// The route of a case that was too large to draw.
constexpr const char* kNoRoute = "none";
/// The subject of the picture that is drawn with a case's look unchanged.
constexpr std::string_view kOwnLook = "main view";
/// The subject of the check that kernels write nothing but their outputs. It is listed only when it fails.
constexpr const char* kOtherMemory = "other memory";

/// The comparison of one array with its reference.
struct StageCheck {
  std::string stage;
  std::string subject;  ///< The output, or for pixels the changes to the look.
  Verdict verdict;
  bool skipped = false;
  std::string note;       ///< Why it was skipped, or what a failure means, where that is known.
  std::string digest;     ///< A hash of all the array's bytes.
  std::string file;       ///< In a recording, the picture or the sample of numbers.
  std::string error_map;  ///< In a recording, a picture of where a failed check went wrong.

  /// Makes a check that failed for some other reason than a wrong number.
  static StageCheck failure(const char* stage, const char* subject, const std::string& why) {
    return {.stage = stage, .subject = subject, .verdict = {.wrong = 1}, .note = why};
  }

  [[nodiscard]] bool failed() const { return !skipped && !verdict.passed(); }
  /// "1 of 12 numbers are wrong; ...".
  [[nodiscard]] std::string problem() const;
  /// "kernel stage, normals: 1 of 12 numbers are wrong; ...".
  [[nodiscard]] std::string describe() const;
};

/// The first failure in words, or nothing if there is none.
std::string first_failure(const std::vector<StageCheck>& checks);

/// Starts the reason of a case that the run ended before.
constexpr std::string_view kNotRun = "not run: ";

/// The `scene` of the driver checks, of generated programs, and of the user's own tests in piglit's format.
/// All three are checks, and are named by the parameter `kCheckParam`.
constexpr const char* kFeaturesScene = "features";
constexpr const char* kProgramsScene = "programs";
constexpr const char* kTestsScene = "tests";
constexpr const char* kCheckParam = "check";

/// How a driver's process died or stopped answering. Whatever is not known is empty.
struct Crash {
  std::string step;     ///< Such as "compiling" or "running".
  std::string library;  ///< The file that held the failing instruction.
  std::string output;   ///< The last that the driver printed.
  bool is_hang = false;
};

/// Of a case that was run more than once.
struct Repeats {
  int runs = 0;
  int failed = 0;
};

struct SensorKind {
  const char* name;
  const char* label;
  const char* unit;
};
constexpr SensorKind kTemperature{"temperature_c", "temperature", "°C"};
constexpr SensorKind kClock{"clock_mhz", "clock", "MHz"};
constexpr SensorKind kMemoryClock{"memory_clock_mhz", "memory clock", "MHz"};
constexpr SensorKind kPower{"power_w", "power", "W"};
constexpr SensorKind kUtilisation{"utilisation_percent", "utilisation", "%"};
constexpr SensorKind kPowerLimit{"power_limit_w", "power limit", "W"};
/// Those that change during a run.
inline constexpr std::array kSensorKinds{kTemperature, kClock, kMemoryClock, kPower, kUtilisation};

/// A sensor that is missing has no entry.
struct SensorValues {
  std::map<std::string, double> numbers;
  std::optional<std::string> throttle;  ///< Why the clocks are held down; empty if they are not.

  [[nodiscard]] std::optional<double> of(const SensorKind& kind) const {
    return numbers.contains(kind.name) ? std::optional(numbers.at(kind.name)) : std::nullopt;
  }
};

/// A wrong result in a stress run, and the state of the device when it was found.
struct StressError {
  double seconds = 0;
  std::string unit;  ///< The kind of unit that made it, such as "matrix units".
  std::string what;
  /// One wrong word as "0x3f800000", what it should be, and the bits in which they differ, where 0 is the
  /// lowest. All are empty if the work was not done at all.
  std::string actual;
  std::string expected;
  std::vector<int> bits;
  std::optional<double> load_percent;
  SensorValues sensors;
};

/// The part of a stress run for which a device kept a given number of its compute units busy.
struct LoadLevel {
  std::string device;
  double load_percent = 0;
  int busy_units = 0;
  int compute_units = 0;
  double seconds = 0;
  std::int64_t checks = 0;
  std::int64_t errors = 0;
  SensorValues sensors;  ///< Their means.
};

/// One case: a check, or a scene with given settings, a variant and a route.
struct Result {
  std::string scene;
  std::string variant;
  std::string api = "opencl";
  std::string interop;
  std::string label;  ///< The settings that are not defaults, for people.
  Params params;
  std::vector<std::string> automatic;  ///< Which of the params were left to the program.
  Params look;
  std::string input;
  std::string raw;
  std::string input_digest;
  std::string size;
  std::uint32_t seed = 1;
  std::int64_t frame = 0;
  std::string replay;
  std::string against;  ///< What a sketch was held against, if anything.

  Status status = Status::kError;
  std::string reason;
  std::string warning;
  std::string limit;         ///< Of `bench --max-size`: why no larger size ran.
  bool bad_request = false;  ///< It is unsupported because of a value that the user chose.
  std::vector<std::string> build_options;
  std::vector<StageCheck> stages;
  std::optional<Statistics> kernel_ms;
  std::optional<Statistics> frame_ms;
  std::optional<Statistics> end_to_end_ms;
  std::map<std::string, double> baselines;
  std::map<std::string, double> rates;
  Facts fingerprint;

  std::string kept_name;                  ///< See keep_name().
  std::optional<FeatureOutcome> outcome;  ///< Of a check that ran to its end.
  std::optional<Crash> crash;
  std::optional<Repeats> repeats;
  std::string reproducer;            ///< In a recording, the file or folder that fails without clscope.
  bool is_expected_failure = false;  ///< It failed, and is listed as a known failure.
  bool is_unexpected_pass = false;   ///< It passed, and is listed as a known failure.

  // Of `stress` only.
  std::string device;
  std::optional<std::int64_t> checks;
  std::optional<std::int64_t> errors;
  std::vector<StressError> error_log;  ///< The earliest errors.

  /// One of `rates`, or 0.
  [[nodiscard]] double rate(const std::string& name) const {
    return rates.contains(name) ? rates.at(name) : 0;
  }
  /// Whether all that a step reads and writes fits in the device's cache, so that it did not time the memory.
  [[nodiscard]] bool fits_in_cache() const;
  [[nodiscard]] bool was_reached() const { return !reason.starts_with(kNotRun); }
  [[nodiscard]] bool is_check() const { return params.contains(kCheckParam); }
  /// Whether it gave a wrong result or an error, expected or not.
  [[nodiscard]] bool has_failed() const { return status == Status::kFail || status == Status::kError; }
  /// Whether it ran to its end and showed no fault. It is known to be right only if its status is kPass.
  [[nodiscard]] bool ran_cleanly() const { return status == Status::kPass || status == Status::kUnchecked; }
  /// Whether it both failed and passed. Its status is then that of the failure.
  [[nodiscard]] bool is_flaky() const {
    return repeats && repeats->failed > 0 && repeats->failed < repeats->runs;
  }
  /// What --only, --skip and --known match: "integer/mad_sat/long", or "nlm/tuned/copy/search=21". That of
  /// a scene's case has no comma or space.
  [[nodiscard]] std::string name() const;
  /// Keeps name() as it is now. Call it before the variant, route or label take the values that `auto` chose.
  void keep_name() { kept_name = name(); }
  /// Sets the outcome, status and reason of a check. One that compared nothing is an error.
  void conclude(FeatureOutcome found);
  /// Counts another run of the same case. The result becomes that of the first run with the worst status.
  void add_repeat(Result again);
  /// "nlm tuned copy search=21", or the name of a check.
  [[nodiscard]] std::string title() const;
  /// The params and the look as they were asked for, with "auto" where the program chose.
  [[nodiscard]] Facts chosen_settings() const;
  /// How many buffers held each array.
  [[nodiscard]] std::string parts() const;
};

/// A check that has not run yet. `scene` is kFeaturesScene, kProgramsScene or kTestsScene.
Result result_for_check(std::string_view scene, const std::string& name, std::uint32_t seed);

/// One result of a stress run at one moment.
struct Sample {
  double seconds = 0;
  std::size_t result = 0;      ///< Its place in the report.
  std::optional<double> rate;  ///< Frames a second since the sample before, if any work was finished.
  std::int64_t checks = 0;
  std::int64_t errors = 0;
  SensorValues sensors;
  std::optional<double> load_percent;  ///< Of the mixed load.
};

struct Report {
  std::string command;
  Facts system;
  Facts libraries;    ///< Each driver library that was loaded, by path, with a digest of its file.
  Facts environment;  ///< The variables that steer drivers.
  std::vector<Result> results;
  std::string trouble;  ///< Why the run ended early, if it did.
  std::string ending;   ///< What ended a stress run.
  std::vector<Sample> series;
  std::vector<LoadLevel> levels;

  /// One of `system`, or nothing.
  [[nodiscard]] std::string fact(const std::string& name) const;
  /// Says what has to go through host memory and why, starting with the route's name. Empty if nothing does.
  [[nodiscard]] std::string route_note() const;
  [[nodiscard]] int count(Status status) const;
  /// The worst status of any result, where an expected failure counts as a pass. A report in which nothing
  /// ran is unsupported, and never passes.
  [[nodiscard]] Status status() const;
  [[nodiscard]] ExitStatus exit_status() const;
};

std::string to_string(const ParamValue& value);

}  // namespace clscope
