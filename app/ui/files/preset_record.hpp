// The JSON that a preset's file and a talk's stops have in common. Failures are thrown.
#pragma once

#include <array>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "platform/error.hpp"
#include "ui/files/preset.hpp"

namespace clscope {

using Record = nlohmann::ordered_json;

constexpr std::array<std::string_view, 7> kPresetFields{"scene", "variant", "race",  "input",
                                                        "raw",   "seed",    "params"};

/// The file's bytes, if it is short enough and could be UTF-8.
std::string read_json_text(const std::filesystem::path& file);
/// A field as the command line would have it, or `otherwise` if it is absent or null.
std::string field_of(const Record& record, std::string_view name, std::string_view otherwise = "");
/// Refuses a record whose field `mark` has another format than 1.
void require_format(const Record& record, std::string_view mark);
void require_known_fields(const Record& record, const std::vector<std::string_view>& names);

/// The file that a record in `folder` means by `name`.
std::filesystem::path file_named(const std::string& name, const std::filesystem::path& folder);
/// The scene or sketch that a record in `folder` means by `name`.
const Scene& scene_named(const std::string& name, const std::filesystem::path& folder);
/// `preset` with what the record's fields say, apart from "scene".
Preset with_fields(Preset preset, const Record& record, const std::filesystem::path& folder);
/// The fields for a file in `folder`. What `preset` has in common with `known`, if given, is left out.
Record record_of(const Preset& preset, const std::filesystem::path& folder, const Job* known = nullptr);

/// The exception's message, without the JSON library's own code for it.
std::string cause_of(const std::exception& error);

/// Runs `work`, and says which file any trouble is about. `action` is such as "load the preset".
template <class Work>
auto about_file(std::string_view action, const std::filesystem::path& file, Work work) {
  try {
    return work();
  } catch (const std::exception& error) {
    throw UsageError("cannot {} '{}': {}", action, file.string(), cause_of(error));
  }
}

}  // namespace clscope
