// A stress run in words, for the terminal, the window and the reports.
#pragma once

#include <string>

#include "report/report.hpp"

namespace clscope {

/// "71 °C", or "temperature missing".
std::string describe_sensor(const SensorValues& sensors, const SensorKind& kind);
/// "71 °C, 1755 MHz, 698 W".
std::string describe_sensors(const SensorValues& sensors);
/// "bit 30", "bits 0-3, 7", or "no word to compare".
std::string describe_bits(const StressError& error);
/// All that is known of an error, in one line.
std::string describe(const StressError& error);
/// "60%, 79 of 132 compute units".
std::string describe_load(const LoadLevel& level);
/// "0 errors in 7200 checks over 60 s; 71 °C, 1755 MHz, 698 W".
std::string describe_outcome(const LoadLevel& level);
/// A result's rate in the unit that suits it: "312 TFLOP/s", "2.10 TB/s" or "185 frames/s".
std::string describe_rate(const Result& result, double frames_per_s);
/// "1 error", "12 errors".
std::string count_of(std::int64_t count, std::string_view noun);

/// "0:04:59".
std::string format_clock(double seconds);
/// How long the run has lasted.
double elapsed_seconds(const Report& report);
std::int64_t total_errors(const Report& report);
/// Whether the device has run at more than one level of load.
bool has_ramp(const Report& report, const std::string& device);
/// The newest sample of a result, or null.
const Sample* newest_sample(const Report& report, std::size_t result);

/// Where a stress run stands, in one line.
std::string format_stress_line(const Report& report);
std::string format_stress_summary(const Report& report);
std::string format_stress_html(const Report& report);

}  // namespace clscope
