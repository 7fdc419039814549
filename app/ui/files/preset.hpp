#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/job.hpp"

namespace clscope {

/// What the window shows, apart from the drivers that run it.
struct Preset {
  Job job;           ///< Its input may be a camera or a video.
  std::string race;  ///< The variant beside it, if any.
};

/// Whether the file is a preset, judged by its name alone.
bool names_preset(const std::string& file);
/// Where the preset called `name` is. A path stands for itself, and a bare word for a file in the user's
/// folder.
std::filesystem::path preset_path(const std::string& name);
/// The names of those in the user's folder.
std::vector<std::string> list_presets();

/// Throws UsageError, naming what is wrong.
Preset load_preset(const std::filesystem::path& file);
/// It replaces only another preset. Throws UsageError.
void save_preset(const std::filesystem::path& file, const Preset& preset);

/// The scene's variant of that name, or "auto". Throws UsageError.
std::string variant_named(const Scene& scene, const std::string& name);
/// The same, for a scene that has another variant to race.
std::string rival_named(const Scene& scene, const std::string& name);

}  // namespace clscope
