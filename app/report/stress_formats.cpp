
#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "report/formats.hpp"

namespace clscope {
namespace {

/// One of the result's rates, formatted, or `otherwise`.
std::string rate_or(const Result& result, const char* name, const char* format, double scale,
                    const char* otherwise) {
  return result.rates.contains(name) ? fmt::format(fmt::runtime(format), scale * result.rates.at(name))
                                     : otherwise;
}

std::string summary_of(const Result& result) {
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
  line("filled", rate_or(result, "memory_bytes", "{:.0f} MiB", 0x1p-20, ""));
  line("rate", format_ms(result.rates.at("frames_per_s")) + " frames/s");
  line("slow-down",
       rate_or(result, "slowdown", "{:+.1f}% from start to end", 100, "too short a run to tell"));
  line("frame ms", fmt::format("min {}, median {}, p99 {}, max {}", format_ms(result.frame_ms->min),
                               format_ms(result.frame_ms->median), format_ms(result.frame_ms->p99),
                               format_ms(result.rates.at("max_frame_ms"))));
  line("device busy", rate_or(result, "busy_share", "{:.1f}%", 100, "") +
                          rate_or(result, "check_share", ", of which checking {:.1f}%", 100, ""));
  line("hottest", rate_or(result, "max_temperature_c", "{:.0f} °C", 1, "no sensor"));
  return text;
}

std::string describe_throttle(const SensorValues& sensors) {
  return !sensors.throttle           ? "throttle missing"
         : sensors.throttle->empty() ? "not throttled"
                                     : "throttled: " + *sensors.throttle;
}

}  // namespace

std::string format_elapsed(const Report& report) {
  const std::int64_t seconds = report.series.empty() ? 0 : std::llround(report.series.back().seconds);
  return fmt::format("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

std::string describe_sensor(const SensorValues& sensors, const SensorKind& kind) {
  if (!sensors.numbers.contains(kind.name)) return fmt::format("{} missing", kind.label);
  return fmt::format("{:.0f} {}", sensors.numbers.at(kind.name), kind.unit);
}

const Sample* newest_sample(const Report& report, std::size_t result) {
  const auto newest = std::find_if(report.series.rbegin(), report.series.rend(),
                                   [&](const Sample& sample) { return sample.result == result; });
  return newest == report.series.rend() ? nullptr : &*newest;
}

std::string format_stress_line(const Report& report) {
  if (report.series.empty()) return "Starting";
  std::int64_t errors = 0;
  for (const Result& result : report.results) errors += result.errors.value_or(0);
  std::vector<std::string> devices;
  std::set<std::string> seen;
  for (std::size_t place = 0; place < report.results.size(); ++place) {
    const Sample* sample = newest_sample(report, place);
    if (sample == nullptr || !seen.insert(report.results[place].device).second) continue;
    std::vector<std::string> parts{sample->rate ? format_ms(*sample->rate) + " frames/s" : "working"};
    for (const SensorKind& kind : {kTemperature, kClock, kPower})
      parts.push_back(describe_sensor(sample->sensors, kind));
    parts.push_back(describe_throttle(sample->sensors));
    devices.push_back(join(parts));
  }
  return fmt::format("{}  {} errors  {}", format_elapsed(report), errors, join(devices, " | "));
}

std::string format_stress_summary(const Report& report) {
  std::string text;
  for (const Result& result : report.results) text += summary_of(result) + '\n';
  const Status status = report.status();
  const char* verdict = status == Status::kPass ? "Passed"
                        : status == Status::kUnchecked
                            ? "No errors, but a sketch was held only against its own first result"
                        : status == Status::kFail  ? "FAILED: wrong results"
                        : status == Status::kError ? "FAILED"
                                                   : "Nothing was checked";
  return text + fmt::format("{}{}. Ended after {} by {}.\n", verdict,
                            report.trouble.empty() ? "" : ": " + report.trouble, format_elapsed(report),
                            report.ending);
}

std::string format_stress_html(const Report& report) {
  return format_page("stress", format_json(report, true));
}

}  // namespace clscope
