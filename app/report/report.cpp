#include "report/report.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace clscope {

std::string StageCheck::problem() const {
  if (verdict.wrong > 0 && !verdict.first) return note;
  return verdict.describe() + (note.empty() ? "" : "; " + note);
}

std::string StageCheck::describe() const {
  return fmt::format("{} stage, {}: {}", stage, subject, problem());
}

std::string first_failure(const std::vector<StageCheck>& checks) {
  const auto failed = std::ranges::find_if(checks, &StageCheck::failed);
  return failed == checks.end() ? "" : failed->describe();
}

Result result_for_check(std::string_view scene, const std::string& name, std::uint32_t seed) {
  return {.scene = std::string(scene), .params = {{kCheckParam, name}}, .seed = seed};
}

std::string Result::name() const {
  if (is_check()) return to_string(params.at(kCheckParam));
  if (!kept_name.empty()) return kept_name;
  // A shader runs on whichever route comes first, so the route is no part of its name.
  std::vector<std::string> parts{scene, variant, api == "opengl" ? "" : interop};
  std::ranges::copy(split(label, ' '), std::back_inserter(parts));
  std::erase(parts, "");
  std::string text = join(parts, "/");
  std::ranges::replace_if(
      text, [](char letter) { return letter == ',' || letter == ' '; }, '_');
  return text;
}

void Result::conclude(FeatureOutcome found) {
  if (!found.failure.empty()) {
    status = Status::kFail;
    reason = found.failure;
  } else if (found.wrong > 0) {
    status = Status::kFail;
    reason = fmt::format("{} of {} results are wrong", found.wrong, found.checked);
  } else if (!found.unsupported.empty()) {
    status = Status::kUnsupported;
    reason = found.unsupported;
  } else if (found.checked <= 0) {
    status = Status::kError;
    reason = "no result was checked";
  } else {
    status = Status::kPass;
    reason.clear();
  }
  // The reason now holds these two, and reports store them only there.
  found.failure.clear();
  found.unsupported.clear();
  outcome = status == Status::kUnsupported ? std::nullopt : std::optional(std::move(found));
}

void Result::add_repeat(Result again) {
  if (!again.was_reached()) return;
  const auto counted = [](const Result& result) {
    return result.repeats.value_or(Repeats{.runs = 1, .failed = result.has_failed() ? 1 : 0});
  };
  const Repeats sum{.runs = counted(*this).runs + counted(again).runs,
                    .failed = counted(*this).failed + counted(again).failed};
  if (again.has_failed() && again.status != status && status != Status::kError) *this = std::move(again);
  repeats = sum;
}

std::string Result::title() const {
  if (is_check()) return name();
  std::vector<std::string> words{scene, variant, interop, label};
  std::erase(words, "");
  return join(words, " ");
}

bool Result::fits_in_cache() const {
  return rates.contains("share_of_cache") && rates.at("share_of_cache") <= 1;
}

Facts Result::chosen_settings() const {
  Facts settings;
  for (const Params* part : {&params, &look}) {
    for (const auto& [name, value] : *part) settings[name] = to_string(value);
  }
  for (const std::string& name : automatic) settings[name] = "auto";
  return settings;
}

std::string Result::parts() const { return params.contains("parts") ? to_string(params.at("parts")) : "1"; }

std::string Report::fact(const std::string& name) const {
  return system.contains(name) ? system.at(name) : "";
}

std::string Report::route_note() const {
  if (!fact("share_limit").empty()) return "share " + fact("share_limit");
  if (fact("why_not_share").empty() || fact("why_not_external").empty()) return "";
  return "copy, because these drivers cannot share memory between OpenCL and OpenGL; `clscope doctor` says "
         "why";
}

int Report::count(Status status) const {
  return static_cast<int>(std::ranges::count(results, status, &Result::status));
}

Status Report::status() const {
  if (!trouble.empty()) return Status::kError;
  for (const Status status : {Status::kError, Status::kFail, Status::kUnchecked, Status::kPass}) {
    const auto has_it = [&](const Result& result) {
      return (result.is_expected_failure ? Status::kPass : result.status) == status;
    };
    if (std::ranges::any_of(results, has_it)) return status;
  }
  return Status::kUnsupported;
}

ExitStatus Report::exit_status() const {
  const Status worst = status();
  const auto is_new = [](const Result& result, Status status) {
    return result.status == status && !result.is_expected_failure;
  };
  // A check that crashes is one more fault of the driver. It does not mean that the run itself broke down.
  const bool broke_down = !trouble.empty() || std::ranges::any_of(results, [&](const Result& result) {
    return is_new(result, Status::kError) && !result.is_check();
  });
  if (!broke_down &&
      std::ranges::any_of(results, [&](const Result& result) { return is_new(result, Status::kFail); }))
    return ExitStatus::kWrong;
  if (worst == Status::kError) return ExitStatus::kDeviceFailed;
  if (std::ranges::any_of(results, &Result::bad_request)) return ExitStatus::kUsage;
  return worst == Status::kPass || worst == Status::kUnchecked ? ExitStatus::kPass : ExitStatus::kNothingRan;
}

std::string to_string(const ParamValue& value) {
  return std::visit([](const auto& plain) { return fmt::format("{}", plain); }, value);
}

}  // namespace clscope
