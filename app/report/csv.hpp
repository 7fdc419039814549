#pragma once

#include <string>

#include "report/report.hpp"

namespace clscope {

/// RFC 4180, a row for each result and a column for each parameter, baseline and rate that occurs.
std::string format_csv(const Report& report);

/// The time series of a stress run, a line at a time. A missing value is an empty cell.
std::string series_csv_header();
std::string series_csv_row(const Report& report, const Sample& sample);

}  // namespace clscope
