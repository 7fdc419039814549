#include "ui/files/preset_record.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "engine/selection.hpp"
#include "media/live_source.hpp"
#include "platform/environment.hpp"
#include "platform/files.hpp"
#include "scenes/catalogue.hpp"
#include "scenes/sketch/lookup.hpp"
#include "scenes/sketch/sketch.hpp"

namespace clscope {
namespace {

constexpr std::size_t kLargestRecord = 1 << 20;
constexpr IntParam kPresetSeed{.name = "seed", .min = 0, .max = 1'000'000'000};

/// As the command line would have it. Some tools write the number 7 as 7.0.
std::string text_of(std::string_view name, const Record& value) {
  if (value.is_string()) return value;
  if (!value.is_number())
    throw UsageError("{} must be a number or a string, not {}", name, value.type_name());
  return fmt::format("{}", value.get<double>());
}

/// A record holds only a sketch's name, so that name must lead to the text on screen.
void require_saved(const Scene& scene) {
  std::error_code absent;
  const bool has_file = !names_sketch_file(scene.name) || std::filesystem::exists(scene.name, absent);
  if (scene.sketch && (!has_file || find_scene(scene.name).sketch->text != scene.sketch->text))
    throw UsageError("{} has text that is not saved. Ctrl+S saves it", scene.name);
}

/// A file in `folder` or below gets a relative path, so that the folder can be moved.
std::string name_from(const std::filesystem::path& folder, const std::filesystem::path& file) {
  const auto in_real_folder = [](const std::filesystem::path& path) {
    return weakly_canonical(absolute(path).parent_path()) / path.filename();
  };
  const std::filesystem::path relative =
      in_real_folder(file).lexically_relative(in_real_folder(folder / "file").parent_path());
  if (relative.empty() || *relative.begin() == "..") return absolute(file).string();
  // With forward slashes, the record also opens on the other system.
  return (names_camera(relative.string()) ? "." / relative : relative).generic_string();
}

}  // namespace

std::string read_json_text(const std::filesystem::path& file) {
  std::string text = read_file(file, kLargestRecord);
  if (text.find('\0') != std::string::npos) throw UsageError("it is not UTF-8 text");
  return text;
}

std::string field_of(const Record& record, std::string_view name, std::string_view otherwise) {
  const auto found = record.find(std::string(name));
  return found != record.end() && !found->is_null() ? text_of(name, *found) : std::string(otherwise);
}

void require_format(const Record& record, std::string_view mark) {
  if (const std::string format = field_of(record, mark); format != "1")
    throw UsageError("it has format {}, and this version of clscope reads format 1", format);
}

void require_known_fields(const Record& record, const std::vector<std::string_view>& names) {
  for (const auto& item : record.items()) {
    if (std::ranges::count(names, item.key()) == 0)
      throw UsageError("unknown field '{}'; there are {}", item.key(), list_names(names, std::identity()));
  }
}

std::filesystem::path file_named(const std::string& name, const std::filesystem::path& folder) {
  return folder / with_home(name);
}

const Scene& scene_named(const std::string& name, const std::filesystem::path& folder) {
  if (name.empty()) throw UsageError("it names no scene");
  return find_scene(names_sketch_file(name) ? file_named(name, folder).string() : name);
}

Preset with_fields(Preset preset, const Record& record, const std::filesystem::path& folder) {
  Job& job = preset.job;
  job.variant = variant_named(*job.scene, field_of(record, "variant", job.variant));
  job.seed = std::get<int>(parse_value(kPresetSeed, field_of(record, "seed", std::to_string(job.seed))));
  if (const std::string input = field_of(record, "input"); !input.empty()) {
    job.input = names_camera(input) ? input : absolute(file_named(input, folder)).string();
    job.raw.clear();
  }
  job.raw = field_of(record, "raw", job.raw);

  const Record params = record.value("params", Record::object());
  if (!params.is_object()) throw UsageError("params must be an object, not {}", params.type_name());
  Selection selection{.scenes = {std::string(job.scene->name)}, .input = job.input, .raw = job.raw};
  for (const auto& item : params.items())
    selection.assignments.push_back(fmt::format("{}={}", item.key(), text_of(item.key(), item.value())));
  scenes_of(selection);
  for (const std::string& text : selection.assignments) {
    const Assignment assignment = parse_assignment(text);
    job.set(assignment.name, assignment.value);
  }
  const std::string race = field_of(record, "race", preset.race);
  preset.race = race.empty() ? race : rival_named(*job.scene, race);
  return preset;
}

Record record_of(const Preset& preset, const std::filesystem::path& folder, const Job* known) {
  const Job& job = preset.job;
  require_saved(*job.scene);
  const std::string scene(job.scene->name);
  Record record{{"scene", names_sketch_file(scene) ? name_from(folder, scene) : scene}};
  if (known == nullptr || job.variant != known->variant) record["variant"] = job.variant;
  if (!preset.race.empty()) record["race"] = preset.race;
  if (!job.input.empty())
    record["input"] = names_camera(job.input) ? job.input : name_from(folder, job.input);
  if (!job.raw.empty()) record["raw"] = job.raw;
  if (known == nullptr || job.seed != known->seed) record["seed"] = job.seed;
  for (const auto part : {&Job::settings, &Job::look}) {
    for (const Settings::Entry& entry : (job.*part).entries()) {
      if (known != nullptr && std::ranges::count((known->*part).entries(), entry) > 0) continue;
      record["params"][std::string(entry.name())] =
          std::visit(Overloaded{[&](Extent) { return Record(entry.text()); },
                                [](const auto& plain) { return Record(plain); }},
                     entry.value);
    }
  }
  return record;
}

std::string cause_of(const std::exception& error) {
  std::string_view cause = error.what();
  if (cause.starts_with("[json.")) cause.remove_prefix(cause.find(' ') + 1);
  return std::string(cause);
}

}  // namespace clscope
