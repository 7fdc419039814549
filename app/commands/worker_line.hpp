#pragma once

#include <string>
#include <vector>

#include "commands/options.hpp"
#include "engine/failure.hpp"
#include "report/json.hpp"

namespace clscope {

/// What the first character of a worker's line says about the rest.
namespace worker_line {
constexpr char kPlan = 'P';    ///< A report with the system and a stub for every case.
constexpr char kResult = 'R';  ///< A report with the newest results.
constexpr char kBeat = 'B';    ///< The percentage of the current frame that is done.
constexpr char kRefusal =
    'X';  ///< An exit status, a space, and a report whose `trouble` says why nothing runs.
}  // namespace worker_line

/// This same command line, for a worker that does the command's part with this number.
inline std::vector<std::string> worker_arguments(const Options& options, std::size_t number) {
  std::vector<std::string> arguments = options.arguments;
  arguments.insert(arguments.begin(), fmt::format("--worker-from={}", number));
  return arguments;
}

inline std::string report_line(char kind, const Report& report) { return kind + format_json(report, true); }
inline Report report_in(std::string_view line) {
  return parse_json(line.substr(line.find('{')), "a worker's answer");
}

inline std::string refusal_line(const Failure& failure) {
  return fmt::format("{}{}{}", worker_line::kRefusal, static_cast<int>(failure.status),
                     report_line(' ', {.trouble = failure.message}));
}
inline Error refusal_in(const std::string& line) {
  return {static_cast<ExitStatus>(std::stoi(line.substr(1))), report_in(line).trouble};
}

}  // namespace clscope
