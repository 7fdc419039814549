#include "report/formats.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/text.hpp"
#include "report/wall.hpp"

namespace clscope {
namespace {

using Cells = std::vector<std::pair<std::string, std::string>>;

/// Quotes text, and keeps a spreadsheet from reading it as a formula.
std::string text_cell(std::string_view text) {
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell.find_first_of(",\"\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

Cells cells_of(const Report& report, const Result& result) {
  Cells cells;
  const auto add = [&](const std::string& name, const ParamValue& value) {
    cells.emplace_back(
        name, std::holds_alternative<std::string>(value) ? text_cell(to_string(value)) : to_string(value));
  };
  for (const auto& [name, text] : Cells{{"scene", result.scene},
                                        {"variant", result.variant},
                                        {"api", result.api},
                                        {"interop", result.interop},
                                        {"status", std::string(name_of(result.status))},
                                        {"reason", result.reason},
                                        {"input", result.input}}) {
    add(name, text);
  }
  for (const char* name : {"cl_device", "cl_driver", "gl_renderer"}) {
    if (report.system.contains(name)) add(name, report.system.at(name));
  }
  for (const auto& [name, times] :
       {std::pair{"kernel_ms_", result.kernel_ms}, std::pair{"frame_ms_", result.frame_ms},
        std::pair{"end_to_end_ms_", result.end_to_end_ms}}) {
    if (!times) continue;
    for (const auto& [part, ms] : {std::pair{"median", times->median}, std::pair{"mean", times->mean},
                                   std::pair{"min", times->min}, std::pair{"p99", times->p99}}) {
      add(std::string(name) + part, ms);
    }
  }
  for (const auto& [name, number] : result.baselines) add(name, number);
  for (const auto& [name, number] : result.rates) add(name, number);
  if (!result.against.empty()) add("against", result.against);
  for (const auto& [name, value] : result.params) {
    // A sketch's slider may be called "status".
    add(std::ranges::count(cells, name, &Cells::value_type::first) > 0 ? "param_" + name : name, value);
  }
  for (const auto& [name, value] : result.look) add(name, value);
  if (!result.warning.empty()) add("warning", result.warning);
  if (report.command != "validate") return cells;

  add("name", result.name());
  add("standing", std::string(name_of(standing_of(result))));
  if (result.repeats) {
    add("runs", result.repeats->runs);
    add("failed_runs", result.repeats->failed);
  }
  if (result.outcome) {
    add("results_checked", std::to_string(result.outcome->checked));
    add("results_wrong", std::to_string(result.outcome->wrong));
    add("digest", result.outcome->digest);
    if (!result.outcome->unit.empty()) {
      add("worst_error", result.outcome->worst_error);
      add("error_unit", result.outcome->unit);
    }
    if (result.outcome->limit) add("error_limit", *result.outcome->limit);
  }
  if (!result.reproducer.empty()) add("reproducer", result.reproducer);
  return cells;
}

}  // namespace

std::string series_csv_header() {
  std::string line = "seconds,device,scene,variant,settings,frames_per_s,checks,errors";
  for (const SensorKind& kind : kSensorKinds) line += fmt::format(",{}", kind.name);
  return line + ",throttle,load_percent,error_unit,error_bits,error_actual,error_expected,error\r\n";
}

std::string series_csv_row(const Report& report, Sample sample, const StressError* error) {
  std::string error_cells = ",,,,";
  if (error != nullptr) {
    sample = {error->seconds, sample.result,      {}, sample.checks, sample.errors,
              error->sensors, error->load_percent};
    error_cells = fmt::format("{},{},{},{},{}", text_cell(error->unit), fmt::join(error->bits, " "),
                              error->actual, error->expected, text_cell(error->what));
  }
  const Result& result = report.results.at(sample.result);
  std::string line =
      fmt::format("{:.2f},{},{},{},{},{},{},{}", sample.seconds, text_cell(result.device),
                  text_cell(result.scene), result.variant, text_cell(result.label),
                  sample.rate ? fmt::format("{:.6g}", *sample.rate) : "", sample.checks, sample.errors);
  const auto& [numbers, throttle] = sample.sensors;
  for (const SensorKind& kind : kSensorKinds)
    line += numbers.contains(kind.name) ? fmt::format(",{:.6g}", numbers.at(kind.name)) : ",";
  return fmt::format("{},{},{},{}\r\n", line, throttle == "" ? "none" : text_cell(throttle.value_or("")),
                     sample.load_percent ? fmt::format("{:.4g}", *sample.load_percent) : "", error_cells);
}

std::string format_csv(const Report& report) {
  std::vector<std::string> columns;
  std::vector<std::vector<std::string>> rows;
  for (const Result& result : report.results) {
    std::vector<std::string>& row = rows.emplace_back();
    for (const auto& [name, cell] : cells_of(report, result)) {
      const std::size_t column = std::ranges::find(columns, name) - columns.begin();
      if (column == columns.size()) columns.push_back(name);
      row.resize(columns.size());
      row[column] = cell;
    }
  }
  std::string text = join(columns, ",") + "\r\n";
  for (std::vector<std::string>& row : rows) {
    row.resize(columns.size());
    text += join(row, ",") + "\r\n";
  }
  return text;
}

}  // namespace clscope
