#pragma once

#include <string>

#include "report/report.hpp"

namespace clscope {

/// "71 °C", or "temperature missing".
std::string describe_sensor(const SensorValues& sensors, const SensorKind& kind);
/// How long the run has lasted: "0:04:59".
std::string format_elapsed(const Report& report);

/// The newest sample of a result, or null.
const Sample* newest_sample(const Report& report, std::size_t result);

/// Where a stress run stands, in one line.
std::string format_stress_line(const Report& report);
std::string format_stress_summary(const Report& report);
std::string format_stress_html(const Report& report);

}  // namespace clscope
