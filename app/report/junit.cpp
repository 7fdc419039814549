#include "report/formats.hpp"

#include <glib.h>

#include <algorithm>
#include <memory>
#include <pugixml.hpp>
#include <sstream>

#include "report/check_comparison.hpp"
#include "report/check_formats.hpp"
#include "report/stress_formats.hpp"

namespace clscope {
namespace {

struct TestCase {
  std::string group;
  std::string name;
  Status status;
  std::string message;
  std::string details;
  std::string warning;
};

/// XML 1.0 has no way to write control characters, or bytes that are not UTF-8.
std::string xml_text(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < ' ' && letter != '\n' && letter != '\t'; }, ' ');
  return std::unique_ptr<char, decltype(&g_free)>(g_utf8_make_valid(text.c_str(), -1), g_free).get();
}

std::string format_suite(const std::string& command, const Facts& properties,
                         const std::vector<TestCase>& cases) {
  pugi::xml_document document;
  pugi::xml_node suite = document.append_child("testsuites").append_child("testsuite");
  const auto set = [](pugi::xml_node node, const char* name, const std::string& value) {
    node.append_attribute(name) = xml_text(value).c_str();
  };
  set(suite, "name", "clscope " + command);
  set(suite, "tests", std::to_string(cases.size()));
  for (const auto& [name, status] :
       {std::pair{"failures", Status::kFail}, std::pair{"errors", Status::kError},
        std::pair{"skipped", Status::kUnsupported}}) {
    set(suite, name, std::to_string(std::ranges::count(cases, status, &TestCase::status)));
  }
  pugi::xml_node list = suite.append_child("properties");
  for (const auto& [name, value] : properties) {
    const pugi::xml_node property = list.append_child("property");
    set(property, "name", name);
    set(property, "value", value);
  }
  for (const TestCase& one : cases) {
    pugi::xml_node node = suite.append_child("testcase");
    set(node, "classname", one.group);
    set(node, "name", one.name);
    if (one.status == Status::kPass) {
      if (!one.warning.empty()) node.append_child("system-out").text() = xml_text(one.warning).c_str();
      continue;
    }
    const pugi::xml_node verdict = node.append_child(one.status == Status::kFail    ? "failure"
                                                     : one.status == Status::kError ? "error"
                                                                                    : "skipped");
    set(verdict, "message", one.message);
    verdict.text() = xml_text(one.message + '\n' + one.details).c_str();
  }
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

/// CI systems pass a file with no failures, so a run that proved nothing gets one.
void add_run_error(const std::string& why, std::vector<TestCase>& cases) {
  cases.push_back({"clscope", "the run as a whole", Status::kError, why});
}

TestCase test_case_of(const Result& result) {
  TestCase one{result.scene, result.title(), result.status, result.reason, result.replay, result.warning};
  if (result.has_failed()) one.details = format_evidence(result);
  for (const StressError& error : result.error_log) one.details += "  " + describe(error) + '\n';
  // A malformed test must not look like one that was skipped for a good reason.
  if (result.is_check() && result.bad_request) one.status = Status::kError;
  if (result.status == Status::kUnchecked) {
    one.status = Status::kUnsupported;
    one.message = "unchecked: " + result.reason;
  } else if (result.is_expected_failure) {
    one.status = Status::kUnsupported;
    one.message = "expected failure: " + result.reason;
  } else if (result.is_flaky()) {
    one.message = "flaky: " + result.reason;
  } else if (result.is_unexpected_pass) {
    one.warning = "unexpected pass: it is listed as a known failure\n" + result.warning;
  }
  return one;
}

}  // namespace

std::string format_junit(const Report& report) {
  std::vector<TestCase> cases;
  std::ranges::transform(report.results, std::back_inserter(cases), test_case_of);
  if (!report.trouble.empty()) add_run_error(report.trouble, cases);
  if (report.status() == Status::kUnsupported) add_run_error("nothing could be checked", cases);
  Facts properties = report.system;
  for (const LoadLevel& level : report.levels)
    properties[fmt::format("load of {} at {}", level.device, describe_load(level))] = describe_outcome(level);
  return format_suite(report.command, properties, cases);
}

std::string format_junit(const Comparison& comparison) {
  std::vector<TestCase> cases;
  for (const CaseComparison& one : comparison.cases) {
    const Result& result = one.either();
    const Status status = one.is_regression                                    ? Status::kFail
                          : one.outcome < Outcome::kNew || result.has_failed() ? Status::kUnsupported
                                                                               : Status::kPass;
    const std::string message =
        one.is_slower() && one.outcome > Outcome::kNew
            ? "slower"
            : fmt::format("{}: {}", one.is_known ? change_name(one) : name_of(one.outcome), one.detail);
    cases.push_back({result.scene, result.title(), status, message, result.replay});
  }
  if (comparison.exit_status() != ExitStatus::kPass &&
      std::ranges::count(cases, Status::kFail, &TestCase::status) == 0) {
    add_run_error(comparison.summary(), cases);
  }
  return format_suite("compare", comparison.properties(), cases);
}

}  // namespace clscope
