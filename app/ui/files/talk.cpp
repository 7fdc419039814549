#include "ui/files/talk.hpp"

#include <glib.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "core/sources.hpp"
#include "core/text.hpp"
#include "engine/fault.hpp"
#include "media/live_source.hpp"
#include "platform/files.hpp"
#include "ui/files/preset_record.hpp"

namespace clscope {
namespace {

constexpr std::string_view kTalkMark = "clscope_talk";
constexpr std::string_view kEmptyTalk = "{\n  \"clscope_talk\": 1,\n  \"stops\": [\n  ]\n}\n";
constexpr std::size_t kMostStops = 200;
constexpr long kLongestTitle = 80;
constexpr long kLongestCaption = 300;
/// A hang would end the talk, so no stop may ask for one.
constexpr ChoiceParam kStopFault{.name = "inject", .choices = std::span(kFaultNames).first<5>()};
static_assert(static_cast<std::size_t>(Fault::kHang) == kStopFault.choices.size());

/// A talk's text, parsed, with the places at which a stop can be added.
struct TalkText {
  explicit TalkText(const std::string& text) {
    std::istringstream stream(text);
    std::vector<std::set<std::string>> keys;  // Of each object that is open.
    bool is_in_stops = false;
    const auto watch = [&](int depth, Record::parse_event_t event, const Record& value) {
      using Event = Record::parse_event_t;
      // The parser's own copying has no limit.
      if (depth > 5) throw UsageError("it is nested too deeply");
      const auto read = static_cast<std::size_t>(stream.tellg());
      if (event == Event::object_start) keys.emplace_back();
      if (event == Event::object_end) keys.pop_back();
      // The parser would keep only the last, and two stops that lack the braces between them would be one.
      if (event == Event::key && !keys.back().insert(value).second) {
        throw UsageError("line {} has {} a second time in one object",
                         1 + std::ranges::count(std::string_view(text).substr(0, read), '\n'), value.dump());
      }
      if (event == Event::key && depth == 1) is_in_stops = value == "stops";
      if (is_in_stops && depth == 2) end_of_last_stop = read;
      if (is_in_stops && depth == 1 && event == Event::array_end) closing_bracket = read - 1;
      return true;
    };
    Record record;
    try {
      record = Record::parse(stream, watch, true, true);
    } catch (const Record::parse_error& error) {
      throw UsageError(
          "{}. A talk is UTF-8 JSON: it has straight quotes, and a comma between items but none after the "
          "last",
          cause_of(error));
    }
    if (record.contains("clscope_preset"))
      throw UsageError("it is a preset. Open it with --preset, or name it as a stop of a talk");
    if (!record.contains(kTalkMark))
      throw UsageError(R"(a talk has the form {{"{}": 1, "stops": ["deformer", ...]}})", kTalkMark);
    require_format(record, kTalkMark);
    require_known_fields(record, {kTalkMark, "stops"});
    stops = record.value("stops", Record());
    if (!stops.is_array()) throw UsageError("stops must be a list in square brackets");
    if (stops.size() > kMostStops) throw UsageError("a talk may have at most {} stops", kMostStops);
  }

  Record stops;
  std::size_t end_of_last_stop = 0;
  std::size_t closing_bracket = 0;
};

/// A stop that is only a name, as the object that it is short for.
Record stop_named(const std::string& name) {
  const std::string extension = lower_case(std::filesystem::path(name).extension().string());
  const bool is_scene = extension == ".cl" || (extension.empty() && !names_camera(name));
  return {{is_scene ? "scene" : names_preset(name) ? "preset" : "input", name}};
}

Job opening_job(const Scene& scene, bool on_cpu) {
  Job job = default_job(scene);
  if (on_cpu) job.settings.apply(scene.lighter_on_cpu);
  return job;
}

/// What the stop's other fields are laid over.
Preset basis_of(const Record& stop, const std::filesystem::path& folder, const StopOptions& options) {
  std::string scene = field_of(stop, "scene");
  if (const std::string name = field_of(stop, "preset"); !name.empty()) {
    if (!scene.empty()) throw UsageError("it names both a scene and a preset");
    const bool is_path = names_preset(name) || std::filesystem::path(name).has_parent_path();
    return load_preset(is_path ? file_named(name, folder) : preset_path(name));
  }
  if (const std::string input = field_of(stop, "input"); scene.empty() && !input.empty())
    scene = shown_scene({.input = input, .raw = field_of(stop, "raw")});
  Preset preset{opening_job(scene_named(scene, folder), options.on_cpu)};
  preset.job.seed = options.selection.seed;
  return preset;
}

std::string words_of(const Record& stop, std::string_view name, std::string_view otherwise, long most) {
  std::string words(trim(field_of(stop, name, otherwise)));
  if (const long length = g_utf8_strlen(words.c_str(), -1); length > most && stop.contains(name))
    throw UsageError("its {} has {} characters, and at most {} fit the screen", name, length, most);
  return words;
}

TourStop stop_of(const Record& written, const std::filesystem::path& folder, const StopOptions& options) {
  const Record stop =
      written.is_string() ? stop_named(std::string(trim(written.get<std::string>()))) : written;
  if (!stop.is_object()) throw UsageError("a stop is a name or an object, not {}", stop.type_name());
  std::vector<std::string_view> fields{"title", "caption", "preset", "verify", "inject"};
  fields.insert(fields.begin() + 3, kPresetFields.begin(), kPresetFields.end());
  require_known_fields(stop, fields);

  Preset preset = with_fields(basis_of(stop, folder, options), stop, folder);
  Job& job = preset.job;
  const Selection& selection = options.selection;
  if (job.input.empty() && selection.has_input_for(*job.scene))
    std::tie(job.input, job.raw) = std::tie(selection.input, selection.raw);
  for (const std::string& text : selection.assignments) {
    if (const Assignment given = parse_assignment(text); job.has(given.name))
      job.set(given.name, given.value);
  }

  const Record verify = stop.value("verify", Record());
  if (!verify.is_null() && !verify.is_boolean())
    throw UsageError("verify must be true or false, without quotes, not {}", verify.dump());
  const Value inject = parse_value(kStopFault, field_of(stop, kStopFault.name, kFaultNames.front()));
  const auto fault =
      static_cast<Fault>(std::ranges::find(kFaultNames, std::get<std::string>(inject)) - kFaultNames.begin());
  return {.job = job,
          .race = preset.race,
          .verifies = verify == true || options.verifies,
          .fault = fault == Fault::kNone ? options.fault : fault,
          .title = words_of(stop, "title", job.scene->title, kLongestTitle),
          .caption = words_of(stop, "caption", "", kLongestCaption)};
}

/// With spaces where a person would put them.
std::string as_one_line(const Record& record) {
  std::vector<std::string> fields;
  for (const auto& item : record.items()) {
    const Record& value = item.value();
    fields.push_back(fmt::format("{}: {}", Record(item.key()).dump(),
                                 value.is_object() ? as_one_line(value) : value.dump()));
  }
  return '{' + join(fields) + '}';
}

}  // namespace

bool is_talk(const std::filesystem::path& file) {
  try {
    return read_json_text(file).find(fmt::format("\"{}\"", kTalkMark)) != std::string::npos;
  } catch (const UsageError&) {
    return false;
  }
}

std::vector<TourStop> load_talk(const std::filesystem::path& file, const StopOptions& options) {
  return about_file("open the talk", file, [&] {
    const TalkText talk(read_json_text(file));
    if (talk.stops.empty()) throw UsageError("it has no stops");
    std::vector<TourStop> stops;
    for (const Record& written : talk.stops) {
      try {
        stops.push_back(stop_of(written, file.parent_path(), options));
      } catch (const std::exception& error) {
        stops.push_back({.problem = cause_of(error)});
      }
    }
    return stops;
  });
}

std::vector<TourStop> load_story(const StopOptions& options) {
  const TalkText story{std::string(embedded_files().at("assets/story.json"))};
  std::vector<TourStop> stops;
  for (const Record& written : story.stops) stops.push_back(stop_of(written, {}, options));
  return stops;
}

std::string describe_problems(const std::filesystem::path& file, const std::vector<TourStop>& stops) {
  std::vector<std::string> problems;
  for (std::size_t place = 0; place < stops.size(); ++place) {
    if (const std::string_view problem = trim(stops[place].problem); !problem.empty())
      problems.push_back(fmt::format("\n  stop {}: {}", place + 1, join(split(problem, '\n'), "\n    ")));
  }
  if (problems.empty()) return "";
  return fmt::format("the talk '{}' has {} bad stop{}:{}", file.string(), problems.size(),
                     problems.size() == 1 ? "" : "s", join(problems, ""));
}

std::size_t add_to_talk(const std::filesystem::path& file, const TourStop& stop, bool on_cpu) {
  return about_file("add to the talk", file, [&] {
    const Job opening = opening_job(*stop.job.scene, on_cpu);
    Record record = record_of({stop.job, stop.race}, file.parent_path(), &opening);
    if (stop.verifies) record["verify"] = true;
    if (stop.fault != Fault::kNone) record["inject"] = kFaultNames.at(static_cast<std::size_t>(stop.fault));
    record["caption"] = stop.caption;
    // What could not be read back is not written.
    stop_of(record, file.parent_path(), {.on_cpu = on_cpu});

    std::string text = exists(file) ? read_json_text(file) : std::string(kEmptyTalk);
    const TalkText talk(text);
    const std::string_view newline = text.find("\r\n") != std::string::npos ? "\r\n" : "\n";
    // The new line goes after any comment on the last stop, and the comma before that comment.
    text.insert(text.find_last_not_of(" \t\r\n", talk.closing_bracket - 1) + 1,
                fmt::format("{}    {}", newline, as_one_line(record)));
    if (!talk.stops.empty()) text.insert(std::min(talk.end_of_last_stop, text.size()), ",");
    const std::size_t count = TalkText(text).stops.size();
    write_file(file, text);
    return count;
  });
}

}  // namespace clscope
