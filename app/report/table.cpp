#include "report/formats.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/text.hpp"
#include "report/check_formats.hpp"
#include "report/wall.hpp"

namespace clscope {
namespace {

std::string with_spread(const std::optional<Statistics>& times) {
  if (!times) return "";
  if (times->count < 3) return format_ms(times->median);
  return fmt::format("{} +-{:.1f}%", format_ms(times->median), 50 * times->spread());
}

std::string against_baselines(const Result& result) {
  std::vector<std::string> parts;
  if (result.rates.contains("share_of_copy")) {
    parts.push_back(fmt::format("{:.1f}% of copy ({} ms)", 100 * result.rates.at("share_of_copy"),
                                format_ms(result.baselines.at("copy_ms"))));
  }
  if (result.fits_in_cache()) parts.emplace_back("fits in the cache");
  if (result.rates.contains("times_textbook")) {
    parts.push_back(fmt::format(
        "{:.2f}x textbook ({} ms), draw only {} ms", result.rates.at("times_textbook"),
        format_ms(result.baselines.at("textbook_ms")), format_ms(result.baselines.at("draw_only_ms"))));
  }
  return join(parts);
}

Row timing_columns(const Result& result) {
  const auto rate = [&](const char* name, double unit = 1) {
    return result.rates.contains(name) ? format_ms(result.rates.at(name) / unit) : "";
  };
  return {with_spread(result.kernel_ms),
          with_spread(result.end_to_end_ms),
          with_spread(result.frame_ms),
          rate("gb_per_s"),
          rate("gop_per_s"),
          rate("interactions_per_s", 1e9),
          against_baselines(result)};
}

Row checking_columns(const Result& result) {
  Verdict kernel;
  for (const StageCheck& check : result.stages) {
    if (check.stage == kKernelStage) kernel.merge(check.verdict);
  }
  if (kernel.total == 0) return {"", "", ""};
  return {fmt::format("{}%", 100 * kernel.checked / kernel.total),
          kernel.checked > 0 ? fmt::format("{:.3g}", kernel.worst_share) : "",
          result.kernel_ms ? format_ms(result.kernel_ms->median) : ""};
}

}  // namespace

std::string format_table(const std::vector<Row>& rows) {
  std::vector<std::string> lines(rows.size());
  for (std::size_t column = 0; column < rows.front().size(); ++column) {
    std::size_t width = 0;
    for (const Row& row : std::span(rows).subspan(1)) width = std::max(width, row[column].size());
    if (width == 0) continue;
    width = std::max(width, rows.front()[column].size());
    for (std::size_t row = 0; row < rows.size(); ++row)
      lines[row] += fmt::format("{:<{}}  ", rows[row][column], width);
  }
  std::string text;
  for (const std::string& line : lines) text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  return text;
}

std::string format_ms(double ms) {
  const int decimals = ms > 0 ? 2 - static_cast<int>(std::floor(std::log10(ms))) : 0;
  return fmt::format("{:.{}f}", ms, std::clamp(decimals, 0, 5));
}

std::string format_counts(const Report& report) {
  std::vector<std::string> counts{
      fmt::format("{} of {} cases passed", report.count(Status::kPass), report.results.size())};
  for (const auto& [standing, words] :
       {std::pair{Standing::kFail, "wrong"}, std::pair{Standing::kError, "with errors"},
        std::pair{Standing::kFlaky, "flaky"}, std::pair{Standing::kExpectedFailure, "failed as expected"},
        std::pair{Standing::kUnexpectedPass, "passed unexpectedly"},
        std::pair{Standing::kUnchecked, "ran unchecked"}, std::pair{Standing::kUnsupported, "unsupported"},
        std::pair{Standing::kNotReached, "not run"}}) {
    const auto count = std::ranges::count(report.results, standing, standing_of);
    if (count > 0) counts.push_back(fmt::format("{} {}", count, words));
  }
  if (!report.results.empty() && report.count(Status::kUnchecked) == std::ssize(report.results))
    counts.erase(counts.begin());
  if (!report.trouble.empty()) counts.push_back(report.trouble);
  return join(counts, "; ");
}

std::string format_text(const Report& report) {
  std::string text;
  if (!report.system.empty())
    text = fmt::format("OpenCL  {}, driver {}\n", report.fact("cl_device"), report.fact("cl_driver"));
  if (!report.fact("gl_renderer").empty()) {
    text += fmt::format("OpenGL  {}, {}, through {}\n", report.fact("gl_renderer"), report.fact("gl_version"),
                        report.fact("gl_window_system"));
  }
  const auto held =
      std::ranges::find_if(report.results, [](const Result& result) { return !result.against.empty(); });
  if (held != report.results.end())
    text += fmt::format("Against {}, driver {}\n", held->against, report.fact("against_driver"));
  if (const std::string note = report.route_note(); !note.empty()) text += "Route   " + note + '\n';

  const bool checking = report.command == "validate";
  std::vector<Row> rows{checking ? Row{"checked", "error/tolerance", "kernel ms"}
                                 : Row{"kernel ms", "with transfers", "frame ms", "GB/s", "GFLOP/s",
                                       "G interactions/s", "against"}};
  rows[0].insert(rows[0].begin(), {"scene", "variant", "route", "settings", "status"});
  std::string reasons;
  std::set<std::string> told;
  for (const Result& result : report.results) {
    if (!result.was_reached() || result.is_check()) continue;
    Row& row = rows.emplace_back(checking ? checking_columns(result) : timing_columns(result));
    row.insert(row.begin(), {result.scene, result.variant, result.interop, result.label,
                             std::string(name_of(result.status))});
    const std::string fingerprint =
        list_names(result.fingerprint, [](const auto& fact) { return fact.first + ' ' + fact.second; });
    if (!fingerprint.empty() && told.insert(fingerprint).second)
      reasons += fmt::format("\nFingerprint, as in {}:\n  {}\n", result.title(), fingerprint);
    if (!result.warning.empty()) reasons += fmt::format("\n{}: {}\n", result.title(), result.warning);
    if (result.status == Status::kPass || result.is_expected_failure ||
        !told.insert(result.scene + result.variant + result.reason).second)
      continue;
    reasons += fmt::format("\n{}: {}\n", result.title(), result.reason);
    if (result.has_failed()) reasons += format_evidence(result);
  }
  if (rows.size() > 1) text += '\n' + format_table(rows) + reasons;
  const std::string checks = format_checks(report) + format_standings(report);
  if (rows.size() > 1 || !checks.empty()) text += checks + '\n';

  return text + format_counts(report) + '\n';
}

}  // namespace clscope
