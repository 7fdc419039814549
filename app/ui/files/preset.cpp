#include "ui/files/preset.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "platform/environment.hpp"
#include "platform/files.hpp"
#include "ui/files/preset_record.hpp"

namespace clscope {
namespace {

constexpr std::string_view kPresetMark = "clscope_preset";

Record read_record(const std::filesystem::path& file) {
  // A preset is two levels deep, and the parser's own copying has no limit.
  const auto shallow = [](int depth, auto /*event*/, const Record& /*value*/) {
    if (depth > 3) throw UsageError("it is nested too deeply");
    return true;
  };
  Record record = Record::parse(read_json_text(file), shallow, true, true);
  if (record.contains("clscope_talk")) throw UsageError("it is a talk, which --tour opens");
  if (!record.contains(kPresetMark)) throw UsageError("it has no field \"{}\"", kPresetMark);
  return record;
}

Preset preset_of(const Record& record, const std::filesystem::path& folder) {
  require_format(record, kPresetMark);
  std::vector<std::string_view> fields{kPresetMark};
  fields.insert(fields.end(), kPresetFields.begin(), kPresetFields.end());
  require_known_fields(record, fields);
  return with_fields({default_job(scene_named(field_of(record, "scene"), folder))}, record, folder);
}

}  // namespace

bool names_preset(const std::string& file) { return lower_case(file).ends_with(".json"); }

std::filesystem::path preset_path(const std::string& name) {
  if (names_preset(name) || std::filesystem::path(name).has_parent_path()) return with_home(name);
  return config_folder() / "presets" / (name + ".json");
}

std::vector<std::string> list_presets() {
  std::vector<std::string> names;
  std::error_code absent;
  for (const auto& file : std::filesystem::directory_iterator(config_folder() / "presets", absent)) {
    if (file.path().extension() == ".json") names.push_back(file.path().stem().string());
  }
  std::ranges::sort(names);
  return names;
}

Preset load_preset(const std::filesystem::path& file) {
  return about_file("load the preset", file,
                    [&] { return preset_of(read_record(file), file.parent_path()); });
}

void save_preset(const std::filesystem::path& file, const Preset& preset) {
  if (std::filesystem::exists(file))
    about_file("replace this file with the preset", file, [&] { read_record(file); });
  about_file("save the preset", file, [&] {
    Record record{{kPresetMark, 1}};
    // Defaults too, since those differ between devices and versions.
    record.update(record_of(preset, file.parent_path()));
    if (file.parent_path() == config_folder() / "presets")
      std::filesystem::create_directories(config_folder() / "presets");
    write_file(file, record.dump(2) + '\n');
  });
}

std::string variant_named(const Scene& scene, const std::string& name) {
  std::string plain = lower_case(trim(name));
  if (plain == kAuto || scene.find_variant(plain) != nullptr) return plain;
  throw UsageError("unknown variant '{}'; {} has {}", name, scene.name,
                   list_names(scene.variants, &Variant::name));
}

std::string rival_named(const Scene& scene, const std::string& name) {
  if (scene.variants.size() < 2) throw UsageError("{} has only one variant, so it cannot race", scene.name);
  return variant_named(scene, name);
}

}  // namespace clscope
