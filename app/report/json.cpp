#include "report/formats.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "report/json_tree.hpp"

namespace clscope {
namespace {

using Json = nlohmann::ordered_json;

// Each struct lists its fields once, for both writing and reading.

template <class T, class Struct>
concept Is = std::same_as<std::remove_const_t<T>, Struct>;

void fields(auto& field, Is<Statistics> auto& times) {
  field("median", times.median)("mean", times.mean)("min", times.min)("p25", times.p25)("p75", times.p75);
  field("p99", times.p99)("count", times.count);
}

void fields(auto& field, Is<Mismatch> auto& at) {
  field("x", at.index.x)("y", at.index.y)("z", at.index.z)("channel", at.channel)("expected",
                                                                                  at.expected.value);
  field("tolerance", at.expected.tolerance)("actual", at.actual)("ulps", at.ulps);
}

void fields(auto& field, Is<StageCheck> auto& check) {
  auto& verdict = check.verdict;
  field("stage", check.stage)("subject", check.subject)("total", verdict.total)("checked", verdict.checked);
  field("wrong", verdict.wrong)("worst_error", verdict.worst_error)("worst_share", verdict.worst_share);
  field.optional("first", verdict.first).optional("skipped", check.skipped).optional("note", check.note);
  field.optional("digest", check.digest).optional("file", check.file).optional("error_map", check.error_map);
}

void fields(auto& field, Is<WrongValue> auto& value) {
  field("inputs", value.inputs)("expected", value.expected)("actual", value.actual);
}

void fields(auto& field, Is<FeatureOutcome> auto& outcome) {
  field("checked", outcome.checked)("wrong", outcome.wrong).optional("examples", outcome.examples);
  field.optional("unit", outcome.unit).optional("worst_error", outcome.worst_error);
  field.optional("limit", outcome.limit).optional("plot", outcome.plot);
  field.optional("digest", outcome.digest).optional("source", outcome.source);
}

void fields(auto& field, Is<Crash> auto& crash) {
  field("step", crash.step)("library", crash.library)("output", crash.output).optional("hang", crash.is_hang);
}

void fields(auto& field, Is<Repeats> auto& repeats) { field("runs", repeats.runs)("failed", repeats.failed); }

void fields(auto& field, Is<StressError> auto& error) {
  field("seconds", error.seconds)("unit", error.unit)("what", error.what).optional("actual", error.actual);
  field.optional("expected", error.expected)("bits", error.bits).optional("load_percent", error.load_percent);
  field("sensors", error.sensors.numbers).optional("throttle", error.sensors.throttle);
}

void fields(auto& field, Is<LoadLevel> auto& level) {
  field("device", level.device)("load_percent", level.load_percent)("busy_units", level.busy_units);
  field("compute_units", level.compute_units)("seconds", level.seconds)("checks", level.checks);
  field("errors", level.errors)("sensors", level.sensors.numbers);
}

void fields(auto& field, Is<Result> auto& result) {
  field.optional("name", result.kept_name);
  field("scene", result.scene)("variant", result.variant)("api", result.api)("interop", result.interop);
  field("params", result.params)("status", result.status)
      .optional("reason", result.reason)
      .optional("warning", result.warning);
  field.optional("kernel_ms", result.kernel_ms).optional("frame_ms", result.frame_ms);
  field.optional("end_to_end_ms", result.end_to_end_ms)
      .optional("fingerprint", result.fingerprint)
      .optional("limit", result.limit);
  field("baselines", result.baselines)
      .optional("rates", result.rates)
      .optional("bad_request", result.bad_request);
  field.optional("device", result.device).optional("checks", result.checks).optional("errors", result.errors);
  field.optional("error_log", result.error_log);
  field("label", result.label)("automatic", result.automatic)("look", result.look);
  field.optional("input", result.input)
      .optional("raw", result.raw)
      .optional("input_digest", result.input_digest);
  field("size", result.size)("seed", result.seed)("frame", result.frame)("replay", result.replay);
  field.optional("against", result.against);
  field("build_options", result.build_options)("stages", result.stages);
  field.optional("expected_failure", result.is_expected_failure);
  field.optional("unexpected_pass", result.is_unexpected_pass).optional("repeats", result.repeats);
  field.optional("crash", result.crash).optional("reproducer", result.reproducer);
  field.optional("outcome", result.outcome);
}

void fields(auto& field, Is<Sample> auto& sample) {
  field("seconds", sample.seconds)("result", sample.result)
      .optional("rate", sample.rate)("checks", sample.checks);
  field("errors", sample.errors)("sensors", sample.sensors.numbers)
      .optional("throttle", sample.sensors.throttle);
  field.optional("load_percent", sample.load_percent);
}

void fields(auto& field, Is<Report> auto& report) {
  field("command", report.command).optional("trouble", report.trouble)("system", report.system);
  field("libraries", report.libraries)("environment", report.environment)("results", report.results);
  field.optional("ending", report.ending).optional("levels", report.levels).optional("series", report.series);
}

template <class T>
concept Map = requires {
  typename T::mapped_type;
};
template <class T>
concept List = std::same_as<T, std::vector<typename T::value_type>>;
template <class T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;
template <class T>
concept Plain = std::is_arithmetic_v<T> || std::same_as<T, std::string>;

struct Writer {
  Json json = Json::object();

  template <class T>
  static Json write(const T& value) {
    if constexpr (std::same_as<T, double>) {
      // JSON has no numbers for these, and a wrong result is often one of them.
      return std::isfinite(value) ? Json(value)
                                  : Json(std::isnan(value) ? "nan"
                                         : value > 0       ? "inf"
                                                           : "-inf");
    } else if constexpr (std::same_as<T, float>) {
      // Widened as it is, a float would be written with 17 digits.
      return write(parse_number<double>(fmt::format("{}", value)).value_or(value));
    } else if constexpr (std::same_as<T, ErrorPoint>) {
      return Json::array({write(value.input), write(value.error), value.is_wrong ? 1 : 0});
    } else if constexpr (Plain<T>) {
      return value;
    } else if constexpr (std::same_as<T, Status>) {
      return name_of(value);
    } else if constexpr (std::same_as<T, ParamValue>) {
      return std::visit([](const auto& plain) { return Json(plain); }, value);
    } else if constexpr (Optional<T>) {
      return write(*value);
    } else if constexpr (List<T>) {
      Json list = Json::array();
      for (const auto& item : value) list.push_back(write(item));
      return list;
    } else {
      Writer object;
      // These two follow from other fields, and are written for scripts.
      if constexpr (std::same_as<T, Result>) object("name", value.name()).optional("flaky", value.is_flaky());
      if constexpr (Map<T>) {
        for (const auto& [key, item] : value) object(key, item);
      } else {
        fields(object, value);
      }
      return std::move(object.json);
    }
  }

  Writer& operator()(const std::string& key, const auto& value) {
    json[key] = write(value);
    return *this;
  }
  template <class T>
  Writer& optional(const std::string& key, const T& value) {
    if constexpr (requires { value.empty(); }) {
      return value.empty() ? *this : (*this)(key, value);
    } else {
      return static_cast<bool>(value) ? (*this)(key, value) : *this;
    }
  }
};

struct Reader {
  const Json& json;

  template <class T>
  static void read(const Json& from, T& value) {
    if constexpr (std::floating_point<T>) {
      value = from.is_number() ? from.get<T>()
              : from == "nan"  ? NAN
              : from == "inf"  ? INFINITY
              : from == "-inf" ? -INFINITY
                               : from.get<T>();
    } else if constexpr (std::same_as<T, ErrorPoint>) {
      read(from.at(0), value.input);
      read(from.at(1), value.error);
      value.is_wrong = from.at(2) != 0;
    } else if constexpr (Plain<T>) {
      from.get_to(value);
    } else if constexpr (std::same_as<T, Status>) {
      const auto* found = std::ranges::find(kStatusNames, from.get<std::string>());
      if (found == kStatusNames.end()) throw std::invalid_argument("unknown status " + from.dump());
      value = static_cast<Status>(found - kStatusNames.begin());
    } else if constexpr (std::same_as<T, ParamValue>) {
      value = from.is_string()           ? ParamValue(from.get<std::string>())
              : from.is_number_integer() ? ParamValue(from.get<int>())
                                         : ParamValue(from.get<double>());
    } else if constexpr (Optional<T>) {
      read(from, value.emplace());
    } else if constexpr (List<T>) {
      for (const Json& item : from.get_ref<const Json::array_t&>()) read(item, value.emplace_back());
    } else if constexpr (Map<T>) {
      for (const auto& [key, item] : from.get_ref<const Json::object_t&>()) read(item, value[key]);
    } else {
      Reader object{from};
      fields(object, value);
    }
  }

  Reader& operator()(const std::string& key, auto& value) {
    read(json.at(key), value);
    return *this;
  }
  Reader& optional(const std::string& key, auto& value) {
    return json.contains(key) ? (*this)(key, value) : *this;
  }
};

std::string indented(const Json& json, int depth) {
  const std::string margin = '\n' + std::string(2 * static_cast<std::size_t>(depth), ' ');
  const bool is_check = json.contains("params") && json.at("params").contains(kCheckParam);
  if (!json.is_structured() || json.empty() || is_check) return one_line_text(json);
  std::vector<std::string> lines;
  for (const auto& item : json.items()) {
    const std::string key = json.is_object() ? one_line_text(item.key()) + ": " : "";
    lines.push_back(fmt::format("{}  {}{}", margin, key, indented(item.value(), depth + 1)));
  }
  const std::string_view brackets = json.is_object() ? "{}" : "[]";
  return brackets.front() + join(lines, ",") + margin + brackets.back();
}

}  // namespace

std::string one_line_text(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string indented_text(const Json& json) { return indented(json, 0) + '\n'; }

Json json_tree(const Report& report) {
  Writer object;
  object("format", kReportFormat)("command", report.command)("status", report.status());
  fields(object, report);
  return std::move(object.json);
}

std::string format_json(const Report& report, bool one_line) {
  return one_line ? one_line_text(json_tree(report)) : indented_text(json_tree(report));
}

Report parse_json(std::string_view text, std::string_view source) {
  Report report;
  int format = 0;
  try {
    const Json json = Json::parse(text, [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
      return depth < 32 ? true : throw std::invalid_argument("it is nested too deeply");
    });
    format = json.at("format").get<int>();
    if (format == kReportFormat) Reader::read(json, report);
  } catch (const std::exception& error) {
    const std::string_view cause = error.what();
    throw UsageError("'{}' is damaged, or is not a clscope report: {}", source,
                     trim(cause.substr(cause.find(']') + 1)).substr(0, 200));
  }
  if (format != kReportFormat) {
    throw UsageError("'{}' has format {}, but this clscope reads format {}{}", source, format, kReportFormat,
                     format > kReportFormat ? "; it was written by a newer version" : "");
  }
  return report;
}

}  // namespace clscope
