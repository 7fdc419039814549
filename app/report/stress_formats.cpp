#include "report/stress_formats.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/text.hpp"
#include "report/formats.hpp"

namespace clscope {
namespace {

/// Of each result. The other reports have the whole log.
constexpr std::size_t kErrorsInSummary = 3;

/// One of the result's rates, formatted, or `otherwise`.
std::string rate_or(const Result& result, const char* name, const char* format, double scale,
                    const char* otherwise) {
  return result.rates.contains(name) ? fmt::format(fmt::runtime(format), scale * result.rates.at(name))
                                     : otherwise;
}

std::string summary_of(const Result& result, bool is_ramp) {
  std::string text = fmt::format("{} on {}: {}\n", result.title(), result.device, name_of(result.status));
  const auto line = [&](const char* label, const std::string& value) {
    if (!value.empty()) text += fmt::format("  {:<13}{}\n", label, value);
  };
  line("why", result.reason);
  line("note", result.warning);
  line("held against", result.against);
  if (!result.frame_ms) return text;
  line("checks", fmt::format("{}, with {} errors", *result.checks, *result.errors));
  line("first error", rate_or(result, "first_error_s", "after {:.1f} s", 1, "none"));
  for (std::size_t place = 0; place < std::min(result.error_log.size(), kErrorsInSummary); ++place)
    line("error", describe(result.error_log[place]));
  line("filled", rate_or(result, "memory_bytes", "{:.0f} MiB", 0x1p-20, ""));
  line("rate", describe_rate(result, result.rates.at("frames_per_s")));
  line("slow-down", rate_or(result, "slowdown", "{:+.1f}% from start to end", 100,
                            is_ramp ? "" : "too short a run to tell"));
  line("frame ms", fmt::format("min {}, median {}, p99 {}, max {}", format_ms(result.frame_ms->min),
                               format_ms(result.frame_ms->median), format_ms(result.frame_ms->p99),
                               format_ms(result.rates.at("max_frame_ms"))));
  line("device busy", rate_or(result, "busy_share", "{:.1f}%", 100, "") +
                          rate_or(result, "check_share", ", of which checking {:.1f}%", 100, ""));
  line("hottest", rate_or(result, "max_temperature_c", "{:.0f} °C", 1, "no sensor"));
  return text;
}

std::string table_of(const std::vector<LoadLevel>& levels) {
  std::vector<Row> rows{{"device", "load", "compute units", "seconds", "checks", "errors", "clock", "power",
                         "of its limit", "temperature"}};
  const bool has_one_device =
      std::ranges::count(levels, levels.front().device, &LoadLevel::device) == std::ssize(levels);
  for (const LoadLevel& level : levels) {
    const auto mean = [&](const SensorKind& kind) {
      return level.sensors.of(kind) ? describe_sensor(level.sensors, kind) : "missing";
    };
    const std::optional<double> power = level.sensors.of(kPower);
    const std::optional<double> limit = level.sensors.of(kPowerLimit);
    rows.push_back({has_one_device ? "" : level.device, fmt::format("{:.0f}%", level.load_percent),
                    fmt::format("{} of {}", level.busy_units, level.compute_units),
                    fmt::format("{:.1f}", level.seconds), std::to_string(level.checks),
                    std::to_string(level.errors), mean(kClock), mean(kPower),
                    power && limit ? fmt::format("{:.1f}%", 100 * *power / *limit) : "", mean(kTemperature)});
  }
  return format_table(rows);
}

std::string describe_throttle(const SensorValues& sensors) {
  return !sensors.throttle           ? "throttle missing"
         : sensors.throttle->empty() ? "not throttled"
                                     : "throttled: " + *sensors.throttle;
}

}  // namespace

std::string format_clock(double seconds) {
  const std::int64_t whole = std::llround(seconds);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

double elapsed_seconds(const Report& report) {
  return report.series.empty() ? 0 : report.series.back().seconds;
}

std::int64_t total_errors(const Report& report) {
  std::int64_t errors = 0;
  for (const Result& result : report.results) errors += result.errors.value_or(0);
  return errors;
}

bool has_ramp(const Report& report, const std::string& device) {
  return std::ranges::count(report.levels, device, &LoadLevel::device) > 1;
}

std::string count_of(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string describe_sensor(const SensorValues& sensors, const SensorKind& kind) {
  if (!sensors.numbers.contains(kind.name)) return fmt::format("{} missing", kind.label);
  return fmt::format("{:.0f} {}", sensors.numbers.at(kind.name), kind.unit);
}

std::string describe_sensors(const SensorValues& sensors) {
  return join({describe_sensor(sensors, kTemperature), describe_sensor(sensors, kClock),
               describe_sensor(sensors, kPower)});
}

std::string describe_bits(const StressError& error) {
  const std::vector<int>& bits = error.bits;
  if (bits.empty()) return "no word to compare";
  std::vector<std::string> runs;
  for (std::size_t first = 0, last = 0; first < bits.size(); first = ++last) {
    while (last + 1 < bits.size() && bits[last + 1] == bits[last] + 1) ++last;
    runs.push_back(first == last ? std::to_string(bits[first])
                                 : fmt::format("{}-{}", bits[first], bits[last]));
  }
  return (bits.size() == 1 ? "bit " : "bits ") + join(runs);
}

std::string describe(const StressError& error) {
  return fmt::format("{}, after {:.1f} s{}: {}; {}", error.unit, error.seconds,
                     error.load_percent ? fmt::format(" at {:.0f}% load", *error.load_percent) : "",
                     error.bits.empty() ? error.what
                                        : fmt::format("{} differed, {} for {}", describe_bits(error),
                                                      error.actual, error.expected),
                     describe_sensors(error.sensors));
}

std::string describe_load(const LoadLevel& level) {
  return fmt::format("{:.0f}%, {} of {}", level.load_percent, level.busy_units,
                     count_of(level.compute_units, "compute unit"));
}

std::string describe_outcome(const LoadLevel& level) {
  return fmt::format("{} in {} over {:.1f} s; {}", count_of(level.errors, "error"),
                     count_of(level.checks, "check"), level.seconds, describe_sensors(level.sensors));
}

std::string describe_rate(const Result& result, double frames_per_s) {
  // Each byte of memory is read and written.
  const double bytes = 2 * result.rate("memory_bytes");
  const double billions = (bytes + result.rate("operations_per_frame")) * frames_per_s * 1e-9;
  if (billions == 0) return format_ms(frames_per_s) + " frames/s";
  const bool is_trillions = billions >= 999.5;
  return fmt::format("{} {}{}/s", format_ms(is_trillions ? billions / 1000 : billions),
                     is_trillions ? 'T' : 'G', bytes > 0 ? "B" : "FLOP");
}

const Sample* newest_sample(const Report& report, std::size_t result) {
  const auto newest = std::find_if(report.series.rbegin(), report.series.rend(),
                                   [&](const Sample& sample) { return sample.result == result; });
  return newest == report.series.rend() ? nullptr : &*newest;
}

std::string format_stress_line(const Report& report) {
  if (report.series.empty()) return "Starting";
  std::vector<std::string> devices;
  std::set<std::string> seen;
  for (std::size_t place = 0; place < report.results.size(); ++place) {
    const Sample* sample = newest_sample(report, place);
    if (sample == nullptr || !seen.insert(report.results[place].device).second) continue;
    const std::string work = sample->load_percent ? fmt::format("{:.0f}% load", *sample->load_percent)
                             : sample->rate       ? format_ms(*sample->rate) + " frames/s"
                                                  : "working";
    devices.push_back(join({work, describe_sensors(sample->sensors), describe_throttle(sample->sensors)}));
  }
  return fmt::format("{}  {} errors  {}", format_clock(elapsed_seconds(report)), total_errors(report),
                     join(devices, " | "));
}

std::string format_stress_summary(const Report& report) {
  std::string text;
  for (const Result& result : report.results)
    text += summary_of(result, has_ramp(report, result.device)) + '\n';
  if (!report.levels.empty()) text += table_of(report.levels) + '\n';
  const Status status = report.status();
  const char* verdict = status == Status::kPass ? "Passed"
                        : status == Status::kUnchecked
                            ? "No errors, but a sketch was held only against its own first result"
                        : status == Status::kFail  ? "FAILED: wrong results"
                        : status == Status::kError ? "FAILED"
                                                   : "Nothing was checked";
  return text + fmt::format("{}{}. Ended after {} by {}.\n", verdict,
                            report.trouble.empty() ? "" : ": " + report.trouble,
                            format_clock(elapsed_seconds(report)), report.ending);
}

std::string format_stress_html(const Report& report) {
  return format_page("stress", format_json(report, true));
}

}  // namespace clscope
