#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "report/comparison.hpp"
#include "report/report.hpp"

namespace clscope {

/// Indented, or with `one_line` fit for a pipe. Bytes that are not UTF-8 become U+FFFD.
std::string format_json(const Report& report, bool one_line = false);

/// Throws UsageError, which names `source`, for anything but a whole report of a known format.
Report parse_json(std::string_view text, std::string_view source);

/// RFC 4180, a row for each result and a column for each parameter, baseline and rate that occurs.
std::string format_csv(const Report& report);

/// The time series of a stress run, a line at a time. A missing value is an empty cell. A line with
/// an `error` has that error's time and sensors in place of the sample's.
std::string series_csv_header();
std::string series_csv_row(const Report& report, Sample sample, const StressError* error = nullptr);

/// JUnit XML, with a test case for each result. Unsupported ones and expected failures count as skipped.
std::string format_junit(const Report& report);

/// The same for a comparison. Regressions are failures, and cases that were not compared are skipped.
std::string format_junit(const Comparison& comparison);

using Row = std::vector<std::string>;

/// Aligned columns. Those with nothing below the first row are left out.
std::string format_table(const std::vector<Row>& rows);

/// Three significant digits, never in exponent form: "0.00713", "1.21", "4850".
std::string format_ms(double ms);

/// For the terminal: the drivers, a row for each scene's case, each reason, the checks, and a closing count.
std::string format_text(const Report& report);

/// "8 of 9 cases passed; 1 unsupported".
std::string format_counts(const Report& report);

/// The bytes of PNG files, by name.
using Pictures = std::map<std::string, std::string>;

/// An HTML file that needs nothing else. The script assets/page/`name`.js lays out `json`, and only ever
/// sets its strings as text.
std::string format_page(std::string_view name, std::string_view json, const Pictures& pictures = {});

}  // namespace clscope
