#include "engine/selection.hpp"

#include <algorithm>
#include <cctype>
#include <map>

#include "core/text.hpp"
#include "platform/error.hpp"
#include "scenes/catalogue.hpp"
#include "scenes/sketch/lookup.hpp"

namespace clscope {
namespace {

constexpr std::size_t kMostJobs = 10'000;

bool has_variant(const Scene& scene, std::string_view name) {
  return name == kAuto || name == "all" || scene.find_variant(name) != nullptr;
}

std::vector<std::string> variants_for(const Scene& scene, const std::string& asked) {
  std::vector<std::string> names;
  for (const std::string& name : split(lower_case(asked), ',')) {
    if (name == "all") {
      for (const Variant& variant : scene.variants) names.emplace_back(variant.name);
    } else if (has_variant(scene, name)) {
      names.push_back(name);
    }
  }
  return names;
}

/// Throws unless one of the scenes has `name`, listing what each has instead.
template <class Has, class List>
void require_known(const std::vector<const Scene*>& scenes, std::string_view kind, std::string_view name,
                   Has has, List list) {
  if (std::ranges::any_of(scenes, has)) return;
  std::vector<std::string> offers;
  offers.reserve(scenes.size());
  for (const Scene* scene : scenes) offers.push_back(fmt::format("{} has {}", scene->name, list(*scene)));
  throw UsageError("unknown {} '{}'; {}", kind, name, join(offers, "; "));
}

/// "1,024" would otherwise be a sweep over 1 and 24.
void require_no_digit_grouping(const std::string& name, const std::string& list) {
  if (list.find(',') == std::string::npos) return;
  for (const std::string& item : split(list, ',')) {
    if (item.size() < 2 || item[0] != '0' || std::isdigit(static_cast<unsigned char>(item[1])) == 0) continue;
    throw UsageError(
        "the comma in {}={} separates values, and '{}' has a leading zero. Write a number without commas, "
        "and decimals with a point",
        name, list, item);
  }
}

}  // namespace

std::vector<std::string> Selection::files() const {
  std::vector<std::string> paths{input};
  std::ranges::copy_if(scenes, std::back_inserter(paths), names_sketch_file);
  return paths;
}

std::vector<const Scene*> scenes_of(const Selection& selection) {
  std::vector<const Scene*> scenes = selection.scenes.empty() ? all_scenes() : std::vector<const Scene*>();
  for (const std::string& name : selection.scenes) {
    if (std::ranges::count(scenes, &find_scene(name)) == 0) scenes.push_back(&find_scene(name));
  }
  for (const std::string& text : selection.assignments) {
    const std::string name = parse_assignment(text).name;
    require_known(
        scenes, "parameter", name, [&](const Scene* scene) { return default_job(*scene).has(name); },
        [](const Scene& scene) {
          return join({list_names(default_job(scene).settings.entries(), &Settings::Entry::name),
                       list_names(default_job(scene).look.entries(), &Settings::Entry::name)});
        });
  }
  for (const std::string& name : split(lower_case(selection.variant), ',')) {
    require_known(
        scenes, "variant", name, [&](const Scene* scene) { return has_variant(*scene, name); },
        [](const Scene& scene) { return list_names(scene.variants, &Variant::name); });
  }
  if (selection.input.empty() && !selection.raw.empty())
    throw UsageError("--raw describes the file of --input, which is missing");
  const auto can_use_input = [&](const Scene* scene) { return selection.has_input_for(*scene); };
  if (!selection.input.empty() && std::ranges::none_of(scenes, can_use_input)) {
    const bool is_volume = kind_of_input(selection.input, selection.raw) == InputKind::kVolume;
    if (!is_volume && scenes.front()->sketch) {
      throw UsageError("{} cannot use --input; a sketch reads it by calling input(uv, frame) in pixel",
                       scenes.front()->name);
    }
    throw UsageError(
        "--input names a {}, which {} cannot use{}", is_volume ? "volume" : "picture",
        list_names(scenes, &Scene::name),
        is_volume ? "" : "; a volume ends in .nii, .nii.gz, .nrrd or .nhdr, or comes with --raw");
  }
  return scenes;
}

std::vector<Job> expand_scene(const Scene& scene, const Selection& selection, std::string_view base) {
  Job first = default_job(scene);
  first.settings.apply(base);
  first.seed = selection.seed;
  if (selection.has_input_for(scene))
    std::tie(first.input, first.raw) = std::tie(selection.input, selection.raw);

  std::vector<Job> jobs{first};
  const auto sweep = [&](const std::vector<std::string>& values, const auto& set) {
    if (jobs.size() * values.size() > kMostJobs)
      throw UsageError("a sweep may have at most {} cases", kMostJobs);
    std::vector<Job> swept;
    for (const Job& job : jobs) {
      for (const std::string& value : values) set(swept.emplace_back(job), value);
    }
    jobs = std::move(swept);
  };
  std::map<std::string, std::string> last_values;
  for (const std::string& text : selection.assignments) {
    const Assignment assignment = parse_assignment(text);
    if (first.has(assignment.name)) last_values[assignment.name] = assignment.value;
  }
  for (const auto& entry : last_values) {
    require_no_digit_grouping(entry.first, entry.second);
    sweep(split(entry.second, ','), [&](Job& job, const std::string& value) {
      try {
        job.set(entry.first, value);
      } catch (const UsageError& error) {
        if (value == entry.second) throw;
        throw UsageError("{}; a comma separates values, as in '{}', and decimals take a point", error.what(),
                         entry.second);
      }
    });
  }
  sweep(variants_for(scene, selection.variant),
        [](Job& job, const std::string& name) { job.variant = name; });
  return jobs;
}

std::string shown_scene(const Selection& selection) {
  if (!selection.scenes.empty()) return selection.scenes.front();
  const auto can_use_input = [&](const Scene* scene) {
    return selection.input.empty() || selection.has_input_for(*scene);
  };
  return std::string((*std::ranges::find_if(all_scenes(), can_use_input))->name);
}

Job only_job(const std::vector<Job>& jobs) {
  if (jobs.size() != 1) {
    const bool sweeps_variants = !jobs.empty() && jobs.front().variant != jobs.back().variant;
    throw UsageError("only bench and validate take several {}",
                     sweeps_variants ? "variants at once"
                                     : "values at once, which a comma separates; decimals take a point");
  }
  return jobs.front();
}

std::vector<Job> expand(const Selection& selection) {
  std::vector<Job> jobs;
  for (const Scene* scene : scenes_of(selection)) {
    std::ranges::move(expand_scene(*scene, selection), std::back_inserter(jobs));
  }
  return jobs;
}

}  // namespace clscope
